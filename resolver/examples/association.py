"""Two small models, trained on the mined corpus alone, that answer where no counted sentence does.

One says how well a second event follows an actor's first, and the other how well a noun fills a predicate's
place. They use only operators, so training runs the same code on torch tensors.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from resolver.examples.backoff import Situation
from resolver.examples.events import Event
from resolver.examples.vectors import centroid, polarity, vectors
from resolver.weights import label_numbers, load_arrays

Array = Any
PARTS = ("both predicates", "the first predicate", "the second predicate")


def labels_of(relation: str, first: Event, second: Event) -> list[str]:
    """Two labels for each predicate, and five for how the actor stands to them."""
    theme = second.theme if second.theme == "someone" else bool(second.theme)
    return [
        f"first {first.lemma}",
        f"first_outer {first.outer}",
        f"second {second.lemma}",
        f"second_outer {second.outer}",
        f"relation {relation} {first.side}",
        f"role {first.role} {first.passive:d} {first.preposition}",
        f"roles {first.side} {second.role} {second.passive:d} {second.pos} {theme}",
        f"negation {first.side} {first.negated:d} {second.negated:d}",
        f"relation_negation {relation} {first.side} {first.negated != second.negated:d} {second.side}",
    ]


def vector_of(event: Event) -> np.ndarray:
    """An event's predicate, its other words, and their polarity."""
    rest = centroid(word for word in event.words if word != event.lemma)
    mood = [polarity(event.lemma), event.polarity * (-1 if event.negated else 1), 1]
    return np.concatenate([vectors([event.lemma])[0], rest, mood], dtype=np.float32)


def event_logits(weights: Mapping[str, Array], labels: Array, first: Array, second: Array) -> list[Array]:
    """The logits of `PARTS`, for each row."""
    one = first @ weights["first"] + weights["words"][labels[:, :2]].sum(1)
    two = second @ weights["second"] + weights["words"][labels[:, 2:4]].sum(1)
    modes = weights["modes"][labels[:, 4:]].sum(1)
    return [(part * modes[:, number]).sum(1) for number, part in enumerate((one * two, one, two))]


def place_vectors(weights: Mapping[str, Array], labels: Array, predicates: Array, sides: Array) -> Array:
    """A vector for each predicate's subject (side 1) or object (side 0) place, to multiply with a noun's."""
    return (
        weights["places"][labels]
        + sides * (predicates @ weights["subject"])
        + (1 - sides) * (predicates @ weights["object"])
    )


def association(situation: Situation) -> list[dict[str, float]]:
    """Each candidate's logits; none for a candidate that is not in the text."""
    known, numbers = [first for first in situation.firsts if first], label_numbers("association")
    if len(known) < len(situation.firsts):
        return [{} for _ in situation.firsts]
    labels = [
        [numbers.get(label, 0) for label in labels_of(situation.relation, f, situation.second)] for f in known
    ]
    rows = (
        np.array(labels),
        np.array([vector_of(first) for first in known]),
        vector_of(situation.second)[None],
    )
    logits = np.array(event_logits(load_arrays("association"), *rows)).T.tolist()
    return [dict(zip(PARTS, row, strict=True)) for row in logits]


def fit_of(noun: str, predicate: str, side: str) -> float:
    """About the log of how much likelier than elsewhere a noun is in this place."""
    weights, label = load_arrays("selection"), label_numbers("selection").get(f"{predicate} {side}", 0)
    place = place_vectors(weights, label, vectors([predicate])[0], side == "s")
    return float(vectors([noun])[0] @ weights["noun"] @ place)
