"""The one way to find precedents: search, parse, align and score."""

from collections.abc import Iterator
from typing import NamedTuple

from indexing import Index
from indexing.index import Hit
from resolver.examples.alignment import Analogy, analogies
from resolver.examples.constructions import Construction
from resolver.examples.copies import is_near_copy
from resolver.examples.likeness import CLOSE, distance, wordnet_score
from resolver.examples.snippets import promising_hits
from resolver.results import Evidence, Mark
from resolver.syntax.parser import parse_sentences
from resolver.text.normalise import normalise

SNIPPETS = 24


class Precedent(NamedTuple):
    """An aligned sentence, the number of the candidate that it supports, and how much differs in it."""

    evidence: Evidence
    candidate: int
    distance: float


class Found(NamedTuple):
    """The precedents, closest first; how many hits were read; and how many near copies were passed over."""

    precedents: list[Precedent]
    hits: int
    near_copies: int

    @property
    def close(self) -> list[Precedent]:
        """Those that are worth showing beside an answer that they did not decide."""
        return [precedent for precedent in self.precedents if precedent.distance <= CLOSE]


def _marks(source: Construction, analogy: Analogy, text: str) -> Iterator[Mark]:
    case, snippet, first, second = source.case, analogy.snippet, analogy.first, analogy.second
    actors = first.clause.actors | {first.place: first.actor}
    marked = [(second.actor.first, second.actor.head, "pronoun", case.question.pronoun)]
    for ours, theirs in ((source.first, first.clause), (source.second, second.clause)):
        marked.append((theirs.word, theirs.word, "predicate", case.parse.span(ours.word, ours.word + 1).text))
    for place, span in zip(source.places, case.question.candidates, strict=True):
        if place in actors:
            marked.append((actors[place].first, actors[place].head, "actor", span.text))
    mapped = normalise(text)
    for start, last, role, stands_for in sorted(marked):
        yield Mark(*mapped.source(snippet.starts[start], snippet.ends[last]), role, stands_for)


def _precedent(source: Construction, analogy: Analogy, hit: Hit) -> Precedent:
    case, words = source.case, analogy.snippet.words
    example = f"{words[analogy.second.actor.head]}:{words[analogy.first.actor.head]}"
    candidate = case.parse.words[source.first.actors[analogy.first.place].head]
    evidence = Evidence(
        hit.text,
        hit.url,
        case.question.candidates[analogy.candidate],
        round(wordnet_score(source, analogy), 2),
        f"analogy {example}::{case.question.pronoun}:{candidate}",
        tuple(_marks(source, analogy, hit.text)),
    )
    return Precedent(evidence, analogy.candidate, distance(source, analogy))


def find_precedents(source: Construction, index: Index) -> Found:
    """The closest analogy of each of the best hits that has one."""
    hits: list[Hit] = []
    copies = 0
    for hit in promising_hits(source, index):
        if is_near_copy(hit.text, source.case.exclude):
            copies += 1
            continue
        hits.append(hit)
        if len(hits) == SNIPPETS:
            break
    precedents = []
    for hit, snippet in zip(hits, parse_sentences(hit.text for hit in hits), strict=True):
        if aligned := list(analogies(source, snippet)):
            precedents.append(_precedent(source, min(aligned, key=lambda one: distance(source, one)), hit))
    precedents.sort(key=lambda precedent: (precedent.distance, len(precedent.evidence.text)))
    return Found(precedents, len(hits), copies)
