"""Centering (Grosz, Joshi and Weinstein 1995): an utterance is a sentence."""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from resolver.discourse.chains import Discourse
from resolver.syntax.mentions import Mention
from resolver.syntax.parse import Parse
from resolver.syntax.roles import LEAST_SALIENT, SALIENCE, clause_of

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


def by_salience(parse: Parse, mentions: Sequence[Mention], numbers: Iterable[int]) -> list[int]:
    """Mentions ranked: the main clause first, then by role, with possessors last, and then by place."""

    def key(number: int) -> tuple[bool, int, bool, int]:
        head, relation = mentions[number].head, mentions[number].role.relation
        main = parse.deps[clause_of(parse, head)] in ("ROOT", "conj")
        return not main, SALIENCE.get(relation, LEAST_SALIENT), relation == "poss", number

    return sorted(numbers, key=key)


def mentions_of(mentions: Sequence[Mention], tokens: range) -> range:
    """The numbers of the mentions whose heads are among some tokens."""
    return range(
        *(bisect_left(mentions, token, key=lambda m: m.head) for token in (tokens.start, tokens.stop))
    )


def utterances(discourse: Discourse, name_of: Callable[[list[int]], str]) -> Iterator[Utterance]:
    """The centers of every sentence of a resolved text. `name_of` words a group of mentions."""
    parse, mentions, links = discourse.parse, discourse.mentions, discourse.links
    names: dict[Hashable, str] = {group[0]: name_of(group) for group in discourse.groups}
    entity_of = {number: group[0] for group in discourse.groups for number in group}
    centers = Centers()
    for tokens in parse.sentences:
        numbers = mentions_of(mentions, tokens)
        referring = (n for n in numbers if n not in links or links[n].kind not in ("expletive", "clause"))
        ranked = by_salience(parse, mentions, referring)
        centers = next_centers(centers, [Realisation(entity_of[n], mentions[n].is_pronoun) for n in ranked])
        start, end = parse.starts[tokens[0]], parse.ends[tokens[-1]]
        forward = tuple(names[entity] for entity in centers.forward)
        yield Utterance(parse.text[start:end], start, end, forward, names.get(centers.backward), *centers[2:])
