"""Rankers that weigh named features of each candidate. Their weights are trained on DPR train."""

import json
from functools import cache

import numpy as np

from resolver.discourse.verdicts import Verdict
from resolver.examples.corpus import Corpus
from resolver.examples.features import Described, Features
from resolver.methods.base import text_order
from resolver.syntax.cases import Case
from resolver.weights import shipped, softmax


@cache
def weights_of(name: str) -> Features:
    """The weights in `data/NAME.json`."""
    weights: Features = json.loads(shipped(f"{name}.json").read_bytes())
    return weights


def logits_of(rows: list[Features], weights: Features) -> np.ndarray:
    """Each candidate's weighted sum."""
    return np.array([sum(weights.get(name, 0.0) * value for name, value in row.items()) for row in rows])


def ranked(case: Case, corpus: Corpus, name: str, groups: tuple[str, ...]) -> Verdict:
    """The likeliest candidate, by a softmax over the weighted features of these groups."""
    logits = logits_of(Described(case, corpus).features(groups), weights_of(name))
    verdict = Verdict.most_probable(softmax(logits), text_order(case), name)
    return verdict.because(f"a ranker on these features: {', '.join(groups)}")
