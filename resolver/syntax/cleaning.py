"""Make text plain for the parser, so that the way a file was saved cannot change its links."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np

_INVISIBLE = r"\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufe00-\ufe0f\ufeff"
_DECORATION = r"\x00-\x08\x0e-\x1f\x7f\u2600-\u27bf\ud800-\udfff\U0001f000-\U0001faff"
_MARKER = r"(?:[-*+•>]|\#{1,6}|\d{1,2}[.)])[ \t\u00a0]+"
_UNTIDY = re.compile(
    rf"""(?P<gap>(?:^\ufeff?{_MARKER}|^\ufeff|[\s{_DECORATION}]|(?<![\w*])\*{{1,3}}(?=\w))
                 (?:(?<=[\r\n])[ \t]*{_MARKER}|[\s{_DECORATION}{_INVISIBLE}]|\*{{1,3}}(?=\w))*)
       |(?P<drop>[{_INVISIBLE}]+|(?<![\s*])\*{{1,3}}(?![\w*]))
       |(?P<double>``|''|[“”„«»])
       |(?P<single>[‘’ʼ])
       |(?P<dots>…)
       |(?P<accent>[^\s\u0300-\u036f][\u0300-\u036f]+)
       |(?P<long>(?<!\S)\S{{200,}})""",
    re.VERBOSE,
)
_REPLACEMENTS = {"drop": "", "double": '"', "single": "'", "dots": "...", "long": "~"}
_BLANK_LINE = re.compile(r"(?:\r\n|\r(?!\n)|\n)[^\S\r\n]*[\r\n]|[\u2029\f]")
_LIST_ITEM = re.compile(r"[\r\n][ \t]*(?:[*+•#]|(-|\d{1,2}[.)])[ \t\u00a0])")


@dataclass(frozen=True)
class Cleaned:
    """Plain text. Its character `i` came from `starts[i]:ends[i]`, and a block starts at each of `breaks`."""

    text: str
    starts: np.ndarray
    ends: np.ndarray
    breaks: list[int]


def _starts_block(text: str, start: int, end: int) -> bool:
    """Whether a gap parts two paragraphs or list items, and is not just a wrapped line."""
    gap, lower = text[start:end], text[end : end + 1].islower()
    if "\n" not in gap and "\r" not in gap:
        return False
    return bool(_LIST_ITEM.search(gap)) or (not lower and bool(_BLANK_LINE.search(gap)))


def clean(text: str) -> Cleaned:
    """Single spaces, straight quotes and composed accents, without emoji, list markers or emphasis marks."""
    pieces: list[str] = []
    starts: list[np.ndarray] = []
    ends: list[np.ndarray] = []
    breaks: list[int] = []
    done = length = 0
    for match in _UNTIDY.finditer(text):
        start, end = match.span()
        kind, found = match.lastgroup, match[0]
        if kind == "gap":
            if found == " " and start and end < len(text):
                continue
            glued = not found.strip("*")
            new = "" if glued or length + start == done or end == len(text) else " "
        elif kind == "accent":
            new = unicodedata.normalize("NFC", found)
        else:
            new = _REPLACEMENTS[kind or ""]
        pieces += [text[done:start], new]
        starts += [np.arange(done, start), np.full(len(new), start)]
        ends += [np.arange(done, start) + 1, np.full(len(new), end)]
        length += start - done + len(new)
        done = end
        if kind == "gap" and new and _starts_block(text, start, end):
            breaks.append(length)
    rest = np.arange(done, len(text))
    return Cleaned(
        "".join([*pieces, text[done:]]),
        np.concatenate([*starts, rest]),
        np.concatenate([*ends, rest + 1]),
        breaks,
    )
