"""A small network, trained on mined frames alone, for how well a second event follows an actor's first.

It is the last step of the back-off: it answers for pairs of predicates that no sentence joins.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from resolver.examples.events import Event
from resolver.examples.precedents import Situation
from resolver.examples.vectors import centroid, polarity, vectors
from resolver.weights import label_numbers, load_arrays

Array = Any


def labels_of(relation: str, first: Event, second: Event) -> list[str]:
    """Three labels for the first predicate, three for the second, and six that modulate their product."""
    return [
        f"first {first.lemma}",
        f"first_outer {first.outer}",
        f"first_form {first.passive:d} {first.transitive:d} {first.pos}",
        f"second {second.lemma}",
        f"second_outer {second.outer}",
        f"second_theme {second.theme}",
        f"relation {relation} {first.side}",
        f"role {first.role} {first.passive:d} {first.preposition}",
        f"roles {first.side} {second.role} {second.passive:d} {second.pos}",
        f"negation {first.side} {first.negated:d} {second.negated:d}",
        f"relation_negation {relation} {first.side} {first.negated != second.negated:d} {second.side}",
        f"verb {first.lemma} {first.side}",
    ]


def vector_of(event: Event) -> np.ndarray:
    """An event's predicate, its other words, and their polarity."""
    rest = centroid(word for word in event.words if word != event.lemma)
    return np.concatenate(
        [vectors([event.lemma])[0], rest, [polarity(event.lemma), event.polarity]], dtype=np.float32
    )


def forward(weights: Mapping[str, Array], labels: Array, first: Array, second: Array) -> Array:
    """The logit of each row. Only operators are used, so training runs the same code on torch tensors."""
    embedded = weights["labels"][labels]
    one = first @ weights["first"] + embedded[:, :3].sum(1)
    two = second @ weights["second"] + embedded[:, 3:6].sum(1)
    mode = embedded[:, 6:].sum(1)
    mixed = (
        (one * two * mode) @ weights["both"] + (one * mode) @ weights["one"] + (two * mode) @ weights["two"]
    )
    return (mixed + mode @ weights["mode"]).clip(min=0) @ weights["score"]


def association(situation: Situation) -> np.ndarray:
    """Each candidate's logit; the mean of the others for a candidate that is not in the text."""
    known = [first for first in situation.firsts if first]
    if not known:
        return np.zeros(len(situation.firsts))
    numbers = label_numbers("association")
    labels = [
        [numbers.get(label, 0) for label in labels_of(situation.relation, f, situation.second)] for f in known
    ]
    rows = (
        np.array(labels),
        np.array([vector_of(first) for first in known]),
        vector_of(situation.second)[None],
    )
    logits = dict(zip(known, forward(load_arrays("association"), *rows).tolist(), strict=True))
    return np.array([logits[first] if first else np.mean([*logits.values()]) for first in situation.firsts])
