"""A baseline in the manner of Durrett and Klein (2013), not their system: a ranker on surface features."""

from resolver.methods.linear import LinearRanker


class Surface(LinearRanker):
    """The words in and round each candidate, its length and its distance, each alone and with the pronoun."""

    name = "surface"
    groups = ("surface",)
    uses_index = False
