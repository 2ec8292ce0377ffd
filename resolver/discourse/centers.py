"""Centering (Grosz, Joshi and Weinstein 1995): an utterance is a sentence."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from resolver.discourse.linking import Reading
from resolver.syntax.roles import clause_of

# In the order in which rule 2 prefers them.
TRANSITIONS = ("continue", "retain", "smooth-shift", "rough-shift")


class Realisation(NamedTuple):
    """An entity as one mention of an utterance presents it."""

    entity: Hashable
    is_pronoun: bool


class Centers(NamedTuple):
    """An utterance's ranked entities, its backward-looking center, its transition, and whether it breaks
    rule 1.
    """

    forward: tuple[Hashable, ...] = ()
    backward: Hashable | None = None
    transition: str | None = None
    violation: bool = False


class Utterance(NamedTuple):
    """A sentence with its centers in words."""

    text: str
    start: int
    end: int
    forward: tuple[str, ...]
    backward: str | None
    transition: str | None
    violation: bool


def next_centers(previous: Centers, ranked: Sequence[Realisation]) -> Centers:
    """The centers of an utterance with these mentions, most salient first."""
    forward = tuple(dict.fromkeys(entity for entity, _ in ranked))
    backward = next((entity for entity in previous.forward if entity in forward), None)
    if backward is None:
        return Centers(forward)
    shifts = previous.backward is not None and previous.backward != backward
    pronouns = {entity for entity, is_pronoun in ranked if is_pronoun}
    violation = backward not in pronouns and not pronouns.isdisjoint(previous.forward)
    return Centers(forward, backward, TRANSITIONS[2 * shifts + (backward != forward[0])], violation)


def by_salience(reading: Reading, numbers: Iterable[int]) -> list[int]:
    """Mentions ranked: the main clause first, then subject, object, indirect object and the rest, then by
    place.
    """
    parse, mentions, salience = reading.sheet.parse, reading.sheet.mentions, reading.sheet["salience"]

    def key(number: int) -> tuple[bool, int, int]:
        main = parse.deps[clause_of(parse, mentions[number].head)] in ("ROOT", "conj")
        return not main, salience[number], number

    kinds = {
        number: decision.verdict.kind for number in numbers if (decision := reading.decisions.get(number))
    }
    return sorted((number for number in numbers if kinds.get(number) not in ("expletive", "clause")), key=key)


def mentions_of(reading: Reading, sentence: int) -> range:
    """The numbers of a sentence's mentions."""
    return range(*reading.sheet["sentence"].searchsorted([sentence, sentence + 1]))


def centers_of(reading: Reading, sentence: int, previous: Centers) -> Centers:
    """The centers of a sentence that has been resolved."""
    ranked = by_salience(reading, mentions_of(reading, sentence))
    return next_centers(
        previous, [Realisation(reading.entities.of[n], reading.sheet.mentions[n].is_pronoun) for n in ranked]
    )


def utterances(reading: Reading, group_names: Sequence[str]) -> Iterator[Utterance]:
    """The centers of every sentence of a resolved text, given the name of each of its groups."""
    parse, entities = reading.sheet.parse, reading.entities
    names: dict[Hashable, str] = {
        entities.of[group[0]]: name for group, name in zip(entities.groups(), group_names, strict=True)
    }
    centers = Centers()
    for number, tokens in enumerate(parse.sentences):
        centers = centers_of(reading, number, centers)
        start, end = parse.starts[tokens[0]], parse.ends[tokens[-1]]
        forward = tuple(names[entity] for entity in centers.forward)
        yield Utterance(parse.text[start:end], start, end, forward, names.get(centers.backward), *centers[2:])
