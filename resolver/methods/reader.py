"""The language model alone."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from resolver.discourse.verdicts import Verdict
from resolver.methods.base import Method, text_order
from resolver.methods.linear import weights_of
from resolver.results import Question
from resolver.syntax.cases import Case
from resolver.weights import softmax

if TYPE_CHECKING:
    from resolver.reader.model import Reader


class ReaderMethod(Method):
    """Scores each candidate in the pronoun's place. It uses no corpus and quotes no sentence."""

    name = "reader"
    uses_index = False

    @cached_property
    def reader(self) -> "Reader":
        """The model, loaded on first use."""
        from resolver.reader.model import Reader

        return Reader(self.settings.reader)

    def log_probabilities(self, question: Question) -> np.ndarray:
        """One for each candidate, and one for "none of these" if the question allows that."""
        scores = self.reader.score([question])[0].astype(np.float64)
        return scores if question.allow_none else scores[:-1]

    def answer(self, case: Case) -> Verdict:
        """The reader's likeliest candidate."""
        weight = weights_of("combination")["reader any reader"]  # The raw probabilities are overconfident.
        verdict = Verdict.most_probable(
            softmax(self.log_probabilities(case.question) * weight), text_order(case), self.name
        )
        return verdict.because("the reader scored each candidate in the pronoun's place")
