"""Turn a question into the tokens that the model reads: the text with one mask for the pronoun."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from resolver.reader.text import excerpt, tidy
from resolver.reader.tokens import END, MASK, START, WINDOW, Tokeniser
from resolver.reader.words import filler, key_words, needs_article
from resolver.results import Question
from resolver.syntax.possessives import is_possessive
from resolver.text.mapped import Offsets
from resolver.text.normalise import plain

_LONGEST_FILLER, _SEQUEL = 12, 24
_FARTHEST = 20_000
_REACHES = (2000, 1200, 800, 560, 400, 280, 200, 140, 100, 60)


class Word(NamedTuple):
    """A word's first token, and the positions of its tokens in a prompt, end exclusive."""

    token: int
    start: int
    end: int


class Filled(NamedTuple):
    """A prompt's tokens with a candidate in the mask's place, and where it and the next few tokens are."""

    tokens: tuple[int, ...]
    phrase: range
    sequel: range


@dataclass(frozen=True)
class Prompt:
    """The tokens, the mask's position, and the words that may fill it.

    A word that is not in the text stands at the start token. `others` are the words that stand for
    "none of these"; it is empty unless that answer is allowed. `fillers` are the candidates' whole phrases.
    """

    tokens: tuple[int, ...]
    mask: int
    candidates: tuple[tuple[Word, ...], ...]
    others: tuple[Word, ...]
    fillers: tuple[tuple[int, ...], ...]

    def filled(self, candidate: int) -> Filled:
        """The text as it reads if the pronoun stands for this candidate."""
        tokens = self.tokens[: self.mask] + self.fillers[candidate] + self.tokens[self.mask + 1 :]
        end = self.mask + len(self.fillers[candidate])
        return Filled(tokens, range(self.mask, end), range(end, min(end + _SEQUEL, len(tokens))))


class Prompter(Tokeniser):
    """A tokeniser that also reads questions."""

    def prompt(self, question: Question) -> Prompt:
        """The prompt for a question, which is the same whatever the order of its candidates."""
        prose, place, spans = _tidied(question)
        phrases = [
            prose[span[0] : span[1]] if span else plain(candidate.text)
            for candidate, span in zip(question.candidates, spans, strict=True)
        ]
        for text, pronoun, places in _windows(prose, place, spans):  # noqa: B007
            tokens, ends, mask, before = self._masked(text, pronoun, phrases, question.pronoun)
            if len(tokens) <= WINDOW:
                break

        def entry(word: re.Match[str], place: int | None) -> Word:
            offset = _nearest(word[0], text, pronoun) if place is None else place + word.start()
            first = last = 0
            if offset is not None:
                first = min(bisect_right(ends, offset), len(tokens) - 1)
                last = max(first, min(bisect_left(ends, offset + len(word[0])), len(tokens) - 1))
            return Word(self.encode(" " + word[0])[0][0], first, last + 1)

        candidates = tuple(
            tuple(entry(word, place) for word in words)
            for words, place in zip(key_words(phrases), places, strict=True)
        )
        others = self._others(tokens, phrases) if question.allow_none else ()
        fillers = (self.encode(" " + filler(phrase, before))[0][:_LONGEST_FILLER] for phrase in phrases)
        return Prompt(tuple(tokens), mask, candidates, others, tuple(map(tuple, fillers)))

    def _masked(
        self, text: str, pronoun: Offsets, phrases: list[str], written: str
    ) -> tuple[list[int], list[int], int, str]:
        """The tokens, the offset at which each ends, the mask's position, and the text before the mask."""
        start, end = pronoun
        before, after = text[:start].rstrip(), text[end:]
        article = ""
        if needs_article(phrases, before):
            article = " The" if written.istitle() else " the"
        left, left_ends = self.encode(before + article)
        clitic, _ = self.encode("'s" if is_possessive(written, text[:start], after) else "")
        right, right_ends = self.encode(after)
        ends = [0, *(min(offset, start) for offset in left_ends), *[end] * (1 + len(clitic))]
        ends += [end + offset for offset in right_ends]
        return [START, *left, MASK, *clitic, *right, END], ends, 1 + len(left), before + article

    def _others(self, tokens: list[int], phrases: list[str]) -> tuple[Word, ...]:
        """The start token, and each word of the text that is in no candidate."""
        taken = {token for phrase in phrases for token in self.encode(" " + phrase)[0]}
        return tuple(
            Word(token, position, position + 1)
            for position, token in enumerate(tokens)
            if position == 0 or (token not in taken and re.match("Ġ?[A-Z]|Ġ[a-z]", self._piece(token)))
        )

    def _piece(self, token: int) -> str:
        return str(self._tokenizer.id_to_token(token))


def _tidied(question: Question) -> tuple[str, Offsets, list[Offsets | None]]:
    """The tidy text within reach, with the span of the pronoun and of each candidate that has one."""
    places = [
        (c.start, c.end) if c.start is not None and c.end is not None else None for c in question.candidates
    ]
    spans = [(question.start, question.end), *filter(None, places)]
    text, spans = excerpt(question.text, spans, [_FARTHEST] * len(spans))
    start, end = spans[0]
    if not text[start:end].isalpha():  # A blank would be taken for markup.
        text = text[:start] + "x" * (end - start) + text[end:]
    text, (pronoun, *moved) = tidy(text, spans)
    return text, pronoun, [place and moved.pop(0) for place in places]


def _windows(
    text: str, pronoun: Offsets, places: Sequence[Offsets | None]
) -> Iterator[tuple[str, Offsets, list[int | None]]]:
    """Ever shorter parts of a text, each with the pronoun's span and the offset of each candidate in it.

    The last holds only the pronoun's surroundings, and always fits the window.
    """
    spans = [pronoun, *filter(None, places)]
    for reach in _REACHES:
        window, (moved, *rest) = excerpt(text, spans, [max(reach, 200), *[reach // 4] * (len(spans) - 1)])
        if len(text) <= _REACHES[0] == reach:
            window, (moved, *rest) = text, spans
        yield window, moved, [rest.pop(0)[0] if place else None for place in places]
    for reach in (*_REACHES[2:], WINDOW // 10):
        window, (moved,) = excerpt(text, [pronoun], [reach])
        yield window, moved, [None] * len(places)


def _nearest(word: str, text: str, pronoun: Offsets) -> int | None:
    """Where a word of a reworded candidate is, perhaps as a plural: before the pronoun if it can be."""
    pattern = rf"(?<!\w){re.escape(word)}(e?s)?(?!\w)"
    found = [match.start() for match in re.finditer(pattern, text, re.IGNORECASE)]
    before = [offset for offset in found if offset < pronoun[0]]
    after = [offset for offset in found if offset >= pronoun[1]]
    return before[-1] if before else after[0] if after else None
