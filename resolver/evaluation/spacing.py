"""Ordinary English spacing for tokens whose file records none."""

import re
from collections.abc import Sequence

_CLOSES = re.compile(r"[.,;:!?%)\]}”’]+|''|n['’]t|['’](s|d|m|ll|re|ve)", re.IGNORECASE)
_OPENS = re.compile(r"[(\[{“‘$£]+|``?")


def ordinary_gaps(words: Sequence[str], sentence_starts: Sequence[int]) -> tuple[str, ...]:
    """The white space after each word: none inside quotes and brackets, or before punctuation and clitics."""
    starts = {*sentence_starts, len(words)}
    gaps = [" "] * len(words)
    inside = {'"': False, "'": False}
    for position, word in enumerate(words):
        opens, closes = bool(_OPENS.fullmatch(word)), bool(_CLOSES.fullmatch(word))
        if word in inside:
            possessive = word == "'" and words[position - 1].endswith("s")
            closes = position not in starts and (inside[word] or possessive or position + 1 in starts)
            opens = inside[word] = not closes
        if opens or position == len(words) - 1:
            gaps[position] = ""
        if closes and position:
            gaps[position - 1] = ""
    return tuple(gaps)
