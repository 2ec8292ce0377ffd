"""What a clause says about one of its actors, and the connective that joins two clauses."""

from typing import NamedTuple

from resolver.examples.vectors import polarity
from resolver.syntax.connectives import CONNECTIVES, SUBORDINATING
from resolver.syntax.parse import Parse
from resolver.syntax.roles import Role, is_passive, verb_of

LIGHT_VERBS = frozenset({"be", "do", "have", "make"})
# Particles that the parser takes for adverbs.
DIRECTIONS = frozenset({"back", "away"})
_LINKING_VERBS = frozenset(
    "appear become feel get go grow look remain seem smell sound stay taste turn".split()
)
NEGATIONS = frozenset("not n't nt never no nothing none hardly barely less least cannot".split())
PEOPLE = frozenset({"me", "us", "you", "him", "her", "them"})
_FAILURES = frozenset({"fail", "refuse", "unable", "forget", "neglect"})
_CONTENT = ("NN", "VB", "JJ", "RB", "RP", "MD")
_ROLE_LETTERS = {"dobj": "o", "nsubjpass": "o", "iobj": "i", "pobj": "p"}


class Event(NamedTuple):
    """A predicate as seen from one actor.

    `role` is "s" (subject or agent), "o" (direct object or passive subject), "i" (indirect object), "p"
    (after `preposition`) or "x". `lemma` has the particle, or stands for a light verb. `outer` is the verb
    that governs an infinitive, `theme` the head of the direct object, and `words` the clause's content
    lemmas.
    """

    lemma: str
    pos: str
    role: str
    preposition: str
    passive: bool
    transitive: bool
    negated: bool
    outer: str
    theme: str
    words: tuple[str, ...]

    @property
    def side(self) -> str:
        """The role's class in the paper's Table 2: "s" or "o", or "x" for neither."""
        return side_of(self.role)

    @property
    def polarity(self) -> float:
        """How good (1) or bad (-1) the event is."""
        value = polarity(self.lemma)
        value += 0.8 * sum(p for word in self.words if word != self.lemma and abs(p := polarity(word)) > 0.4)
        return max(-1.0, min(1.0, value)) * (-1 if self.negated else 1)


class Junction(NamedTuple):
    """A connective's token and relation. It is `fronted` when it opens the first of the two clauses."""

    token: int
    relation: str
    fronted: bool


def role_letter(role: Role) -> str:
    """A role as `Event` spells it."""
    return "s" if role.category == "subject" else _ROLE_LETTERS.get(role.relation, "x")


def side_of(letter: str) -> str:
    """The class of a role's letter."""
    return letter if letter in "sx" else "o"


def is_negated(parse: Parse, token: int) -> bool:
    """Whether a word has a negation among its dependents."""
    return any(parse.lower[child] in NEGATIONS for child in parse.children[token])


def _clause_words(parse: Parse, verb: int) -> list[int]:
    tokens = [verb]
    for token in tokens:
        for child in parse.children[token]:
            own_subject = parse.deps[child] in ("conj", "advcl") and parse.child(child, "nsubj", "nsubjpass")
            if not own_subject and not (token == verb and parse.deps[child] in ("nsubj", "nsubjpass")):
                tokens.append(child)
    return sorted(t for t in tokens if parse.tags[t].startswith(_CONTENT) and parse.tags[t] != "NNP")[:12]


def meaning_of(parse: Parse, predicate: int) -> int:
    """The word that carries a predicate's meaning: "wet" in "got wet", "teeth" in "had teeth"."""
    lemma = parse.lemmas[predicate]
    complement = None
    if lemma in _LINKING_VERBS or lemma in LIGHT_VERBS:
        complement = parse.child(predicate, "acomp", "oprd")
    if complement is None and lemma in LIGHT_VERBS:
        complement = parse.child(predicate, "dobj")
        if (
            complement is None
            and lemma == "be"
            and (preposition := parse.child(predicate, "prep")) is not None
        ):
            complement = parse.child(preposition, "pobj")
        if complement is not None and parse.tags[complement] not in ("NN", "NNS"):
            complement = None
    return predicate if complement is None else complement


def predicate_lemma(parse: Parse, predicate: int) -> str:
    """The lemma that stands for a predicate, with its particle."""
    word = meaning_of(parse, predicate)
    particle = parse.child(word, "prt")
    return parse.lemmas[word] if particle is None else f"{parse.lemmas[word]}_{parse.lower[particle]}"


def event_of(parse: Parse, role: Role) -> Event:
    """The event in which an actor has this role."""
    verb, word = verb_of(parse, role.predicate), meaning_of(parse, role.predicate)
    theme = parse.child(verb, "dobj")
    top = verb
    while parse.deps[top] == "xcomp":
        top = verb_of(parse, parse.heads[top])
    outer = parse.lemmas[parse.heads[verb]] if top != verb else ""
    negations = sum(is_negated(parse, token) for token in {verb, word, top}) + (outer in _FAILURES)
    return Event(
        lemma=predicate_lemma(parse, role.predicate),
        pos={"V": "v", "J": "a"}.get(parse.tags[word][:1], "n"),
        role=role_letter(role),
        preposition=role.preposition,
        passive=is_passive(parse, verb),
        transitive=theme is not None or is_passive(parse, verb),
        negated=negations % 2 == 1,
        outer=outer,
        theme="" if theme is None else "someone" if parse.lower[theme] in PEOPLE else parse.lemmas[theme],
        words=tuple(parse.lemmas[token] for token in _clause_words(parse, top)),
    )


def connective_at(parse: Parse, token: int) -> str | None:
    """The connective that ends at this token, if the word is used as one."""
    word, tag = parse.lower[token], parse.tags[token]
    pair = f"{parse.lower[token - 1]} {word}" if token else ""
    if pair == "so that":
        return "so"
    if pair in CONNECTIVES or word not in CONNECTIVES:
        return pair if pair in CONNECTIVES else None
    if (
        word == "so"
        and parse.tags[parse.heads[token]][:2] in ("JJ", "RB")
        and parse.heads[token] == token + 1
    ):
        return None
    if word == "and" and parse.tags[parse.heads[token]][:2] in ("NN", "JJ") and parse.deps[token] == "cc":
        opens_clause = token + 1 < len(parse) and parse.deps[token + 1] in ("nsubj", "nsubjpass")
        return word if opens_clause else None
    used_otherwise = (word == "that" and tag != "IN") or (word == "as" and parse.deps[token] != "mark")
    return None if used_otherwise else word


def link_between(parse: Parse, actor: int, pronoun: int) -> Junction | None:
    """The connective between an actor and a later pronoun, or else the one that opens the actor's clause."""
    found = [
        (t, word) for t in range(max(actor + 1, pronoun - 30), pronoun) if (word := connective_at(parse, t))
    ]
    # "because he knew that he ..." is about the cause, and "and so" about the result.
    strong = [(token, word) for token, word in found if word not in ("and", "that", "what", "then", "as")]
    if found:
        token, word = (strong or found)[-1]
        return Junction(token, CONNECTIVES[word], False)
    first = parse.sentence(actor).start
    for token in range(first, min(first + 2, actor)):
        if (word := connective_at(parse, token)) in SUBORDINATING:
            return Junction(token, CONNECTIVES[word], True)
    return None


def shared_role(own: list[Role], others: list[Role], before: int) -> Role:
    """An actor's rightmost role before a token, preferring a predicate that another actor has too."""
    earlier = [role for role in own if role.predicate < before] or own[:1]
    shared = [role for role in earlier if any(role.predicate == other.predicate for other in others)]
    return (shared or earlier)[-1]
