"""The one way to find precedents: search, align, score."""

from typing import NamedTuple

from indexing.index import Hit
from indexing.patterns import PatternTooBroad
from resolver.examples.alignment import analogies
from resolver.examples.copies import is_near_copy
from resolver.examples.corpus import Corpus
from resolver.examples.query import Query, actors_of
from resolver.results import Evidence
from resolver.syntax.cases import Case
from resolver.syntax.parser import parse_sentences

SNIPPETS = 16


class Found(NamedTuple):
    """The precedents of a case, and the number of near copies passed over."""

    evidence: list[Evidence]
    near_copies: int


def find_precedents(case: Case, corpus: Corpus) -> Found:
    """The aligned sentences among the top hits."""
    actors = actors_of(case)
    query = Query(case, actors)
    if not actors.in_scope or not str(query).strip("* "):
        return Found([], 0)
    hits: dict[int, Hit] = {}
    copies: set[int] = set()
    for pattern in query.patterns():
        try:
            found = corpus.index.search(pattern, SNIPPETS) if len(hits) < SNIPPETS else []
        except PatternTooBroad:
            break
        copies |= {hit.id for hit in found if is_near_copy(hit.text, case.exclude)}
        hits |= {hit.id: hit for hit in found if hit.id not in copies}
    evidence = [
        Evidence(hit.text, hit.url, case.question.candidates[number], round(score, 2), f"analogy {wording}")
        for hit, snippet in zip(hits.values(), parse_sentences(h.text for h in hits.values()), strict=True)
        for number, wording, score in analogies(case, actors, snippet)
    ]
    return Found(evidence, len(copies))
