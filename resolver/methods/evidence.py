"""The fast method: the linker on features, and a ranker on what the corpus counts. No large model."""

import math

import numpy as np

from resolver.discourse.rescoring import Doubt
from resolver.discourse.verdicts import Verdict
from resolver.examples.features import Described
from resolver.methods.base import Settings
from resolver.methods.linear import logits_of, weights_of
from resolver.methods.opinions import runner_up
from resolver.methods.panel import Panel
from resolver.syntax.cases import Case
from resolver.weights import softmax

GROUPS = ("grammar", "lexical", "polarity", "vectors", "selection", "frames", "association")
RANKER = "ranker"
DOUBT = Doubt(elsewhere=math.inf, in_one_clause=0.05)


def _ranked(described: Described) -> np.ndarray:
    logits = logits_of(described.features(GROUPS), weights_of("evidence"))
    return np.log(np.append(softmax(logits), 1 / len(logits)) + 1e-9)


class EvidenceMethod(Panel):
    """In a document the ranker is asked only about the arguments of one predicate."""

    name = "evidence"

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings, lambda *read: self.features(*read), RANKER, self._ranker, DOUBT)

    def _ranker(self, case: Case) -> np.ndarray:
        return _ranked(Described(case, self.corpus))

    def answer(self, case: Case) -> Verdict:
        """The weighted opinion, with the count that did most for it, if one did much."""
        described = Described(case, self.corpus)
        verdict = self._answer(case, lambda _: _ranked(described))
        if verdict.choice is None or verdict.trace["margins"].get(RANKER, 0) <= 0:
            return verdict
        rival = runner_up(case, verdict.scores, verdict.choice)
        told = described.weighty_count(weights_of("evidence"), verdict.choice, rival)
        return verdict.because(told) if told else verdict
