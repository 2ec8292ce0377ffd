"""A benchmark file's text and lines, and complaints that name the line."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path

from indexing import textfiles
from resolver.records import located

MAX_FILE_CHARACTERS = 500_000_000
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")


def read_text(path: str | Path, encoding: str = "utf-8") -> str:
    """The whole text, with every line ending in a line feed."""
    text = textfiles.read_text(path, encoding, limit=MAX_FILE_CHARACTERS)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines, counted from 1. Only a line feed ends one: sentences may hold other separators."""
    return enumerate((match[0] for match in re.finditer("^.*", text, re.MULTILINE)), 1)


def plain(text: str) -> str:
    """Single spaces, straight quotes and composed accents, for the formats that have no offsets."""
    return " ".join(unicodedata.normalize("NFC", text).translate(_STRAIGHT).split())


def at_line(name: str, number: int) -> AbstractContextManager[None]:
    """Put the file and line in front of any complaint about the input."""
    return located(f"{name}, line {number}")
