"""The construction that can have a precedent: two joined clauses, with the candidates in the first."""

from typing import NamedTuple

from resolver.examples.clauses import OBJECT, Clause, place_of, read_clause
from resolver.examples.events import LIGHT_VERBS, Junction, link_between, meaning_of
from resolver.examples.frames import MAX_WORDS, joined, own_role
from resolver.examples.query import actors_of, sharing_a_head
from resolver.syntax.cases import Case, case_among
from resolver.syntax.connectives import SUBORDINATING
from resolver.syntax.constraints import may_corefer
from resolver.syntax.mentions import Mention, describe, extent, is_head
from resolver.syntax.parse import Parse
from resolver.syntax.roles import Role
from resolver.syntax.words import THIRD_PERSON

_MENTIONS_BACK = 8
_FINITE = frozenset({"VBD", "VBZ", "VBP", "MD"})
# After these the clause belongs to what follows ("but when I left, ..."), or is not given as the reason.
_DIVERTING = frozenset("and but or not n't is was 's ever as that".split())


class Wording(NamedTuple):
    """A way to join two clauses. If it is `swapped`, the clause like the pronoun's comes first."""

    relations: tuple[str, ...]
    fronted: bool = False
    swapped: bool = False

    def fits(self, link: Junction, swapped: bool = False) -> bool:
        """Whether a link is worded in this way."""
        return link.relation in self.relations and (link.fronted, swapped) == (self.fronted, self.swapped)


_GROUNDS = ("cause", "time", "after")
# "I blamed him because he lied", "He lied, so I blamed him", "When he lied, I blamed him".
_REASON = (
    Wording(_GROUNDS),
    Wording(("result", "sequence"), swapped=True),
    Wording(_GROUNDS, fronted=True, swapped=True),
)
_OUTCOME = (
    Wording(("result", "sequence")),
    Wording(_GROUNDS, fronted=True),
    Wording(("cause", "after"), swapped=True),
)
_CONTRAST = (Wording(("contrast", "concession")), Wording(("concession",), fronted=True))


def wordings_of(link: Junction) -> tuple[Wording, ...]:
    """The ways to state a link's relation, its own first."""
    for wordings in (_REASON, _OUTCOME, _CONTRAST):
        for own in wordings:
            if own.fits(link):
                return (own, *(other for other in wordings if other != own))
    return (Wording((link.relation,), link.fronted),)


class Construction(NamedTuple):
    """`places` has each candidate's place in the `first` clause, and `place` the pronoun's in `second`."""

    case: Case
    first: Clause
    second: Clause
    link: Junction
    places: list[str]
    place: str


def link_of(parse: Parse, first: Clause, second: Clause) -> Junction | None:
    """The connective that joins two clauses of a sentence, if no other clause stands between them.

    This goes by word order, because the parser often hangs the second clause on the wrong verb.
    """
    opener = min(actor.first for actor in second.actors.values())
    end = max(first.word, first.verb)
    link = link_between(parse, end, opener) if end < opener else None
    if link is None or (link.fronted and parse.words[opener - 1] != ","):
        return None
    word = parse.lower[link.token]
    if any(parse.tags[token] in _FINITE for token in range(end + 1, opener)):
        return None
    if not link.fronted and word in SUBORDINATING and parse.lower[link.token - 1] in _DIVERTING:
        return None
    perfect = any(parse.lemmas[c] == "have" and parse.deps[c] == "aux" for c in parse.children[first.verb])
    return None if word == "since" and perfect else link


def _mentions_near(case: Case) -> list[Mention]:
    """The case's own mentions, then the others of the pronoun's sentence."""
    parse = case.parse
    heads = (token for token in parse.sentence(case.pronoun.head) if is_head(parse, token))
    own = [mention for mention in (case.pronoun, *case.candidates) if mention]
    return [*own, *(describe(parse, *extent(parse, head), head) for head in heads)]


def _role_of(parse: Parse, role: Role | None) -> Role | None:
    """A candidate's role, mended where the parser hung it on a word beside the verb."""
    if role is None:
        return None
    verb, dep = parse.heads[role.predicate], parse.deps[role.predicate]
    # "gave Kim flowers", and "sells better than Acme".
    if role.relation == "compound" and dep == "dobj":
        return Role(verb, "iobj")
    if role.relation == "pobj" and dep == "advmod":
        return role._replace(predicate=verb)
    return role if role.category else None


def _link(case: Case, role: Role, first: Clause, second: Clause) -> Junction | None:
    """The connective between the source's clauses. Unlike a snippet's, it may rest on the parse alone."""
    parse, pronoun = case.parse, case.pronoun
    if link := link_of(parse, first, second):
        return link
    link = link_between(parse, max(first.word, first.verb), pronoun.head)
    if link and joined(parse, role, pronoun, link):
        return link
    clause = parse.heads[pronoun.head]
    reported = parse.deps[clause] == "ccomp" and parse.heads[clause] == first.verb
    return Junction(pronoun.head - 1, "content", False) if reported and link is None else None


def construction_of(case: Case) -> Construction | None:
    """The case's construction, unless it has none or its predicates say too little to be compared."""
    parse, pronoun = case.parse, case.pronoun
    if len(parse.sentence(pronoun.head)) > MAX_WORDS or not pronoun.role.category:
        return None
    roles = [mended for role in actors_of(case).candidates if (mended := _role_of(parse, role))]
    places = [place_of(parse, role) for role in roles]
    if len(set(places)) < len(case.candidates) or len({meaning_of(parse, r.predicate) for r in roles}) != 1:
        return None
    role, mentions = own_role(parse, pronoun), _mentions_near(case)
    first, second = read_clause(parse, roles[0], mentions), read_clause(parse, role, mentions)
    first.actors.update(zip(places, filter(None, case.candidates), strict=True))
    if not second.actors or not 0 < pronoun.head - first.verb < MAX_WORDS:
        return None
    theme = second.actors.get(OBJECT)
    if first.lemma in LIGHT_VERBS or (second.is_vague and (theme is None or theme.is_pronoun)):
        return None
    link = _link(case, roles[0], first, second)
    return link and Construction(case, first, second, link, places, place_of(parse, role))


def rivals_of(parse: Parse, mentions: list[Mention], number: int) -> list[int]:
    """The numbers of the actors of one earlier clause that a pronoun may be, if there are two or more."""
    pronoun = mentions[number]
    if pronoun.family not in THIRD_PERSON or pronoun.case != "plain" or not pronoun.role.category:
        return []
    sentence = parse.sentence(pronoun.head)
    fitting = [
        other
        for other in range(max(number - _MENTIONS_BACK, 0), number)
        if mentions[other].head in sentence
        and mentions[other].role.category
        and may_corefer(parse, pronoun, mentions[other])
    ]
    if len(fitting) < 2:
        return []
    actors = [mentions[other] for other in fitting]
    case = case_among(parse, pronoun, actors, actors)
    roles = actors_of(case).candidates
    # A coordination comes before its parts, and stands for them.
    places = {place_of(parse, role): fitting[n] for n in sharing_a_head(case)[::-1] if (role := roles[n])}
    return sorted(places.values()) if len(places) > 1 else []
