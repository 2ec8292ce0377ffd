"""The one way to read a user's text file or standard input."""

import codecs
import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from indexing.errors import InputError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

STANDARD_INPUT = "-"
MAX_LINE = 16_000_000

_DECOMPRESSORS: dict[str, Any] = {".gz": gzip.open, ".zst": zstd.open, ".zstd": zstd.open}


def content_suffix(path: str | Path) -> str:
    """The lower-case extension under any compression: `.jsonl` for `a.JSONL.gz`."""
    name = Path(str(path).lower())
    return (name.with_suffix("") if name.suffix in _DECOMPRESSORS else name).suffix


def display_name(path: str | Path) -> str:
    """What a message calls this input."""
    return "standard input" if path == STANDARD_INPUT else str(path)


def read_lines(
    path: str | Path, encoding: str = "utf-8", *, limit: int = MAX_LINE, strict: bool = True
) -> Iterator[str]:
    """Stream the lines of a file, or of standard input for `"-"`, with their line ends as saved.

    `.gz` and `.zst` files are decompressed and a byte-order mark is dropped. Whatever goes wrong,
    such as a line of more than `limit` characters, is an `InputError` that names the file.
    Without `strict`, bytes that cannot be decoded come through as lone surrogates.
    """
    name = display_name(path)
    errors = "strict" if strict else "surrogateescape"
    number = 0
    try:
        codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
        with ExitStack() as stack:
            if path == STANDARD_INPUT:
                text = io.TextIOWrapper(sys.stdin.buffer, codec, errors, newline="")
                stack.callback(text.detach)
            else:
                opener = _DECOMPRESSORS.get(Path(path).suffix.lower(), open)
                text = stack.enter_context(opener(path, "rt", encoding=codec, errors=errors, newline=""))
            while line := text.readline(limit + 1):
                number += 1
                if len(line) > limit:
                    raise InputError(f"{name}, line {number}: longer than the limit of {limit:,} characters")
                if strict and "\0" in line:
                    raise _not_text(name, number, encoding)
                yield line.removeprefix("\ufeff") if number == 1 else line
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


def _not_text(name: str, line: int, encoding: str) -> InputError:
    return InputError(
        f"{name}, line {line}: not {encoding} text; name the file's encoding with --encoding, "
        "such as cp1252 or utf-16"
    )
