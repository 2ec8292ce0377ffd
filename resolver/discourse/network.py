"""The mention ranker's arithmetic.

It uses only operators, so training runs the same code on torch tensors.
"""

from collections.abc import Callable, Mapping
from typing import Any

Array = Any
# What `encode` predicts of a mention by itself.
NO_ANTECEDENT, EXPLETIVE, SINGLETON = range(3)


def _unchanged(array: Array) -> Array:
    return array


def encode(
    weights: Mapping[str, Array],
    labels: Array,
    vectors: Array,
    dropout: Callable[[Array], Array] = _unchanged,
) -> dict[str, Array]:
    """Each mention's own three logits, and its part in a pair as the later or as the earlier mention."""
    vectors = dropout(vectors)
    hidden = dropout((weights["labels"][labels].sum(1) + vectors @ weights["vectors"]).clip(min=0))
    return {
        "own": (hidden @ weights["own_hidden"]).clip(min=0) @ weights["own"],
        "later": hidden @ weights["later"],
        "earlier": hidden @ weights["earlier"],
        "query": hidden @ weights["query"] + vectors @ weights["query_vectors"],
        "key": hidden @ weights["key"] + vectors @ weights["key_vectors"],
    }


def score_pairs(
    weights: Mapping[str, Array], encoded: Mapping[str, Array], rows: Array, columns: Array, one_hot: Array
) -> Array:
    """The logit that mention `rows[k]` refers to mention `columns[k]`."""
    product = (encoded["query"][rows] * encoded["key"][columns]) @ weights["product"]
    hidden = encoded["later"][rows] + encoded["earlier"][columns] + product + one_hot @ weights["pair"]
    return (hidden.clip(min=0) @ weights["pair_hidden"]).clip(min=0) @ weights["score"]
