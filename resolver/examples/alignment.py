"""Align a snippet with the source sentence (the paper's section 3.3), and score the analogy (3.4)."""

from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from resolver.examples.clauses import (
    OBJECT,
    RECIPIENT,
    SUBJECT,
    THING,
    Clause,
    close_synonyms,
    has_recipient,
    kinds_of,
    lemma_of,
    place_of,
    read_clause,
)
from resolver.examples.constructions import Construction, link_of, wordings_of
from resolver.examples.events import Junction, meaning_of
from resolver.examples.frames import settled_antecedents
from resolver.syntax.mentions import Mention, mentions_in
from resolver.syntax.parse import Parse
from resolver.syntax.roles import roles

_SENSE = attrgetter("pos", "particle", "support", "negated")


class Participant(NamedTuple):
    """An actor of a snippet, in its place in a clause."""

    actor: Mention
    place: str
    clause: Clause


class Analogy(NamedTuple):
    """A snippet in which one entity has the part of candidate number `candidate`, and then the pronoun's."""

    snippet: Parse
    candidate: int
    first: Participant
    second: Participant
    link: Junction


def _same_sense(wanted: Clause, found: Clause) -> bool:
    """Whether two like predicates have the same particle and negation. "Laughed" will do for "laughed at"."""
    same_idiom = found.idiom == wanted.idiom or (not found.idiom and wanted.idiom in wanted.actors)
    return same_idiom and _SENSE(found) == _SENSE(wanted)


def _parts(snippet: Parse, mentions: list[Mention], wanted: Clause) -> Iterator[Participant]:
    """The actors of the snippet's clauses that have the wanted predicate, particle and negation."""
    lemmas = {wanted.lemma, *close_synonyms(wanted.lemma, wanted.pos)}
    for mention in mentions:
        for role in roles(snippet, mention.head):
            word = meaning_of(snippet, role.predicate)
            if role.category and word != mention.head and lemma_of(snippet, word) in lemmas:
                clause = read_clause(snippet, role, mentions)
                if clause.actors and _same_sense(wanted, clause):
                    yield Participant(mention, place_of(snippet, role), clause)


def _same_frame(source: Construction, found: Clause) -> bool:
    """Whether a clause has the first's actors, of the same kinds. A subject or phrase may be left out."""
    wanted = source.first.actors
    if (OBJECT in wanted) != (OBJECT in found.actors):
        return False
    if RECIPIENT in source.places:
        if RECIPIENT not in found.actors:
            return False
    elif has_recipient(source.first) != has_recipient(found):
        return False
    # What "it" may be is a thing, even if it has a name.
    also = THING if source.case.pronoun.family == "it" else frozenset()
    shared = (place for place in source.places if place in found.actors)
    return all((kinds_of(wanted[place]) | also) & kinds_of(found.actors[place]) for place in shared)


def _same_statement(source: Construction, snippet: Parse, found: Participant) -> bool:
    """Whether a clause says of its actor what the second says of the pronoun."""
    wanted, theirs = source.second.actors.get(OBJECT), found.clause.actors.get(OBJECT)
    if found.place != source.place or (wanted is None) != (theirs is None):
        return False
    if source.second.is_vague and wanted and theirs:
        return source.case.parse.lemmas[wanted.head] == snippet.lemmas[theirs.head]
    return True


def _one_entity(snippet: Parse, mentions: list[Mention], earlier: Participant, later: Participant) -> bool:
    """Whether the later actor is a pronoun for the earlier one, and for no other mention between them."""
    start = min(earlier.actor.head, earlier.clause.actors.get(SUBJECT, earlier.actor).head)
    end = min(actor.head for actor in later.clause.actors.values())
    between = [mention for mention in mentions if start <= mention.head < end]
    return later.actor.case == "plain" and earlier.actor in settled_antecedents(
        snippet, later.actor, between, abstract=True
    )


def analogies(source: Construction, snippet: Parse) -> Iterator[Analogy]:
    """The analogies that one snippet gives."""
    mentions = mentions_in(snippet)
    seconds = [
        part for part in _parts(snippet, mentions, source.second) if _same_statement(source, snippet, part)
    ]
    for first in _parts(snippet, mentions, source.first) if seconds else ():
        if first.place not in source.places or not _same_frame(source, first.clause):
            continue
        for second in seconds:
            swapped = second.clause.verb < first.clause.verb
            earlier, later = (second, first) if swapped else (first, second)
            link = link_of(snippet, earlier.clause, later.clause)
            if link is None or not any(way.fits(link, swapped) for way in wordings_of(source.link)):
                continue
            if _one_entity(snippet, mentions, earlier, later):
                yield Analogy(snippet, source.places.index(first.place), first, second, link)
