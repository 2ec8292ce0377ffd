"""Frames: two joined clauses that share an actor, from sentences whose pronoun grammar alone settles."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from resolver.examples.events import Event, Junction, event_of, link_between, shared_role
from resolver.syntax.connectives import CONNECTIVES, SUBORDINATING
from resolver.syntax.constraints import MATCHES, POSSIBLE, UNLIKELY, agreement, binding_allows, may_corefer
from resolver.syntax.expletives import looks_expletive
from resolver.syntax.lexicon import look_up
from resolver.syntax.mentions import Mention, mentions_in
from resolver.syntax.parse import Parse
from resolver.syntax.roles import Role, roles, subject_of, verb_of
from resolver.syntax.words import PRONOUNS, THIRD_PERSON

MAX_WORDS = 80
_CONCRETE = frozenset("animal artifact body communication food group object plant substance".split())
_SUBJECT = r"(i|you|we|he|she|it|they)\b"
_JOINED = re.compile(rf"\b(?:{'|'.join(CONNECTIVES)}),? {_SUBJECT}")
_AFTER_COMMA = re.compile(rf", {_SUBJECT}")
_FRONTED = re.compile(rf"\W*(?:\w+,? )?(?:{'|'.join(sorted(SUBORDINATING))}) ")
_OBJECT = re.compile(r"\b(?:me|us|you|him|her|them)\b")
_WORD = re.compile(r"[a-z]+")


class Actor(NamedTuple):
    """An argument of the first clause. `head` is its lemma, or its family if it is a pronoun."""

    head: str
    form: str
    being: str
    start: int
    end: int


class Frame(NamedTuple):
    """`first` is the antecedent's event and `second` the pronoun's.

    `rival` is on the other side of `first`.
    """

    relation: str
    fronted: bool
    first: Event
    second: Event
    antecedent: Actor
    pronoun: Actor
    rival: Actor | None
    rival_event: Event | None

    @property
    def contested(self) -> bool:
        """Whether only meaning would tell the two actors apart, were their person and number the same."""
        beings = {self.antecedent.being, self.rival.being} if self.rival else None
        return beings is not None and (beings == {"thing"} or "thing" not in beings)


def _may_precede(family: str, before: str) -> bool:
    found = _WORD.findall(before.lower())
    if len(found) < 2:
        return False
    families = [form.family for word in found if (form := PRONOUNS.get(word)) and form.case == "plain"]
    if family in families or family not in THIRD_PERSON:
        return family in families
    if family == "it":
        return any(
            word in found for word in ("the", "a", "an", "my", "this", "that", "his", "her", "our", "your")
        )
    if family == "they":
        return any(word.endswith(("s", "men", "ren", "ple", "ice")) for word in found if len(word) > 3)
    named = any(word.istitle() and word != "I" for word in re.findall(r"\w+", before)[1:])
    return (
        named or not look_up(found[0], "n").common or any(look_up(word, "n").person >= 0.5 for word in found)
    )


def may_hold_frame(sentence: str) -> bool:
    """The cheap filter: a pronoun opens a joined clause, and some earlier word could be its antecedent."""
    lower = sentence.lower()
    if sentence.count(" ") >= MAX_WORDS:
        return False
    matches = [*_JOINED.finditer(lower), *(_AFTER_COMMA.finditer(lower) if _FRONTED.match(lower) else ())]
    for match in matches:
        objects = [PRONOUNS[word].family for word in _OBJECT.findall(lower, match.end())]
        if any(_may_precede(family, sentence[: match.start()]) for family in (match[1], *objects)):
            return True
    return False


def settled_antecedents(
    parse: Parse, pronoun: Mention, earlier: list[Mention], abstract: bool = False
) -> list[Mention]:
    """The earlier mentions of the one entity that grammar lets a pronoun refer to; none if there are more.

    "It" may also be a whole clause, so its noun must be a concrete one unless `abstract` ones are allowed.
    """
    if pronoun.family == "it" and looks_expletive(parse, pronoun.head):
        return []
    fitting = [mention for mention in earlier if may_corefer(parse, pronoun, mention)]
    if '"' in parse.words[fitting[0].head if fitting else 0 : pronoun.head]:
        return []
    if pronoun.family not in THIRD_PERSON:
        return [mention for mention in fitting if mention.case == "plain"]
    plain = [mention for mention in fitting if mention.case in ("", "plain")]
    if len(plain) != 1 or any(_is_doubtful(parse, pronoun, m) for m in earlier if m not in fitting):
        return []
    (only,) = plain
    if only.quantified or not parse.tags[only.head].startswith(("NN", "PRP")):
        return []
    # "His friend left because he ...": the owner is a second entity that agrees.
    if not only.family and any(m.head < only.end for m in fitting if m is not only):
        return []
    if pronoun.family == "it" and not only.family:
        concrete = abstract or look_up(parse.lemmas[only.head], "n").category in _CONCRETE
        return plain if concrete and only.role.relation in ("nsubj", "nsubjpass", "dobj") else []
    if pronoun.family == "they" and not only.family:
        # Any name may be a firm or a team, and things after a preposition are seldom meant.
        named = any(
            mention.form == "name" and mention.being != "person" for mention in earlier if mention is not only
        )
        if named or (
            only.role.relation == "pobj" and (only.being != "person" or only.role.preposition == "as")
        ):
            return []
    if only.family == "it" and looks_expletive(parse, only.head):
        return []
    named = only.form == "name" and only.being == "person"
    return plain if agreement(pronoun.family, only) >= (POSSIBLE if named else MATCHES) else []


def _is_doubtful(parse: Parse, pronoun: Mention, mention: Mention) -> bool:
    """Whether a mention that does not fit still casts doubt, as a name's gender is only a guess."""
    guessed = mention.form == "name" and agreement(pronoun.family, mention) == UNLIKELY
    return guessed and mention.being == "person" and binding_allows(parse, pronoun, mention)


def actor_of(parse: Parse, mention: Mention) -> Actor:
    """A mention as a frame records it."""
    head = mention.family or parse.lemmas[mention.head]
    return Actor(head, mention.form, mention.being, parse.starts[mention.first], parse.ends[mention.end - 1])


def own_role(parse: Parse, pronoun: Mention) -> Role:
    """A pronoun's role in its clause: in "he wanted to win" it is the subject of "win"."""
    found = roles(parse, pronoun.head)
    return [role for role in found if role == pronoun.role or role.relation == "xsubj"][-1]


def _is_informative(event: Event) -> bool:
    return (
        event.lemma not in ("be", "do", "have") and look_up(event.lemma.partition("_")[0], event.pos).common
    )


def joined(parse: Parse, role: Role, opener: Mention, link: Junction) -> bool:
    """Whether the parse joins the two clauses directly, and the connective has the sense that we give it."""
    first, second = verb_of(parse, role.predicate), parse.heads[opener.head]
    if not parse.tags[first].startswith("V") or (
        parse.tags[first] == "VBD" and subject_of(parse, first) is None
    ):
        return False
    above = [first]
    while parse.deps[above[-1]] in ("xcomp", "acomp", "pcomp", "prep") or (
        parse.deps[above[-1]] in ("conj", "ccomp") and parse.child(above[-1], "nsubj", "nsubjpass") is None
    ):
        above.append(parse.heads[above[-1]])
    word, before = parse.lower[link.token], parse.lower[link.token - 1]
    perfect = any(
        parse.lemmas[c] == "have" and parse.deps[c] == "aux" for v in above for c in parse.children[v]
    )
    whether = parse.deps[second] == "ccomp" or parse.lemmas[first] in ("ask", "wonder", "know", "see", "sure")
    if (word == "since" and (perfect or before == "ever")) or (word == "if" and whether) or before == "as":
        return False
    # In "..., but when I left, ..." the clause belongs to what follows.
    if not link.fronted and word in SUBORDINATING and before in ("and", "but", "that"):
        return False
    if parse.deps[second] == parse.deps[above[-1]] == "ROOT":
        return link.relation in ("result", "contrast", "sequence")
    if link.fronted or (
        link.relation in ("result", "contrast", "sequence") and parse.heads[above[-1]] == second
    ):
        return parse.heads[above[-1]] == second and parse.deps[second] != "parataxis"
    if link.relation in ("contrast", "sequence") and parse.deps[above[-1]] == "ccomp":
        above.append(parse.heads[above[-1]])
    beside = [c for v in above for c in parse.children[v] if parse.deps[c] in ("xcomp", "conj", "acomp")]
    return parse.heads[second] in (*above, *beside) and parse.deps[second] in ("advcl", "conj", "ccomp")


def _frames_of_clause(
    parse: Parse, opener: Mention, link: Junction, mentions: list[Mention]
) -> Iterator[Frame]:
    border = opener.head if link.fronted else link.token
    earlier = [mention for mention in mentions if mention.head < border]
    their_roles = {id(mention): roles(parse, mention.head) for mention in earlier}
    last_subject = max((m.head for m in earlier if m.role.relation in ("nsubj", "nsubjpass")), default=0)
    actors = [m for m in earlier if m.head >= last_subject and m.role.category]
    predicates = {role.predicate for role in roles(parse, opener.head)}
    for pronoun in mentions:
        if pronoun.case != "plain" or pronoun.head < opener.head or pronoun.role.predicate not in predicates:
            continue
        if pronoun is not opener and (pronoun.family == "it" or pronoun.family == opener.family):
            continue
        settled = [m for m in settled_antecedents(parse, pronoun, earlier) if m in actors]
        if not settled or not pronoun.role.category:
            continue
        antecedent, others = settled[0], [m for m in actors if m not in settled]
        role = shared_role(
            their_roles[id(antecedent)], [r for m in others for r in their_roles[id(m)]], border
        )
        first, second = event_of(parse, role), event_of(parse, own_role(parse, pronoun))
        if role.predicate >= border or not joined(parse, role, opener, link):
            continue
        if not (_is_informative(first) and _is_informative(second)):
            continue
        if pronoun.family == "it" and "n" in (first.pos, second.pos):
            continue
        rivals = [
            (other, theirs)
            for other in others
            for theirs in their_roles[id(other)]
            if theirs.predicate == role.predicate and theirs.category != role.category
        ]
        rival = min(rivals, key=lambda pair: pair[0].being != antecedent.being, default=None)
        yield Frame(
            link.relation,
            link.fronted,
            first,
            second,
            actor_of(parse, antecedent),
            actor_of(parse, pronoun),
            actor_of(parse, rival[0]) if rival else None,
            event_of(parse, rival[1]) if rival else None,
        )


def frames_in(parse: Parse, mentions: list[Mention] | None = None) -> Iterator[Frame]:
    """The frames of one corpus sentence."""
    mentions = mentions_in(parse) if mentions is None else mentions
    for opener in mentions[1:]:
        if opener.case != "plain" or opener.role.relation not in ("nsubj", "nsubjpass"):
            continue
        comma = parse.words[opener.head - 1] == ","
        link = link_between(parse, max(opener.head - 2 - comma, 0), opener.head)
        if comma and (link is None or link.fronted):
            link = link_between(parse, mentions[0].head, opener.head)
            link = link if link and link.fronted else None
        if link and (comma or not link.fronted):
            yield from _frames_of_clause(parse, opener, link, mentions)
