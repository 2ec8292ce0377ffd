"""A dependency parse as plain lists, which are much quicker to walk than spaCy's tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter, gt, itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from resolver.results import Span
from resolver.text.mapped import Offsets
from resolver.text.normalise import STRAIGHT_QUOTES

if TYPE_CHECKING:
    from spacy.tokens import Doc

_COLUMNS: list[int | str] = ["ORTH", "LEMMA", "TAG", "DEP", "ENT_TYPE", "HEAD", "IDX", "LENGTH", "IS_SPACE"]


class Turn(NamedTuple):
    """The tokens `first` up to `end` of one speaker. `label` is the head token of "Name:", or -1."""

    first: int
    end: int
    speaker: str
    label: int = -1


@dataclass
class Parse:
    """One list a property, one item a token. `starts` and `ends` are offsets into `text` as it was given.

    `spaced` says that white space precedes a token in the normalised text. `blocks` has the first token of
    each paragraph, heading, list item, cell or turn. `markup` has the spans of `text` that are not prose, and
    `objects` the tokens that stand for code or an address. `abbreviations` look like pronouns and are not.
    `either_gender` maps each token of "his or her" to the whole phrase, and `possessive_her` says whether
    each "her" is a possessive. A corpus sentence has none of these.
    """

    text: str
    words: list[str] = field(default_factory=list)
    lower: list[str] = field(default_factory=list)
    lemmas: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    deps: list[str] = field(default_factory=list)
    entity_types: list[str] = field(default_factory=list)
    heads: list[int] = field(default_factory=list)
    children: list[list[int]] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    sentence_of: list[int] = field(default_factory=list)
    sentences: list[range] = field(default_factory=list)
    spaced: list[bool] = field(default_factory=list)
    blocks: list[int] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)
    headings: list[range] = field(default_factory=list)
    block_quotes: list[range] = field(default_factory=list)
    markup: list[Offsets] = field(default_factory=list)
    objects: set[int] = field(default_factory=set)
    abbreviations: set[int] = field(default_factory=set)
    either_gender: dict[int, range] = field(default_factory=dict)
    possessive_her: dict[int, bool] = field(default_factory=dict)

    @classmethod
    def of_docs(cls, text: str, docs: Iterable[tuple[int, Doc]]) -> Parse:
        """Join parsed pieces of `text`, each given with its offset. White-space tokens are left out."""
        parse = cls(text)
        for offset, doc in docs:
            parse._append(offset, doc)
        if parse.words:
            parse.spaced = [False, *map(gt, parse.starts[1:], parse.ends, strict=False)]
            parse.blocks = [0]
        return parse

    def _append(self, offset: int, doc: Doc) -> None:
        table: Any = doc.to_array(_COLUMNS).reshape(-1, len(_COLUMNS))
        heads = (table[:, 5].astype(np.int64) + np.arange(len(table))).tolist()
        spaces = table[:, 8].tolist()
        first = len(self.words)
        if any(spaces):
            kept = [i for i, space in enumerate(spaces) if not space]
            place = {old: new for new, old in enumerate(kept)}
            heads = [place.get(heads[i], place.get(heads[heads[i]], place[i])) for i in kept]
            table = table[kept]
        columns = table.T.tolist()
        name: Any = doc.vocab.strings.__getitem__
        words = [
            word if word.isascii() else word.translate(STRAIGHT_QUOTES) for word in map(name, columns[0])
        ]
        self.words += words
        self.lower += map(str.lower, words)
        self.lemmas += map(str.lower, map(name, columns[1]))
        self.tags += map(name, columns[2])
        self.deps += map(name, columns[3])
        self.entity_types += map(name, columns[4])
        self.starts += [offset + start for start in columns[6]]
        self.ends += [offset + start + length for start, length in zip(columns[6], columns[7], strict=True)]
        self.heads += [first + head for head in heads]
        self.children += [[] for _ in heads]
        # A sentence is a stretch that no dependency leaves.
        reach = list(range(len(heads)))
        for token, head in enumerate(heads):
            if head != token:
                self.children[first + head].append(first + token)
                low, high = (token, head) if token < head else (head, token)
                reach[low] = max(reach[low], high)
        start = furthest = 0
        for token, high in enumerate(reach):
            furthest = max(furthest, high)
            self.sentence_of.append(len(self.sentences))
            if furthest == token:
                self.sentences.append(range(first + start, first + token + 1))
                start = token + 1

    def swap_analysis(self, sentence: range, other: Parse) -> Parse:
        """Take a sentence's tags and tree from a parse of it alone, and return the former ones in that
        form.
        """
        first, part = sentence.start, slice(sentence.start, sentence.stop)
        former = Parse("", lemmas=self.lemmas[part], tags=self.tags[part], deps=self.deps[part])
        former.heads = [head - first for head in self.heads[part]]
        former.children = [[child - first for child in children] for children in self.children[part]]
        self.lemmas[part], self.tags[part], self.deps[part] = other.lemmas, other.tags, other.deps
        self.heads[part] = [head + first for head in other.heads]
        self.children[part] = [[child + first for child in children] for children in other.children]
        return former

    def __len__(self) -> int:
        return len(self.words)

    def child(self, token: int, *deps: str) -> int | None:
        """The first dependent with one of these labels."""
        for child in self.children[token]:
            if self.deps[child] in deps:
                return child
        return None

    def ancestors(self, token: int) -> list[int]:
        """A token's head, that token's head, and so on to the root."""
        path = []
        while self.heads[token] != token:
            token = self.heads[token]
            path.append(token)
        return path

    def left_edge(self, token: int) -> int:
        """The first token of a subtree."""
        while self.children[token] and self.children[token][0] < token:
            token = self.children[token][0]
        return token

    def right_edge(self, token: int) -> int:
        """The last token of a subtree."""
        while self.children[token] and self.children[token][-1] > token:
            token = self.children[token][-1]
        return token

    def sentence(self, token: int) -> range:
        """The tokens of a token's sentence."""
        return self.sentences[self.sentence_of[token]]

    def block(self, token: int) -> range:
        """The tokens of a token's block."""
        after = bisect_right(self.blocks, token)
        return range(self.blocks[after - 1], self.blocks[after] if after < len(self.blocks) else len(self))

    def in_heading(self, token: int) -> bool:
        """Whether a token is in a heading or a byline, where a capital is no sign of a name."""
        after = bisect_right(self.headings, token, key=attrgetter("start"))
        return after > 0 and token in self.headings[after - 1]

    def is_prose(self, start: int, end: int) -> bool:
        """Whether a span of the text holds no code, address, tag, citation mark or other markup."""
        after = bisect_right(self.markup, start, key=itemgetter(1))
        return after == len(self.markup) or self.markup[after][0] >= end

    def tokens_at(self, start: int, end: int) -> range:
        """The tokens that overlap a span of the text."""
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end))

    def head_of(self, tokens: Sequence[int]) -> int:
        """The head of a phrase, even where the parser did not see it as one."""
        tops = [t for t in tokens if self.heads[t] == t or not tokens[0] <= self.heads[t] <= tokens[-1]]
        nouns = [t for t in tops if self.tags[t].startswith(("NN", "PRP"))]
        arguments = [t for t in nouns if self.deps[t] not in ("compound", "nmod")]
        return (
            arguments[0]
            if arguments
            else (nouns or [t for t in tops if self.words[t].isalnum()] or tokens)[-1]
        )

    def span(self, first: int, end: int) -> Span:
        """The text of the tokens from `first` up to `end`."""
        return Span.of(self.text, self.starts[first], self.ends[end - 1])
