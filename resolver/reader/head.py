"""Score a prompt's candidates from the encoder's output."""

import math
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from indexing.errors import InputError
from resolver.reader.prompts import Filled, Prompt
from resolver.reader.runtime import IntegerEncoder
from resolver.reader.second_look import FIT, finalists, revised

POINTER_WIDTH = 64
POINTER_SCALE = 1 / 32
OTHER_WORD_PRIOR = -4.0
_NORM_EPSILON = 1e-5


def pointer_shapes(width: int) -> dict[str, tuple[int, ...]]:
    """The head's trained tensors. A key's last number scores its word as "none of these"."""
    return {
        "pointer.query.weight": (POINTER_WIDTH, width),
        "pointer.query.bias": (POINTER_WIDTH,),
        "pointer.key.weight": (POINTER_WIDTH + 1, width),
        "pointer.key.bias": (POINTER_WIDTH + 1,),
    }


def fit_shape(width: int) -> tuple[int, ...]:
    """The shape of `FIT`: a row for a candidate's phrase, and one for the tokens after it."""
    return (2, width)


def check_head(adapter: Mapping[str, np.ndarray], width: int, file: Path) -> None:
    """Refuse an adapter that is not a reader's."""
    shapes = pointer_shapes(width) | ({FIT: fit_shape(width)} if FIT in adapter else {})
    if any(name not in adapter or adapter[name].shape != shape for name, shape in shapes.items()):
        raise InputError(f"{file} is not a reader's adapter: it has no head for questions")


class QuestionHead:
    """A word's score is the language model's logit for its first token, plus a pointer to all its tokens.

    Products use `einsum`, whose sums, unlike those of BLAS, do not depend on the number of threads.
    """

    def __init__(self, encoder: IntegerEncoder, adapter: Mapping[str, np.ndarray]) -> None:
        self._encoder = encoder
        self._weights = encoder.weights | {
            n: adapter[n].astype(np.float32) for n in (*pointer_shapes(encoder.width), FIT) if n in adapter
        }
        self._temperature = float(adapter["temperature"].item()) if "temperature" in adapter else 1.0

    def __call__(self, prompt: Prompt) -> NDArray[np.float32]:
        """Log-probabilities of the candidates, and then of "none of these"."""
        scores = self._first_look(prompt)
        pair = finalists(prompt, scores) if FIT in self._weights else []
        scores = revised(scores, pair, np.array([self._fit(prompt.filled(n)) for n in pair]))
        scores /= self._temperature
        return np.asarray(scores - np.logaddexp.reduce(np.sort(scores)), np.float32)

    def _first_look(self, prompt: Prompt) -> np.ndarray:
        states = self._encoder(prompt.tokens)
        # Each distinct word is scored once, in sorted order, so the candidates' order cannot matter.
        words = sorted({word for group in (*prompt.candidates, prompt.others) for word in group})
        row = {word: number for number, word in enumerate(words)}
        keys = self._dense("pointer.key", np.stack([states[word.start : word.end].mean(0) for word in words]))
        query = self._dense("pointer.query", states[prompt.mask])
        logits = self._logits(states[prompt.mask], [word.token for word in words])
        logits += np.einsum("wk,k->w", keys[:, :-1], query) * POINTER_SCALE
        as_other = logits + keys[:, -1] + OTHER_WORD_PRIOR
        groups = [logits[[row[word] for word in group]] for group in prompt.candidates]
        groups.append(as_other[[row[word] for word in prompt.others]])
        return np.array([np.logaddexp.reduce(group) for group in groups])

    def _fit(self, filled: Filled) -> float:
        states = self._encoder(filled.tokens)
        means = [states[span].mean(0) for span in (filled.phrase, filled.sequel)]
        return float(np.einsum("rk,rk->", means, self._weights[FIT]))

    def _logits(self, at_mask: np.ndarray, tokens: list[int]) -> np.ndarray:
        weights, inner = self._weights, self._dense("head.dense", at_mask)
        inner *= np.array([1 + math.erf(value / math.sqrt(2)) for value in inner.tolist()], np.float32) / 2
        inner = (inner - inner.mean()) / np.sqrt(inner.var() + _NORM_EPSILON)
        expected = inner * weights["head.norm.weight"] + weights["head.norm.bias"]
        vectors = self._encoder.words[tokens].astype(np.float32)
        return np.asarray(np.einsum("wk,k->w", vectors, expected) + weights["word_bias"][tokens])

    def _dense(self, name: str, states: np.ndarray) -> np.ndarray:
        product = np.einsum("...i,oi->...o", states, self._weights[f"{name}.weight"])
        return np.asarray(product + self._weights[f"{name}.bias"])
