"""Cut a parsed document into the passages that the document encoder reads, one at a time."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from resolver.reader.tokens import END, START, WINDOW
from resolver.syntax.parse import Parse

type Encode = Callable[[str], tuple[list[int], list[int]]]

LINE_BREAK = 50118
CONTEXT = 56
_LONGEST_WORD = 24


class Passage(NamedTuple):
    """Tokens for the encoder. `places` has the first and the last token of each of `words`.

    The tokens before those words repeat the end of the previous passage, as context.
    """

    tokens: list[int]
    words: range
    places: np.ndarray


def _tokenise(parse: Parse, encode: Encode) -> tuple[list[int], list[int], list[int]]:
    """The tokens of the normalised text, and each word's first and last token."""
    tokens: list[int] = []
    firsts, lasts = [], []
    for first, end in pairwise([*parse.blocks, len(parse)]):
        pieces = [
            " " * (parse.spaced[word] or word == first) + parse.words[word][:_LONGEST_WORD]
            for word in range(first, end)
        ]
        found, ends = encode("".join(pieces))
        tokens += [LINE_BREAK] * bool(tokens)
        offset = 0
        for piece in pieces:
            firsts.append(len(tokens) + min(bisect_right(ends, offset), len(found) - 1))
            offset += len(piece)
            lasts.append(max(firsts[-1], len(tokens) + min(bisect_left(ends, offset), len(found) - 1)))
        tokens += found
    return tokens, firsts, lasts


def passages_of(parse: Parse, encode: Encode) -> Iterator[Passage]:
    """Whole sentences where they fit."""
    tokens, firsts, lasts = _tokenise(parse, encode)
    start = 0
    while start < len(parse):
        earliest = bisect_left(firsts, firsts[start] - CONTEXT)
        whole = parse.sentence(earliest - 1).stop if earliest else 0
        low = firsts[whole if firsts[start] - firsts[min(whole, start)] >= CONTEXT // 2 else earliest]
        stop = max(bisect_left(lasts, low + WINDOW - 2), start + 1)
        if stop < len(parse) and parse.sentence(stop).start > start:
            stop = parse.sentence(stop).start
        places = np.array([firsts[start:stop], lasts[start:stop]]).T + 1 - low
        yield Passage([START, *tokens[low : lasts[stop - 1] + 1], END], range(start, stop), places)
        start = stop
