"""Check the spans that a caller gives with a text: its speakers and its chunks."""

from collections.abc import Sequence
from itertools import pairwise
from numbers import Integral
from typing import Any

from indexing.errors import InputError
from resolver.syntax.questions import MAX_CHARACTERS

MAX_CHUNK_CHARACTERS = 4 * MAX_CHARACTERS


def _spans(text: str, entries: object, what: str, fields: Sequence[str]) -> list[tuple[Any, ...]]:
    shape = f"[{', '.join(fields)}]"
    if not isinstance(entries, list | tuple):
        raise InputError(f"the {what}s must be a list of {shape}, not {entries!r:.60}")
    for entry in entries:
        if not (
            isinstance(entry, list | tuple)
            and len(entry) == len(fields)
            and all(isinstance(offset, Integral) and not isinstance(offset, bool) for offset in entry[:2])
            and all(isinstance(name, str) for name in entry[2:])
        ):
            raise InputError(f"a {what} must be {shape}, not {entry!r:.60}")
        if not 0 <= entry[0] <= entry[1] <= len(text):
            raise InputError(
                f"the {what} [{entry[0]}, {entry[1]}] is not a span of the text ({len(text)} characters)"
            )
    return [(int(start), int(end), *rest) for start, end, *rest in entries]


def checked_speakers(text: str, speakers: object) -> list[tuple[int, int, str]]:
    """`(start, end, name)` spans of the text that lie apart, in order."""
    spans = sorted(_spans(text, speakers, "speaker", ("start", "end", "name")))
    for before, (start, end, name) in pairwise(spans):
        if start < before[1]:
            raise InputError(f"the speaker [{start}, {end}, {name!r:.60}] overlaps another")
    return spans


def checked_chunks(text: str, chunks: object) -> list[tuple[int, int]]:
    """Spans of the text. They may overlap, and come in any order."""
    spans = _spans(text, chunks, "chunk", ("start", "end"))
    if (total := sum(end - start for start, end in spans)) > MAX_CHUNK_CHARACTERS:
        raise InputError(f"the chunks have {total:,} characters and the limit is {MAX_CHUNK_CHARACTERS:,}")
    return spans
