"""Judge a method on labelled documents, and fit its confidence to them."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from resolver.evaluation.documents import Document
from resolver.evaluation.judging import DocumentScore, score_document
from resolver.methods.base import Method
from resolver.output.answers import resolution_of
from resolver.output.options import Rewriting
from resolver.syntax.parser import parse_text

type Judged = tuple[Mapping[str, float], bool]
"""A pronoun's signals of confidence, and whether the antecedent shown was right."""

_PRIOR = 10.0


def judge(method: Method, documents: Iterable[Document]) -> tuple[list[DocumentScore], list[Judged]]:
    """Each document's score, and a sample for each third-person pronoun that the labels can judge."""
    scores, samples = [], []
    for document in documents:
        discourse = method.read(parse_text(document.text, document.speakers))
        scores.append(score := score_document(document, resolution_of(discourse, 0.0, Rewriting())))
        starts, mentions = discourse.parse.starts, discourse.mentions
        signals = {starts[mentions[number].head]: link.signals for number, link in discourse.links.items()}
        samples += [
            (found, judged.shown.right)
            for judged in score.judgements
            if judged.family
            and judged.shown
            and judged.answer
            and (found := signals.get(judged.answer.start))
        ]
    return scores, samples


def fit_confidence(samples: Sequence[Judged], usual: Mapping[str, float]) -> dict[str, float]:
    """The likeliest weights of the signals. With few samples they stay near the `usual` ones."""
    if not samples:
        return dict(usual)
    names = list(samples[0][0])
    table = np.array([[signals[name] for name in names] for signals, _ in samples])
    right = np.array([is_right for _, is_right in samples])
    prior = np.array([usual.get(name, 0.0) for name in names])

    def cost(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits, moved = table @ weights, weights - prior
        value = (np.logaddexp(0, logits) - right * logits).sum() + _PRIOR / 2 * moved @ moved
        return float(value), (expit(logits) - right) @ table + _PRIOR * moved

    return dict(zip(names, minimize(cost, prior, jac=True).x.round(3).tolist(), strict=True))
