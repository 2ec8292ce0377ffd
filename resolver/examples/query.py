"""The paper's search query (section 3.2)."""

from collections.abc import Iterator
from typing import NamedTuple

from indexing.errors import InputError
from indexing.words import split_words
from resolver.examples.events import DIRECTIONS, LIGHT_VERBS, link_between, shared_role
from resolver.syntax.cases import Case, case_among
from resolver.syntax.constraints import binding_allows
from resolver.syntax.mentions import mentions_in
from resolver.syntax.parse import Parse
from resolver.syntax.roles import Role, roles, verb_of
from resolver.syntax.words import THIRD_PERSON


class Actors(NamedTuple):
    """The role of the pronoun and of each candidate, with the rightmost head where there are several."""

    pronoun: Role
    candidates: list[Role | None]


def actors_of(case: Case) -> Actors:
    """The roles in a case."""
    parse, pronoun = case.parse, case.pronoun.head
    found = [roles(parse, mention.head) if mention else [] for mention in case.candidates]
    chosen = [
        shared_role(own, [r for other in found if other is not own for r in other], pronoun) if own else None
        for own in found
    ]
    return Actors(roles(parse, pronoun)[-1], chosen)


def _kept_with(parse: Parse, head: int) -> Iterator[int]:
    """A head with its "be", negation and particle, and its rightmost dependent if it is a light verb."""
    yield head
    verb = verb_of(parse, head)
    yield verb
    for child in parse.children[verb]:
        dep = parse.deps[child]
        auxiliary = dep in ("aux", "auxpass") and parse.lemmas[child] == "be"
        particle = dep == "prt" or (child == verb + 1 and parse.lower[child] in DIRECTIONS)
        if auxiliary or particle or dep in ("neg", "agent"):
            yield child
    if head == verb and parse.lemmas[verb] in LIGHT_VERBS:
        labels = ("dobj", "prep", "xcomp", "ccomp", "acomp", "oprd", "advmod", "dative", "npadvmod")
        for last in [child for child in parse.children[verb] if child > verb and parse.deps[child] in labels][
            -1:
        ]:
            yield parse.child(last, "pobj", "pcomp") or last


def query_for(case: Case) -> str:
    """The words that the paper keeps, with `*` for the rest."""
    parse, actors = case.parse, actors_of(case)
    heads = {role.predicate for role in (actors.pronoun, *actors.candidates) if role}
    kept = {token: parse.lower[token] for head in heads for token in _kept_with(parse, head)}
    earlier = [m.head for m in case.candidates if m and m.head < case.pronoun.head]
    if earlier and (link := link_between(parse, max(earlier), case.pronoun.head)):
        kept[link.token] = "because" if parse.lower[link.token] == "since" else parse.lower[link.token]
    kept.pop(case.pronoun.head, None)
    words = []
    previous = -1
    for token, word in sorted(kept.items()):
        if token > previous + 1:
            words.append("*")
        words += split_words(parse.lemmas[token] if "'" in word and parse.deps[token] == "neg" else word)
        previous = token
    return " ".join(words + ["*"] * (previous + 1 < len(parse)))


def query_of(parse: Parse) -> str:
    """The query for the first pronoun that has two candidates of one predicate, or else for the likeliest
    one.
    """
    mentions = mentions_in(parse)
    cases = []
    for place, pronoun in enumerate(mentions):
        actors = [m for m in mentions[max(place - 20, 0) : place] if m.role.category]
        if pronoun.family in THIRD_PERSON and pronoun.case == "plain" and actors:
            first_clause = [m for m in actors if binding_allows(parse, pronoun, m)] or actors
            cases.append(narrowed(case_among(parse, pronoun, first_clause, first_clause)))
    if not cases:
        raise InputError(
            "the text has no third-person pronoun with an earlier noun phrase, so there is no query"
        )
    case = max(cases, key=lambda case: (len(case.candidates) > 1, case.pronoun.role.category == "subject"))
    return query_for(case)


def sharing_a_head(case: Case) -> list[int]:
    """The numbers of the largest group of candidates with one head; the latest such group if there are
    several.
    """
    groups: dict[int, list[int]] = {}
    for number, role in enumerate(actors_of(case).candidates):
        if role and role.category:
            groups.setdefault(role.predicate, []).append(number)
    return max(groups.items(), key=lambda group: (len(group[1]), group[0]), default=(0, [0]))[1]


def narrowed(case: Case) -> Case:
    """A case with only the candidates that share a head."""
    kept = [mention for number in sharing_a_head(case) if (mention := case.candidates[number])]
    return case_among(case.parse, case.pronoun, kept, kept)
