"""Search the index for sentences with a construction's predicates and connective, and pick those to parse."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from indexing import Index
from indexing.index import Hit
from indexing.patterns import PatternLike, PatternTooBroad
from indexing.words import split_words
from resolver.examples.clauses import ANIMATE, OBJECT, RECIPIENT, SUBJECT, Clause, close_synonyms, kinds_of
from resolver.examples.constructions import Construction, Wording, wordings_of
from resolver.examples.events import NEGATIONS, PEOPLE
from resolver.examples.frames import MAX_WORDS, may_hold_frame
from resolver.examples.query import query_for
from resolver.syntax.connectives import CONNECTIVES
from resolver.syntax.lexicon import inflections

HITS = 48
# The most words from one predicate to the other.
REACH = 18
_NOMINATIVE = frozenset({"i", "we", "he", "she", "they"})
_SUBJECTS = _NOMINATIVE | {"you", "it"}
_ARTICLES = frozenset({"a", "an", "the", "my", "your", "his", "our", "their"})


def _sequel(clause: Clause, places: Sequence[str]) -> tuple[frozenset[str], ...]:
    """What follows the predicate in the closest sentences: a person, or a candidate's preposition."""
    place = RECIPIENT if RECIPIENT in places else OBJECT
    if place in places:
        return (PEOPLE,) if kinds_of(clause.actors[place]) == ANIMATE else ()
    prepositions = [word for word in places if word != SUBJECT and split_words(word) == [word]]
    return () if OBJECT in clause.actors else tuple(frozenset([word]) for word in prepositions[:1])


def _theme(source: Construction) -> frozenset[str]:
    """The words that may be the second verb's object in the closest sentences."""
    theme = source.second.actors.get(OBJECT)
    if theme is None or theme.family == "it" or source.place == OBJECT or source.second.pos != "v":
        return frozenset()
    if theme.is_pronoun:
        return PEOPLE
    forms = inflections(source.case.parse.lemmas[theme.head].lower(), "n")
    return frozenset(form for form in forms if split_words(form) == [form])


class _Predicate(NamedTuple):
    """A clause's predicate, and every form of it and of its synonyms."""

    clause: Clause
    forms: frozenset[str]
    sequel: tuple[frozenset[str], ...]

    @classmethod
    def of(cls, clause: Clause, places: Sequence[str] = ()) -> _Predicate:
        lemmas = (clause.lemma, *close_synonyms(clause.lemma, clause.pos))
        forms = (form for lemma in lemmas for form in inflections(lemma, clause.pos))
        words = frozenset(words[0] for words in map(split_words, forms) if len(words) == 1)
        return cls(clause, words, _sequel(clause, places))

    def has_sequel(self, words: Sequence[str]) -> bool:
        return any(
            word in self.forms and after in slot for word, after in pairwise(words) for slot in self.sequel
        )

    def places(self, words: Sequence[str]) -> Iterator[int]:
        """Where it may stand: not as a noun if it is a verb, and with its negation and particle."""
        clause = self.clause
        for place in (place for place, word in enumerate(words) if word in self.forms):
            before, after = words[max(place - 5, 0) : place], words[place + 1 : place + 6]
            if clause.pos == "v" and _ARTICLES.intersection(before[-1:]):
                continue
            negated = not NEGATIONS.isdisjoint(before if clause.negated else before[-1:])
            if negated == clause.negated and (not clause.particle or clause.particle in after):
                yield place


class _Shape(NamedTuple):
    """The words to look for, in one wording's order."""

    earlier: _Predicate
    connectives: frozenset[str]
    later: _Predicate
    fronted: bool

    @classmethod
    def of(cls, first: _Predicate, second: _Predicate, wording: Wording) -> _Shape:
        words = (w for w, relation in CONNECTIVES.items() if relation in wording.relations and " " not in w)
        earlier, later = (second, first) if wording.swapped else (first, second)
        return cls(earlier, frozenset(words), later, wording.fronted)

    def patterns(self, narrow: bool) -> list[PatternLike]:
        """The search patterns, with and without a wildcard where the words may be adjacent."""
        earlier, later = ([p.forms, *(p.sequel if narrow else ())] for p in (self.earlier, self.later))
        if self.fronted:
            return [[self.connectives, "*", *earlier, "*", *later]]
        return [[*earlier, *gap, self.connectives, "*", *later] for gap in (["*"], [])]

    def with_theme(self, theme: frozenset[str], swapped: bool) -> PatternLike:
        """The pattern with the second verb's object: a person at once, or a noun after its article."""
        slots = [theme] if theme == PEOPLE else ["*", theme]
        earlier = [self.earlier.forms, *(slots if swapped else ())]
        later = [self.later.forms, *(() if swapped else slots)]
        if self.fronted:
            return [self.connectives, "*", *earlier, "*", *later]
        return [*earlier, "*", self.connectives, "*", *later]

    def spans(self, words: Sequence[str]) -> Iterator[int]:
        """How far apart the predicates are, wherever they may head two neighbouring clauses."""
        for start in self.earlier.places(words):
            for end in self.later.places(words):
                if start < end < start + REACH and self._joins(words, words[start + 1 : end]):
                    yield end - start

    def _joins(self, words: Sequence[str], between: Sequence[str]) -> bool:
        if sum(word in _NOMINATIVE for word in between) > 1 or _SUBJECTS.isdisjoint(between):
            return False
        if self.fronted:
            return not self.connectives.isdisjoint(words[:2])
        joint = next((place for place, word in enumerate(between) if word in self.connectives), None)
        return (
            joint is not None
            and _NOMINATIVE.isdisjoint(between[:joint])
            and not _SUBJECTS.isdisjoint(between[joint : joint + 3])
        )


def _search(index: Index, pattern: PatternLike) -> list[Hit]:
    try:
        return index.search(pattern, HITS)
    except PatternTooBroad:
        return []


def promising_hits(source: Construction, index: Index) -> list[Hit]:
    """The hits that may align. Those with the source's own words, close together, come first.

    The paper's query is widened to every form of the predicates and every wording of the relation. It is
    run as it stands only where the wider ones have more hits than are read.
    """
    first, second = _Predicate.of(source.first, source.places), _Predicate.of(source.second)
    if not first.forms or not second.forms:
        return []
    wordings, theme = wordings_of(source.link), _theme(source)
    shapes = [_Shape.of(first, second, wording) for wording in wordings]
    results = []
    for shape, wording in zip(shapes, wordings, strict=True):
        found = [_search(index, pattern) for pattern in shape.patterns(narrow=False)]
        if len(found[0]) == HITS and first.sequel:
            found += [_search(index, pattern) for pattern in shape.patterns(narrow=True)]
        if len(found[0]) == HITS and theme:
            found.append(_search(index, shape.with_theme(theme, wording.swapped)))
        results += found
    if len(results[0]) == HITS:
        results.append(_search(index, query_for(source.case)))
    own = [inflections(clause.lemma, clause.pos) for clause in (source.first, source.second)]
    own += [set(theme)] if theme else []
    ranked = []
    for hit in {hit.id: hit for hits in results for hit in hits}.values():
        words = split_words(hit.text)
        spans = [span for shape in shapes for span in shape.spans(words)]
        if spans and len(words) < MAX_WORDS:
            lacking = sum(forms.isdisjoint(words) for forms in own) + (not first.has_sequel(words))
            ranked.append((not may_hold_frame(hit.text), lacking, min(spans) + len(words) / 4, hit.id, hit))
    return [hit for *_, hit in sorted(ranked)]
