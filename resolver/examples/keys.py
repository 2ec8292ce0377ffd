"""The keys under which frames and arguments are counted. Mining and look-up both spell them here."""

from collections.abc import Iterator

from resolver.examples.events import Event
from resolver.examples.frames import Frame


def _sign(value: float) -> int:
    return (value > 0.3) - (value < -0.3)


def exact(relation: str, first: Event, second: Event) -> str:
    """Both predicates, each with its own role, transitivity and negation."""
    parts = (f"{e.lemma} {e.role} {e.transitive:d} {e.negated:d}" for e in (first, second))
    return f"E {relation} {' '.join(parts)}"


def pair(relation: str, first: str, side: str, second: str, second_side: str, negated: bool) -> str:
    """Both predicates with their role classes; `negated` if just one of them is."""
    return f"P {relation} {first} {side} {second} {second_side} {negated:d}"


def chain(first: Event, second: Event) -> str:
    """Two events of one actor under any connective: a link of a narrative chain."""
    return f"N {first.lemma} {first.side} {second.lemma} {second.side}"


def first_alone(relation: str, lemma: str, side: str, negated: bool) -> str:
    """The first predicate alone. Under "cause" this is a verb's implicit-causality bias."""
    return f"F {relation} {lemma} {side} {negated:d}"


def second_alone(relation: str, side: str, lemma: str, second: Event) -> str:
    """The pronoun's predicate alone."""
    return f"S {relation} {side} {lemma} {second.side} {second.negated:d}"


def governing(relation: str, side: str, second: Event) -> str:
    """The verb above the pronoun's infinitive: "want" in "wanted to leave"."""
    return f"G {relation} {side} {second.outer} {second.negated:d}"


def first_by_polarity(relation: str, first: Event, second: Event) -> str:
    """The first predicate, with only how good or bad the second is."""
    polarity = _sign(second.polarity) * (-1 if first.negated else 1)
    return f"FP {relation} {first.lemma} {first.side} {polarity} {second.side}"


def second_by_polarity(relation: str, first: Event, second: Event) -> str:
    """The second predicate, with only how good or bad the first is."""
    return (
        f"SP {relation} {_sign(first.polarity)} {first.side} {second.lemma} {second.side} {second.negated:d}"
    )


def prior(relation: str, side: str, contested: bool) -> str:
    """How often a relation's pronoun takes this side, in all frames or in the contested ones."""
    return f"R {relation} {side} {contested:d}"


def argument(noun: str, predicate: str, side: str) -> str:
    """A noun, or a kind of being after "#", as a predicate's argument. "*" stands for any."""
    return f"A {noun} {predicate} {side}"


def actors(subject: str, other: str) -> str:
    """One noun acting on another, whatever the verb."""
    return f"O {subject} {other}"


def pair_of(frame: Frame) -> str:
    """A frame's `pair` key."""
    first, second = frame.first, frame.second
    negated = first.negated != second.negated
    return pair(frame.relation, first.lemma, first.side, second.lemma, second.side, negated)


def of_frame(frame: Frame) -> Iterator[str]:
    """Every key under which a frame is counted."""
    relation, first, second = frame.relation, frame.first, frame.second
    yield from (exact(relation, first, second), pair_of(frame), chain(first, second))
    yield prior(relation, first.side, False)
    if frame.contested:
        yield prior(relation, first.side, True)
        yield first_alone(relation, first.lemma, first.side, first.negated)
        yield second_alone(relation, first.side, second.lemma, second)
        if second.outer:
            yield governing(relation, first.side, second)
        yield first_by_polarity(relation, first, second)
        yield second_by_polarity(relation, first, second)
