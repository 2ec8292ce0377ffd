"""A benchmark file's text and lines, and complaints that name the line."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path

from indexing import textfiles
from resolver.records import located

MAX_FILE_CHARACTERS = 500_000_000
_XML_ENCODING = re.compile(r"""<\?xml[^>]*\sencoding\s*=\s*["']([\w.-]+)""")


def with_line_feeds(text: str) -> str:
    """The text with a line feed for any line end, and without the byte-order marks of joined files."""
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\n\ufeff", "\n")


def _declared_encoding(path: str | Path) -> str | None:
    """The encoding that a file's XML declaration names, if it has one."""
    if path == textfiles.STANDARD_INPUT or not Path(path).is_file():
        return None  # A pipe cannot be read twice.
    declared = _XML_ENCODING.match(
        next(textfiles.read_lines(path, "latin-1", limit=MAX_FILE_CHARACTERS, strict=False), "")
    )
    # A declaration that can be read a byte at a time is not in UTF-16, whatever it says.
    return declared[1] if declared and not declared[1].lower().startswith("utf") else None


def read_text(path: str | Path, encoding: str | None = None) -> str:
    """The whole text, with line feeds. The default encoding is the one that XML declares, or else UTF-8."""
    encoding = encoding or _declared_encoding(path) or "utf-8"
    return with_line_feeds(textfiles.read_text(path, encoding, limit=MAX_FILE_CHARACTERS))


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines, counted from 1. Only a line feed ends one: sentences may hold other separators."""
    return enumerate((match[0] for match in re.finditer("^.*", text, re.MULTILINE)), 1)


def at_line(name: str, number: int) -> AbstractContextManager[None]:
    """Put the file and line in front of any complaint about the input."""
    return located(f"{name}, line {number}")
