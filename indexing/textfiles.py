"""The one way to read a user's text file or standard input."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Generator
from compression import zstd
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from indexing.errors import InputError

STANDARD_INPUT = "-"
MAX_LINE = 16_000_000
MARK = "\ufeff"

_UNDECODED = re.compile("[\0\udc80-\udcff]")
_DECOMPRESSORS: dict[str, Any] = {".gz": gzip.open, ".zst": zstd.open, ".zstd": zstd.open}


def content_suffix(path: str | Path) -> str:
    """The lower-case extension under any compression: `.jsonl` for `a.JSONL.gz`."""
    name = Path(str(path).lower())
    return (name.with_suffix("") if name.suffix in _DECOMPRESSORS else name).suffix


def display_name(path: str | Path) -> str:
    """What a message calls this input."""
    return "standard input" if path == STANDARD_INPUT else str(path)


def read_lines(
    path: str | Path,
    encoding: str = "utf-8",
    *,
    limit: int = MAX_LINE,
    strict: bool = True,
    keep_mark: bool = False,
) -> Generator[str]:
    """Stream the lines of a file, or of standard input for `"-"`, with their line ends as saved.

    `.gz` and `.zst` files are decompressed and a byte-order mark is dropped, but for `keep_mark`.
    Whatever goes wrong, such as a line of more than `limit` characters, is an `InputError` that names
    the file.
    Without `strict`, bytes that cannot be decoded come through as lone surrogates.
    """
    name = display_name(path)
    errors = "strict" if strict else "surrogateescape"
    number = 0
    try:
        with ExitStack() as stack:
            if path == STANDARD_INPUT:
                # Python cannot exit while a thread waits in the buffer of standard input, so go round it.
                raw: Any = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
                text = io.TextIOWrapper(raw, encoding, errors, newline="")
                stack.callback(text.detach)
            else:
                opener = _DECOMPRESSORS.get(Path(path).suffix.lower(), open)
                text = stack.enter_context(opener(path, "rt", encoding=encoding, errors=errors, newline=""))
            while line := text.readline(limit + 1):
                number += 1
                if len(line) > limit:
                    raise InputError(f"{name}, line {number}: longer than the limit of {limit:,} characters")
                if strict and "\0" in line:
                    raise _not_text(name, number, encoding)
                yield line.lstrip(MARK) if number == 1 and not keep_mark else line
    except LookupError:
        raise InputError(f"--encoding {encoding} is not a text encoding; try cp1252 or utf-16") from None
    except UnicodeError as error:
        decoded = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
        raise _not_text(name, number + 1 + decoded.count(b"\n"), encoding) from None
    except (EOFError, gzip.BadGzipFile, zlib.error, zstd.ZstdError) as error:
        raise InputError(f"{name}, line {number + 1}: the file is truncated or corrupt ({error})") from None
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror or error}") from None


def read_text(path: str | Path, encoding: str = "utf-8", *, limit: int = MAX_LINE) -> str:
    """All that `read_lines` gives, refused as soon as it passes `limit` characters."""
    text = io.StringIO(newline="")
    for line in read_lines(path, encoding, limit=limit):
        text.write(line)
        if text.tell() > limit:
            raise InputError(f"{display_name(path)}: longer than the limit of {limit:,} characters")
    return text.getvalue()


def is_blank(line: str) -> bool:
    """Whether a line holds nothing but white space, and the marks that joining files leaves."""
    return not line.lstrip(MARK) or line.lstrip(MARK).isspace()


def check_decoded(text: str, encoding: str) -> None:
    """Refuse a part of what `read_lines` gave without `strict`, if it would have been refused with it."""
    if _UNDECODED.search(text):
        raise InputError(_wrong_encoding(encoding))


def _wrong_encoding(encoding: str) -> str:
    return f"not {encoding} text; name the file's encoding with --encoding, such as cp1252 or utf-16"


def _not_text(name: str, line: int, encoding: str) -> InputError:
    return InputError(f"{name}, line {line}: {_wrong_encoding(encoding)}")
