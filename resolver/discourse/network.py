"""The coreference head. It uses only operators, so training runs the same code on torch tensors.

A mention is scored against each possible antecedent and against four ways of having none.
"""

from collections.abc import Callable, Mapping
from typing import Any

Array = Any
type Weights = Mapping[str, Array]
type Dropout = Callable[[Array], Array]

# What a mention is if it has no antecedent. A split "they" has members instead.
KINDS = ("none", "expletive", "clause", "split")
# After those, the logit that a mention is a person, place, organisation or vehicle.
LISTED = len(KINDS)
# A pair's two logits.
SAME, MEMBER = range(2)
MATCH_SCALE = 0.1


def _unchanged(array: Array) -> Array:
    return array


def describe_mentions(
    weights: Weights, labels: Array, vectors: Array, dropout: Dropout = _unchanged
) -> dict[str, Array]:
    """Each mention's own logits, and its part in a pair as the later or as the earlier mention."""
    labelled = weights["labels"][labels].sum(1)  # mentions, label width
    hidden = dropout((labelled @ weights["labelled"] + vectors @ weights["vectors"]).clip(min=0))
    return {
        "own": (hidden @ weights["own_hidden"]).clip(min=0) @ weights["own"],
        "later": hidden @ weights["later"],
        "earlier": hidden @ weights["earlier"],
        "query": hidden @ weights["query"] + vectors @ weights["query_vectors"],
        "key": hidden @ weights["key"] + vectors @ weights["key_vectors"],
    }


def score_pairs(weights: Weights, described: Weights, rows: Array, columns: Array, one_hot: Array) -> Array:
    """The logits that mention `rows[k]` is, and that it includes, mention `columns[k]`."""
    product = described["query"][rows] * described["key"][columns] * MATCH_SCALE  # pairs, match width
    hidden = described["later"][rows] + described["earlier"][columns] + one_hot @ weights["pair"]
    hidden = (hidden + product @ weights["product"]).clip(min=0)
    return (hidden @ weights["pair_hidden"]).clip(min=0) @ weights["score"] + product @ weights["match"]


def score_heads(weights: Weights, states: Array, labels: Array) -> Array:
    """The logit that each word heads a mention."""
    return (states @ weights["finder_hidden"] + weights["finder_labels"][labels]).clip(min=0) @ weights[
        "finder"
    ]


def score_edges(
    weights: Weights, side: str, states: Array, anchors: Array, words: Array, cues: Array
) -> Array:
    """The logit that mention `m`, at word `anchors[m]`, has its "first" or "last" word, or the "verb"
    that it stands for, at `words[m, k]`."""
    own = (states[anchors] @ weights[f"{side}_mention"])[:, None]  # mentions, 1, edge width
    hidden = own + (states @ weights[f"{side}_word"])[words] + weights[f"{side}_cues"][cues]
    return hidden.clip(min=0) @ weights[f"{side}_score"]
