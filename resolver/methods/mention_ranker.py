"""A baseline in the manner of Rahman and Ng (2012), not their system, with mined counts for their sources."""

from resolver.discourse.verdicts import Verdict
from resolver.methods.base import Method
from resolver.methods.linear import ranked
from resolver.syntax.cases import Case


class MentionRanker(Method):
    """Narrative chains, counts and semantic compatibility, heuristic polarity, and lexical features."""

    name = "mention-ranker"
    groups = ("chains", "selection", "polarity", "lexical")

    def answer(self, case: Case) -> Verdict:
        """The likeliest candidate."""
        return ranked(case, self.corpus, self.name, self.groups)
