"""What a reader compares in two clauses: the predicate, its negation and modality, and who takes part."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from resolver.examples.events import DIRECTIONS, LIGHT_VERBS, event_of, meaning_of
from resolver.examples.senses import share_a_sense
from resolver.examples.vectors import nearest
from resolver.syntax.lexicon import inflections, look_up
from resolver.syntax.mentions import Mention
from resolver.syntax.parse import Parse
from resolver.syntax.roles import Role, roles, verb_of
from resolver.syntax.words import PRONOUNS

SUBJECT, OBJECT, RECIPIENT = "subject", "object", "recipient"
ANIMATE, THING = frozenset({"animate"}), frozenset({"thing"})

# The parser takes the "out" of "kicked him out of the club" for a preposition.
_PARTICLES = DIRECTIONS | {"out"}
# These say little by themselves.
_VAGUE = LIGHT_VERBS | {"get", "take", "lot", "one", "thing"}
# What a modal, or the verb above an infinitive, says of an event. "" is that it takes place.
_MODALITY = {
    word: modality
    for modality, words in {
        "": "appear begin continue end fail go happen keep manage seem start tend use will would 'll 'd",
        "ability": "able can could unable",
        "possibility": "may might",
        "need": "have must need ought should suppose",
        "wish": "attempt choose decide hope intend like plan prefer refuse try want wish",
    }.items()
    for word in words.split()
}


class Clause(NamedTuple):
    """`word` is the token that carries the meaning, and `verb` the one that has the subject.

    `idiom` is the next word, if WordNet has the two as a verb of its own: "run into", "give way".
    `support` is the verb of a predicate that is a noun, which tells "make fun" from "have fun".
    `actors` are keyed by place: subject, object, recipient or a preposition.
    """

    word: int
    verb: int
    lemma: str
    pos: str
    particle: str
    idiom: str
    support: str
    negated: bool
    passive: bool
    modality: str
    takes_clause: bool
    actors: dict[str, Mention]
    words: frozenset[str]

    @property
    def is_vague(self) -> bool:
        """Whether the predicate means little by itself, as in "had one"."""
        return self.lemma in _VAGUE and not self.particle


def _is_feeling(parse: Parse, verb: int) -> bool:
    """Whether a participle names a feeling or its cause, as an adjective does: "was bored", "is boring"."""
    if parse.tags[verb] not in ("VBN", "VBG") or parse.child(verb, "agent", "dobj") is not None:
        return False
    after_be = any(parse.lemmas[child] in ("be", "get") for child in parse.children[verb] if child < verb)
    is_adjective = look_up(parse.lower[verb], "a").common
    linked = after_be or parse.deps[verb] == "acomp"
    return linked and is_adjective and look_up(parse.lemmas[verb], "v").category == "emotion"


def lemma_of(parse: Parse, word: int) -> str:
    """A predicate's lemma, mended where the tagger's rules cut too much: "hat" for "hates"."""
    form, lemma = parse.lower[word], parse.lemmas[word]
    if _is_feeling(parse, word):
        return form
    if parse.tags[word].startswith("V") and look_up(f"{lemma}e", "v").common:
        cut = form not in inflections(lemma, "v") and form in inflections(f"{lemma}e", "v")
        return f"{lemma}e" if cut else lemma
    return lemma


def _verb_above(parse: Parse, predicate: int) -> int:
    """The verb that has a predicate's subject, also in "got angry at him"."""
    head = parse.heads[predicate]
    return head if meaning_of(parse, head) == predicate else verb_of(parse, predicate)


def place_of(parse: Parse, role: Role) -> str:
    """An actor's place, the same for "gave Kim a doll", "gave a doll to Kim" and "Kim was given a doll"."""
    verb = verb_of(parse, role.predicate)
    has_object = parse.child(verb, "dobj") is not None
    if role.category == "subject" or (role.relation == "nsubjpass" and _is_feeling(parse, verb)):
        return SUBJECT
    if role.relation == "iobj" or (has_object and role.relation == "nsubjpass"):
        return RECIPIENT
    if role.relation == "pobj":
        return RECIPIENT if has_object and role.preposition in ("to", "for") else role.preposition
    return OBJECT


def particle_of(parse: Parse, verb: int) -> int | None:
    """A phrasal verb's particle."""
    found = (c for c in parse.children[verb] if parse.deps[c] == "prt" or parse.lower[c] in _PARTICLES)
    return next((child for child in found if child > verb), None)


def _idiom(parse: Parse, verb: int, word: int) -> str:
    following = "".join(parse.lower[verb + 1 : verb + 2])
    if (
        verb != word
        or _is_feeling(parse, verb)
        or verb + 1 == particle_of(parse, verb)
        or following in PRONOUNS
    ):
        return ""
    return following if look_up(f"{parse.lemmas[verb]}_{following}", "v").category else ""


def _modality(parse: Parse, verb: int, outer: str) -> str:
    modals = (parse.lemmas[child] for child in parse.children[verb] if parse.tags[child] == "MD")
    if any(parse.lower[child] == "rather" for child in parse.children[verb] if child < verb):
        return "wish"
    word = outer or next(modals, "")
    return _MODALITY.get(word, word)


def read_clause(parse: Parse, role: Role, mentions: Iterable[Mention]) -> Clause:
    """The clause in which an actor has this role. Its other actors are looked for among `mentions`."""
    verb, word = _verb_above(parse, role.predicate), meaning_of(parse, role.predicate)
    event, feeling = event_of(parse, role), _is_feeling(parse, word)
    actors: dict[str, Mention] = {}
    # A reflexive is no further actor.
    for mention in (mention for mention in mentions if mention.case != "reflexive"):
        for own in roles(parse, mention.head):
            if own.category and own.predicate in (role.predicate, verb, word) and mention.head != word:
                actors.setdefault(place_of(parse, own), mention)
    particle = particle_of(parse, verb)
    complements = [c for head in {verb, word} for c in parse.children[head] if c > head]
    return Clause(
        word,
        verb,
        lemma_of(parse, word),
        "a" if feeling else event.pos,
        "" if particle is None else parse.lower[particle],
        _idiom(parse, verb, word),
        parse.lemmas[verb] if event.pos == "n" else "",
        event.negated,
        event.passive and not feeling,
        _modality(parse, verb, event.outer),
        any(parse.deps[child] in ("xcomp", "ccomp") for child in complements),
        actors,
        frozenset(event.words),
    )


def has_recipient(clause: Clause) -> bool:
    """Whether someone receives. Nobody does in "played it for a week" or "took him to the park"."""
    return RECIPIENT in clause.actors and clause.actors[RECIPIENT].being != "thing"


def kinds_of(mention: Mention) -> frozenset[str]:
    """What an actor may be. An animal eats and is eaten, and the tagger's guess at a name is often wrong."""
    if mention.being in ("person", "group"):
        return ANIMATE
    if mention.form == "demonstrative" or (mention.being == "thing" and mention.form != "name"):
        return THING
    return ANIMATE if mention.form == "name" else ANIMATE | THING


@lru_cache(maxsize=20_000)
def close_synonyms(lemma: str, pos: str) -> tuple[str, ...]:
    """The lemmas that share a common sense with this one and are also used like it.

    WordNet alone gives "miss" for "escape", and usage alone "sell" for "buy".
    """
    if lemma in _VAGUE:
        return ()
    return tuple(o for o in nearest(lemma, pos) if o not in _VAGUE and share_a_sense(lemma, o, pos))
