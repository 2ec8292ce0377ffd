"""A baseline in the manner of Rahman and Ng (2012), not their system, with mined counts for their sources."""

from resolver.methods.linear import LinearRanker


class MentionRanker(LinearRanker):
    """Narrative chains, counts and semantic compatibility, heuristic polarity, and lexical features."""

    name = "mention-ranker"
    groups = ("chains", "selection", "polarity", "lexical")
