"""Check the spans that a caller gives with a text: its speakers, its chunks, and its tokens and mentions."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from numbers import Integral
from typing import Any

from indexing.errors import InputError
from resolver.syntax.questions import MAX_CHARACTERS

MAX_CHUNK_CHARACTERS = 4 * MAX_CHARACTERS


def _is_offset(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _spans(text: str, entries: object, what: str, fields: Sequence[str]) -> list[tuple[Any, ...]]:
    shape = f"[{', '.join(fields)}]"
    if not isinstance(entries, list | tuple):
        raise InputError(f"the {what}s must be a list of {shape}, not {entries!r:.60}")
    for entry in entries:
        if not (
            isinstance(entry, list | tuple)
            and len(entry) == len(fields)
            and all(map(_is_offset, entry[:2]))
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


def text_of_tokens(words: Sequence[str], spaces: Sequence[bool], sentence_starts: Sequence[int]) -> str:
    """The text that some tokens spell, once they are known to fit their spaces and their sentences."""
    if isinstance(words, str) or not all(isinstance(word, str) and word for word in words):
        raise InputError("the words must be a list of strings, none of them empty")
    if len(spaces) != len(words):
        raise InputError(f"there are {len(words):,} words and {len(spaces):,} spaces: give one for each word")
    for start in sentence_starts:
        if not (_is_offset(start) and 0 <= start <= len(words)):
            raise InputError(f"a sentence cannot start at {start!r:.60}: there are {len(words):,} words")
    return "".join(word + " " * bool(space) for word, space in zip(words, spaces, strict=True))


def checked_mentions(words: Sequence[str], mentions: Iterable[Any]) -> set[tuple[int, int]]:
    """The different `(first, end)` runs of words."""
    spans = set()
    for mention in mentions:
        pair = tuple(mention) if isinstance(mention, Iterable) else ()
        if not (len(pair) == 2 and all(map(_is_offset, pair)) and 0 <= pair[0] < pair[1] <= len(words)):
            raise InputError(
                f"a mention must be [first, end] within the {len(words):,} words, not {mention!r:.60}"
            )
        spans.add((int(pair[0]), int(pair[1])))
    return spans
