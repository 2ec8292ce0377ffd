"""A tokenised document with its coreference chains, and the way between its tokens and offsets."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby, pairwise

from resolver.results import Resolution, Span

type Tokens = tuple[int, int]
"""The first token and the one after the last, counted through the document."""
type Clusters = tuple[tuple[Tokens, ...], ...]
type Speaker = tuple[int, int, str]
"""Offsets in the text, and the name of who says that stretch."""

_STRAY_SINGLETONS = 0.05
_WORD = re.compile(r"\S+")


@dataclass(frozen=True, eq=False)
class Document:
    """Words, the white space after each (`gaps`), and the chains in order of first mention.

    `heads` holds each word's syntactic head (itself for a root) and `expletives` the words labelled as
    expletive; each is None if the file does not say. `marks_singletons` says whether the file annotates
    entities that are mentioned once. `comments` holds each sentence's `# key = value` lines and `labels`
    each mention's fields. `lines` is the document as it was read, in `format`. `indent` is the white space
    before the first word, and `kinds` holds the `kind` of each pronoun that a JSON record labels.
    `members` holds the parts of each split antecedent, by its pronoun, and `abstained` the pronouns
    that a record leaves undecided.
    """

    name: str
    words: tuple[str, ...]
    gaps: tuple[str, ...]
    sentence_starts: tuple[int, ...]
    clusters: Clusters = ()
    part: int = 0
    genre: str = ""
    heads: tuple[int, ...] | None = None
    expletives: frozenset[int] | None = None
    marks_singletons: bool = True
    comments: tuple[Mapping[str, str], ...] = ()
    labels: Mapping[Tokens, Mapping[str, str]] = field(default_factory=dict)
    format: str = ""
    lines: tuple[str, ...] = ()
    indent: str = ""
    speakers: tuple[Speaker, ...] = ()
    kinds: Mapping[Tokens, str] = field(default_factory=dict)
    abstained: frozenset[Tokens] = frozenset()
    members: Mapping[Tokens, tuple[Tokens, ...]] = field(default_factory=dict)

    @property
    def title(self) -> str:
        """The name, with the part if it is not the first."""
        return f"{self.name}; part {self.part}" if self.part else self.name

    @cached_property
    def text(self) -> str:
        """The running text, with a blank line between paragraphs."""
        return self.indent + "".join(word + gap for word, gap in zip(self.words, self.gaps, strict=True))

    @cached_property
    def offsets(self) -> WordOffsets:
        """Where the words stand in `text`."""
        return WordOffsets(self.words, self.text)

    @property
    def spaces(self) -> list[bool]:
        """Whether white space follows each word."""
        return [bool(gap) for gap in self.gaps]

    @property
    def sentences(self) -> list[tuple[int, int]]:
        """Each sentence's first token and the one after its last."""
        return list(zip(self.sentence_starts, [*self.sentence_starts[1:], len(self.words)], strict=False))

    @property
    def mentions(self) -> list[Tokens]:
        """All mentions, in text order."""
        return sorted(mention for cluster in self.clusters for mention in cluster)


class WordOffsets:
    """The places of words in a text that holds them in order, with any white space between them."""

    def __init__(self, words: Sequence[str], text: str) -> None:
        self.starts: list[int] = []
        self.ends: list[int] = []
        for word in words:
            self.starts.append(text.index(word, self.ends[-1] if self.ends else 0))
            self.ends.append(self.starts[-1] + len(word))

    def characters(self, mention: Tokens) -> tuple[int, int]:
        """The offsets of a run of tokens."""
        return self.starts[mention[0]], self.ends[mention[1] - 1]

    def tokens(self, span: Span) -> Tokens | None:
        """The tokens that a span touches, if any."""
        if span.start is None or span.end is None:
            return None
        first, end = bisect_right(self.ends, span.start), bisect_left(self.starts, span.end)
        return (first, end) if first < end else None

    def clusters(self, resolution: Resolution, singletons: bool = True) -> Clusters:
        """A resolution's chains as tokens."""
        chains = [*resolution.clusters, *((span,) for span in resolution.singletons)]
        found = distinct([mention for span in chain if (mention := self.tokens(span))] for chain in chains)
        return found if singletons else without_singletons(found)


def cut_text(name: str, text: str, cuts: Iterable[int], openings: Iterable[int]) -> Document:
    """A text cut into words at white space and `cuts`, and into sentences at blank lines and `openings`."""
    edges = sorted({0, len(text), *cuts})
    places = [match.span() for start, end in pairwise(edges) for match in _WORD.finditer(text, start, end)]
    starts, ends = [start for start, _ in places], [end for _, end in places]
    gaps = tuple(text[end:start] for end, start in zip(ends, [*starts[1:], len(text)], strict=False))
    sentences = {0, *(bisect_right(ends, offset) for offset in openings)}
    sentences |= {token for token, gap in enumerate(gaps, 1) if has_blank_line(gap)}
    return Document(
        name,
        tuple(text[start:end] for start, end in places),
        gaps,
        tuple(sorted(sentences - {len(places)})),
        indent=text[: starts[0]] if starts else text,
    )


def has_blank_line(gap: str) -> bool:
    """Whether white space ends a paragraph."""
    return len(f"{gap}.".splitlines()) > 2


def with_speakers(document: Document, names: Sequence[str]) -> Document:
    """The document with a span for each run of words that have one speaker. `names` has an item a word."""
    speakers, first = [], 0
    for name, run in groupby(names):
        end = first + len(list(run))
        if name:
            speakers.append((*document.offsets.characters((first, end)), name))
        first = end
    return replace(document, speakers=tuple(speakers))


def as_one_file(documents: Sequence[Document]) -> list[Document]:
    """Name the unnamed. A file with hardly any singletons is taken to omit them by design."""
    sizes = [len(cluster) for document in documents for cluster in document.clusters]
    marks_singletons = sizes.count(1) > _STRAY_SINGLETONS * len(sizes)
    return [
        replace(document, name=document.name or f"document-{number}", marks_singletons=marks_singletons)
        for number, document in enumerate(documents, 1)
    ]


def distinct(clusters: Iterable[Iterable[Tokens]]) -> Clusters:
    """The chains with each span once, in the first chain that has it, as the reference scorer counts it."""
    seen: set[Tokens] = set()
    kept = []
    for cluster in clusters:
        if fresh := set(cluster) - seen:
            seen |= fresh
            kept.append(tuple(sorted(fresh)))
    return tuple(sorted(kept))


def without_singletons(clusters: Clusters) -> Clusters:
    """The chains of two mentions or more."""
    return tuple(cluster for cluster in clusters if len(cluster) > 1)


def best_match(span: tuple[int, int], others: Iterable[tuple[int, int]]) -> tuple[int, int] | None:
    """The other span whose overlap with `span` is the largest share of their union, if any overlaps it."""
    overlaps = [
        (common / (max(span[1], end) - min(span[0], start)), (start, end))
        for start, end in others
        if (common := min(span[1], end) - max(span[0], start)) > 0
    ]
    return max(overlaps)[1] if overlaps else None
