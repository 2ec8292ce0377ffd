"""Find the "Name:" at the start of a line. Whether it names a speaker is a question of language."""

import re
from typing import NamedTuple

from resolver.text.mapped import Offsets

_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?:\s?[AaPp]\.?[Mm]\b\.?)?"
_TIME = rf"(?:\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}[,T\s]\s?)?{_CLOCK}Z?(?:\s?[-–]\s?{_CLOCK})?"
_STAMP = rf"(?:\[{_TIME}\]|\({_TIME}\)|{_TIME})"
_WORD = r"[^\W\d_][\w\u0300-\u036f'’.-]{0,30}+"
_NAME = rf"{_WORD}(?:\s(?:{_WORD}|\#?\d{{1,2}}(?!:?\d))){{0,3}}?"
_LABEL = re.compile(
    rf"""[\s\ufeff]*+(?P<before>{_STAMP}\s*+(?:[-–—|]\s*+)?)?
         (?P<name>{_NAME})
         (?:(?P<after>\s*+(?:[-–—,]\s*+)?{_STAMP})(?:\s?:|\s*+$)|(?:\s?[(\[][^()\[\]]{{1,40}}[)\]])?\s?:)
         (?=\s|$|[A-Z"“][a-z ']|(?<=\s))""",
    re.VERBOSE,
)
_PARTICLES = frozenset("al bin da de del der di du la le van von".split())
ONLY_TIME = re.compile(rf"\s*+{_STAMP}(?:\s*+-->\s*+{_STAMP})?\s*+")


class Label(NamedTuple):
    """A label's name, its offsets, the end of its colon, and the time stamps that go with it."""

    name: str
    start: int
    name_end: int
    end: int
    stamps: tuple[Offsets, ...] = ()


def label_at(text: str, start: int, end: int) -> Label | None:
    """The label that opens a line: capitalised words or one user name, then a colon or a time."""
    match = _LABEL.match(text, start, end) if text.find(":", start, min(end, start + 120)) >= 0 else None
    if not match:
        return None
    words = match["name"].split()
    if len(words) > 1 and any(word[0].islower() and word not in _PARTICLES for word in words):
        return None
    if any(word.endswith(("'s", "’s")) or (word.endswith(".") and len(word) > 5) for word in words):
        return None
    stamps = tuple(match.span(group) for group in ("before", "after") if match[group])
    return Label(" ".join(words), *match.span("name"), match.end(), stamps)
