"""Rankers that weigh named features of each candidate. Their weights are trained on DPR train."""

import json
from collections import Counter
from functools import cache

import numpy as np

from resolver.discourse.verdicts import Verdict
from resolver.examples.features import Described, Features
from resolver.methods.base import Method, text_order
from resolver.syntax.cases import Case
from resolver.weights import DATA, softmax


@cache
def weights_of(name: str) -> Features:
    """The weights in `data/NAME.json`."""
    weights: Features = json.loads((DATA / f"{name}.json").read_text(encoding="utf-8"))
    return weights


def logits_of(rows: list[Features], weights: Features) -> np.ndarray:
    """Each candidate's weighted sum."""
    return np.array([sum(weights.get(name, 0.0) * value for name, value in row.items()) for row in rows])


def contributions(rows: list[Features], weights: Features, choice: int, rival: int) -> Counter[str]:
    """How far each group of features, and each level of frames, put one candidate ahead of another."""
    margins: Counter[str] = Counter()
    for sign, row in ((1, rows[choice]), (-1, rows[rival])):
        for name, value in row.items():
            group = name.partition(":")[0]
            margins[name if group == "frames" else group] += sign * weights.get(name, 0.0) * value  # type: ignore[assignment]
    return margins


class LinearRanker(Method):
    """A softmax over the candidates' weighted features."""

    groups: tuple[str, ...] = ()

    def features(self, case: Case) -> list[Features]:
        """Each candidate's features."""
        return Described(case, self.corpus).features(self.groups)

    def answer(self, case: Case) -> Verdict:
        """The likeliest candidate."""
        logits = logits_of(self.features(case), weights_of(self.name))
        verdict = Verdict.most_probable(softmax(logits), text_order(case), self.name)
        return verdict.because(f"a ranker on these features: {', '.join(self.groups)}")
