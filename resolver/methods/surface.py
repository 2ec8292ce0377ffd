"""A baseline in the manner of Durrett and Klein (2013), not their system: a ranker on surface features."""

from resolver.discourse.verdicts import Verdict
from resolver.methods.base import Method
from resolver.methods.linear import ranked
from resolver.syntax.cases import Case


class Surface(Method):
    """The words in and round each candidate, its length and its distance, each alone and with the pronoun."""

    name = "surface"
    groups = ("surface",)
    uses_index = False

    def answer(self, case: Case) -> Verdict:
        """The likeliest candidate."""
        return ranked(case, self.corpus, self.name, self.groups)
