"""How like the source an analogy is: the paper's WordNet score (section 3.4), and what differs."""

from collections.abc import Iterator

from resolver.examples.alignment import Analogy, Part
from resolver.examples.clauses import OBJECT, SUBJECT, Clause, kinds_of
from resolver.examples.constructions import Construction
from resolver.examples.events import LIGHT_VERBS
from resolver.examples.senses import path_similarity, senses
from resolver.examples.vectors import vectors
from resolver.syntax.constraints import POSSIBLE, agreement
from resolver.syntax.mentions import Mention
from resolver.syntax.parse import Parse

# A difference that may change what is said, one that seldom does, and one that hardly matters.
MAJOR, MINOR, SLIGHT = 2.0, 1.0, 0.5
# The greatest distance at which a precedent is shown beside an answer that it did not decide.
CLOSE = 3.0
# A verb with more senses than this ("run", "lose", "feel") gets its meaning from the words after it.
MANY_SENSES = 5
# The least cosine of two words that can stand for each other: "exam" and "test".
LIKE_WORDS = 0.5
_EMPTY_WORDS = LIGHT_VERBS | {"not", "very", "really"}
_UNREAL = frozenset({"need", "wish"})


def _noun(parse: Parse, mention: Mention) -> str:
    return (parse.lower if mention.is_pronoun else parse.lemmas)[mention.head]


def _similarity(parse: Parse, actor: Mention, clause: Clause, snippet: Parse, part: Part) -> float:
    """Attributional similarity: that of the two words, by their noun senses, plus that of their heads."""
    lemma, other = clause.lemma, part.clause.lemma
    heads = 1.0 if lemma == other else path_similarity(lemma, other, clause.pos)
    return path_similarity(_noun(parse, actor), _noun(snippet, part.actor)) + heads


def wordnet_score(source: Construction, analogy: Analogy) -> float:
    """The mean of the pronouns' similarity and the antecedents'."""
    parse, snippet, candidate = source.case.parse, analogy.snippet, source.first.actors[analogy.first.place]
    pronouns = _similarity(parse, source.case.pronoun, source.second, snippet, analogy.second)
    return (pronouns + _similarity(parse, candidate, source.first, snippet, analogy.first)) / 2


def _is_taken_up(theme: Mention, first: Clause) -> bool:
    """Whether the second clause's object may be an actor of the first: "loved her" but not "loved dolls"."""
    return bool(theme.family) and any(agreement(theme.family, a) >= POSSIBLE for a in first.actors.values())


def _unmatched(wanted: Clause, found: Clause) -> int:
    """How many of a clause's other words have no like word in the found one."""
    words = sorted(wanted.words - found.words - _EMPTY_WORDS - {wanted.lemma})
    likeness = vectors(words) @ vectors(sorted(found.words - _EMPTY_WORDS - {found.lemma})).T
    return int((likeness.max(axis=1, initial=0) < LIKE_WORDS).sum())


def _differences_in_first(source: Construction, analogy: Analogy) -> Iterator[float]:
    wanted, found = source.first, analogy.first.clause
    yield MINOR * (found.lemma != wanted.lemma)
    yield SLIGHT * (found.modality != wanted.modality)
    if any(place not in found.actors and place != SUBJECT for place in source.places):
        yield MINOR
    if source.link.relation != "content":
        yield MINOR * (found.takes_clause != wanted.takes_clause)


def _differences_in_second(source: Construction, analogy: Analogy) -> Iterator[float]:
    wanted, found = source.second, analogy.second.clause
    yield MINOR * (found.lemma != wanted.lemma)
    if found.modality != wanted.modality:
        yield MAJOR if _UNREAL & {found.modality, wanted.modality} else MINOR
    yield MINOR * (found.takes_clause != wanted.takes_clause)
    ours, theirs = wanted.actors.get(OBJECT), found.actors.get(OBJECT)
    if ours and theirs and source.place != OBJECT:
        yield MAJOR * (not kinds_of(ours) & kinds_of(theirs))
        yield MINOR * (_is_taken_up(ours, source.first) != _is_taken_up(theirs, analogy.first.clause))
    unmatched = _unmatched(wanted, found)
    if wanted.pos == "v" and (wanted.takes_clause or len(senses(wanted.lemma, "v")) > MANY_SENSES):
        yield MINOR * bool(found.actors.keys() - wanted.actors.keys() - {SUBJECT})
        yield MAJOR + SLIGHT * min(unmatched, 2) if unmatched else 0
    else:
        yield (MINOR if wanted.pos == "n" else SLIGHT) * min(unmatched, 2)


def distance(source: Construction, analogy: Analogy) -> float:
    """The sum of what differs between the source and an aligned snippet. 0 is the same but for the actors."""
    relation = analogy.link.relation
    # "When" and "and" may give no more than the order of two events.
    looser = relation != source.link.relation and relation in ("time", "after", "sequence")
    return sum(
        [MINOR * looser, *_differences_in_first(source, analogy), *_differences_in_second(source, analogy)]
    )
