"""How like the source an analogy is: the paper's WordNet score (section 3.4), and what differs."""

from collections.abc import Iterator, Set
from operator import attrgetter

from resolver.examples.alignment import Analogy, Participant
from resolver.examples.clauses import OBJECT, SUBJECT, Clause, has_recipient, kinds_of
from resolver.examples.constructions import Construction
from resolver.examples.events import LIGHT_VERBS
from resolver.examples.senses import path_similarity, senses
from resolver.examples.vectors import vectors
from resolver.syntax.constraints import POSSIBLE, agreement
from resolver.syntax.lexicon import look_up
from resolver.syntax.mentions import Mention
from resolver.syntax.parse import Parse

# A difference that changes what is said, one that may, one that seldom does, and one that hardly matters.
GRAVE, MAJOR, MINOR, SLIGHT = 4.0, 2.0, 1.0, 0.5
# The greatest distance at which a precedent is shown beside an answer that it did not decide.
CLOSE = 3.0
# A verb with more senses than this ("run", "lose", "feel") gets its meaning from the words after it.
MANY_SENSES = 5
# The least cosine of two words that can stand for each other: "exam" and "test".
LIKE_WORDS = 0.5
_EMPTY_WORDS = LIGHT_VERBS | frozenset("not very really too look seem one thing".split())
# WordNet's categories of the things that can be handed over, held or broken.
_TANGIBLE = frozenset("animal artifact food object plant possession substance".split())
_SENSING = frozenset({"smell", "sound", "taste"})
_UNREAL = frozenset({"need", "wish"})


def _noun(parse: Parse, mention: Mention) -> str:
    return (parse.lower if mention.is_pronoun else parse.lemmas)[mention.head]


def _similarity(parse: Parse, actor: Mention, clause: Clause, snippet: Parse, part: Participant) -> float:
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
    pairs = (sorted((theme, actor), key=attrgetter("head")) for actor in first.actors.values())
    return any(later.family and agreement(later.family, earlier) >= POSSIBLE for earlier, later in pairs)


def _is_polysemous(clause: Clause) -> bool:
    return len(senses(clause.lemma, clause.pos)) > MANY_SENSES


def _unmatched(words: Set[str], wanted: Clause, found: Clause) -> int:
    """How many of these words of a clause, but for its predicate, have no like word in the found one."""
    lacking = sorted(words - found.words - _EMPTY_WORDS - {wanted.lemma})
    likeness = vectors(lacking) @ vectors(sorted(found.words - _EMPTY_WORDS - {found.lemma})).T
    return int((likeness.max(axis=1, initial=0) < LIKE_WORDS).sum())


def _is_tangible(parse: Parse, clause: Clause) -> bool | None:
    """Whether a clause's object is a thing that can be touched. None if it is no common noun for a thing."""
    theme = clause.actors.get(OBJECT)
    if theme is None or theme.form != "noun" or theme.being in ("person", "group"):
        return None
    noun = parse.lemmas[theme.head]
    category = "" if noun in _EMPTY_WORDS else look_up(noun, "n").category
    return category in _TANGIBLE if category else None


def _complement(parse: Parse, clause: Clause) -> str:
    """The preposition that completes an adjective, unless it only names a person: "mad at me"."""
    for child in parse.children[clause.word]:
        if child == clause.word + 1 and parse.deps[child] == "prep":
            actor = clause.actors.get(parse.lower[child])
            return "" if actor and actor.being == "person" else parse.lower[child]
    return ""


def _differences_in_first(source: Construction, analogy: Analogy) -> Iterator[float]:
    wanted, found = source.first, analogy.first.clause
    yield MINOR * (found.lemma != wanted.lemma)
    yield SLIGHT * (found.modality != wanted.modality)
    if any(place not in found.actors and place != SUBJECT for place in source.places):
        yield MINOR
    if source.link.relation != "content":
        yield MINOR * (found.takes_clause != wanted.takes_clause)
    # "Gave her a coat" and "gave her a lift".
    tangible = {_is_tangible(source.case.parse, wanted), _is_tangible(analogy.snippet, found)}
    yield MAJOR * (_is_polysemous(wanted) and tangible == {True, False})


def _differences_in_object(source: Construction, analogy: Analogy) -> Iterator[float]:
    """What differs between the two sentences' objects, which often show that a verb has another sense."""
    wanted, found, parse = source.second, analogy.second.clause, source.case.parse
    ours, theirs = wanted.actors[OBJECT], found.actors[OBJECT]
    same_part = _is_taken_up(ours, source.first) == _is_taken_up(theirs, analogy.first.clause)
    yield MAJOR * (not (same_part and kinds_of(ours) & kinds_of(theirs)))
    yield MAJOR * (has_recipient(found) and not has_recipient(wanted))
    if ours.is_pronoun or not _unmatched({parse.lemmas[ours.head]}, wanted, found):
        return
    alike = _is_tangible(parse, wanted) and _is_tangible(analogy.snippet, found)
    yield SLIGHT if not _is_polysemous(wanted) else MINOR if alike else GRAVE


def _differences_in_second(source: Construction, analogy: Analogy) -> Iterator[float]:
    wanted, found, parse = source.second, analogy.second.clause, source.case.parse
    yield MINOR * (found.lemma != wanted.lemma)
    if found.modality != wanted.modality:
        yield MAJOR if _UNREAL & {found.modality, wanted.modality} else MINOR
    yield MINOR * (found.takes_clause != wanted.takes_clause)
    rest = wanted.words - {parse.lemmas[wanted.word]}
    has_object = OBJECT in wanted.actors and OBJECT in found.actors and source.place != OBJECT
    if has_object:
        yield from _differences_in_object(source, analogy)
        rest -= {parse.lemmas[wanted.actors[OBJECT].head]}
    unmatched = min(_unmatched(rest, wanted, found), 2)
    yield (MINOR if wanted.pos == "n" else SLIGHT) * unmatched
    yield MINOR * bool(_SENSING & (wanted.words ^ found.words))
    # "On the wrong track" and "on the right track".
    opposites = (other for word in rest - found.words for other in look_up(word, "a").antonyms)
    yield MAJOR * (not found.words.isdisjoint(opposites))
    if wanted.pos == "a" and _is_polysemous(wanted):
        yield MAJOR * (_complement(parse, wanted) != _complement(analogy.snippet, found))
    if wanted.pos == "v" and (wanted.takes_clause or (_is_polysemous(wanted) and not has_object)):
        yield MINOR * bool(found.actors.keys() - wanted.actors.keys() - {SUBJECT})
        yield (GRAVE if wanted.takes_clause else MAJOR) * bool(unmatched)


def _difference_in_link(source: Construction, analogy: Analogy) -> float:
    """What differs in the connective. "When" or "and" may give no more than the order of two events.

    Before "and", a state ("was hungry") or a deed to the other actor ("chased him") is read as a reason.
    """
    relation, found = analogy.link.relation, analogy.second.clause
    if relation == source.link.relation or relation not in ("time", "after", "sequence"):
        return 0
    if relation != "sequence" or found.verb > analogy.first.clause.verb or found.pos == "a":
        return MINOR
    theme = found.actors.get(OBJECT)
    return MINOR if theme and _is_taken_up(theme, analogy.first.clause) else MAJOR


def distance(source: Construction, analogy: Analogy) -> float:
    """The sum of what differs between the source and an aligned snippet. 0 is the same but for the actors."""
    clauses = [*_differences_in_first(source, analogy), *_differences_in_second(source, analogy)]
    return _difference_in_link(source, analogy) + sum(clauses)
