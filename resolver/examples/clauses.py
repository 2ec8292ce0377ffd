"""What a reader compares in two clauses: the predicate, its negation and modality, and who takes part."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from resolver.examples.events import DIRECTIONS, LIGHT_VERBS, event_of, meaning_of
from resolver.examples.senses import share_a_sense
from resolver.examples.vectors import nearest
from resolver.syntax.lexicon import look_up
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


def place_of(parse: Parse, role: Role) -> str:
    """An actor's place, the same for "gave Kim a doll", "gave a doll to Kim" and "Kim was given a doll"."""
    verb = verb_of(parse, role.predicate)
    has_object = parse.child(verb, "dobj") is not None
    if role.category == "subject":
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
    if verb != word or verb + 1 == particle_of(parse, verb) or following in PRONOUNS:
        return ""
    return following if look_up(f"{parse.lemmas[verb]}_{following}", "v").category else ""


def _modality(parse: Parse, verb: int, outer: str) -> str:
    modals = (parse.lemmas[child] for child in parse.children[verb] if parse.tags[child] == "MD")
    word = outer or next(modals, "")
    return _MODALITY.get(word, word)


def read_clause(parse: Parse, role: Role, mentions: Iterable[Mention]) -> Clause:
    """The clause in which an actor has this role. Its other actors are looked for among `mentions`."""
    verb, word, event = (
        verb_of(parse, role.predicate),
        meaning_of(parse, role.predicate),
        event_of(parse, role),
    )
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
        parse.lemmas[word],
        event.pos,
        "" if particle is None else parse.lower[particle],
        _idiom(parse, verb, word),
        parse.lemmas[verb] if event.pos == "n" else "",
        event.negated,
        event.passive,
        _modality(parse, verb, event.outer),
        any(parse.deps[child] in ("xcomp", "ccomp") for child in complements),
        actors,
        frozenset(event.words),
    )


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
