"""Settle a close call between two candidates by reading the text with each in the pronoun's place."""

import numpy as np
from numpy.typing import NDArray

from resolver.reader.prompts import Prompt

FIT = "fit.weight"
"""The head's tensor that scores such a text. An adapter without it takes no second look."""

LONGEST_PROMPT = 64
CLEAR_MARGIN = 2.0


def finalists(prompt: Prompt, scores: np.ndarray) -> list[int]:
    """The two best candidates, or none if one is clearly ahead, both read alike or the text is long."""
    pair = sorted(range(len(prompt.fillers)), key=lambda n: (-scores[n], prompt.fillers[n]))[:2]
    alike = len({prompt.fillers[n] for n in pair}) < 2
    if alike or len(prompt.tokens) > LONGEST_PROMPT:
        return []
    return pair if scores[pair[0]] - scores[pair[1]] < CLEAR_MARGIN else []


def revised(scores: np.ndarray, pair: list[int], fits: np.ndarray) -> NDArray[np.float32]:
    """The scores with the finalists' joint share divided by the mean of both looks."""
    scores = scores.astype(np.float32)
    if pair:
        means = (scores[pair] + fits) / 2
        scores[pair] = means - np.logaddexp(*means) + np.logaddexp(*scores[pair])
    return scores
