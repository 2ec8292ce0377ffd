"""Edits to a text, and offsets carried across them in either direction."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from indexing.errors import InputError


class Edit(NamedTuple):
    """New text for a span of the text as given."""

    start: int
    end: int
    text: str


def edited(text: str, edits: Sequence[Edit], start: int = 0, end: int | None = None) -> str:
    """A text, or a stretch of it, with edits that lie inside it, in order and apart."""
    pieces = []
    for edit in edits:
        pieces += [text[start : edit.start], edit.text]
        start = edit.end
    return "".join([*pieces, text[start:end]])


def _carried(offset: int, source: list[int], target: list[int], end: bool) -> int:
    """An offset among the cuts of one text, as one among the same cuts of the other."""
    if not source[0] <= offset <= source[-1]:
        raise InputError(f"the offset {offset} is not between {source[0]} and {source[-1]}")
    if source[after := bisect_left(source, offset)] == offset:
        return target[after]
    before = bisect_right(source, offset) - 1
    inside_edit = before % 2
    return target[before + end] if inside_edit else target[before] + offset - source[before]


class Edited:
    """A stretch of a text with its `edits`. An offset inside a replacement goes to the start of its
    counterpart or, as the `end` of a span, to its end.
    """

    edits: tuple[Edit, ...]

    def _stretch(self) -> tuple[int, int]:
        raise NotImplementedError

    @cached_property
    def _cuts(self) -> tuple[list[int], list[int]]:
        """The start, both ends of each edit, and the end: in the text as given, and in `resolved`."""
        start, end = self._stretch()
        original, resolved = [start], [0]
        for edit in self.edits:
            moved = resolved[-1] + edit.start - original[-1]
            original += [edit.start, edit.end]
            resolved += [moved, moved + len(edit.text)]
        return [*original, end], [*resolved, resolved[-1] + end - original[-1]]

    def to_resolved(self, offset: int, *, end: bool = False) -> int:
        """An offset in the text as given, as one in `resolved`."""
        original, resolved = self._cuts
        return _carried(offset, original, resolved, end)

    def to_original(self, offset: int, *, end: bool = False) -> int:
        """An offset in `resolved`, as one in the text as given."""
        original, resolved = self._cuts
        return _carried(offset, resolved, original, end)


@dataclass(frozen=True)
class Chunk(Edited):
    """A span that the caller gave, with its own resolved text. Its edits have the whole text's offsets."""

    start: int
    end: int
    resolved: str
    edits: tuple[Edit, ...]

    def _stretch(self) -> tuple[int, int]:
        return self.start, self.end

    def to_json(self) -> dict[str, Any]:
        """The JSON form."""
        edits = [edit._asdict() for edit in self.edits]
        return {"start": self.start, "end": self.end, "resolved": self.resolved, "edits": edits}
