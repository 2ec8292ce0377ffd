"""Open an output file so that it appears only when it is complete, and never replaces an input."""

import fcntl
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from indexing.errors import InputError, PrecedentError

_LONGEST_STEM = 220  # Bytes of a file's name that leave room for a suffix.


def check_not_input(path: Path, inputs: Iterable[Path]) -> None:
    """Refuse to write to `path` if it is one of `inputs` under any name."""
    if path.is_file() and any(other.exists() and path.samefile(other) for other in inputs):
        raise InputError(f"{path} is an input and would be overwritten: choose another output")


def is_replaceable(path: Path | None) -> bool:
    """Whether `path` is, or will be, a regular file: not standard output, a pipe or a device."""
    if path is None or str(path) == "-" or path.parent in (Path("/dev"), Path("/dev/fd")):
        return False
    return path.is_file() or not path.exists()


def beside(path: Path, suffix: str) -> Path:
    """A working file next to the file that `path` leads to. It is visible, and the same in every run."""
    target = path.resolve()
    return target.with_name(os.fsencode(target.name)[:_LONGEST_STEM].decode(errors="ignore") + suffix)


def _open(descriptor: int) -> TextIO:
    return os.fdopen(descriptor, "w", encoding="utf-8", errors="backslashreplace", newline="")


def _open_draft(draft: Path, path: Path) -> TextIO:
    """Take over what a killed run left, but not what a live one is writing."""
    try:
        stream = _open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW, 0o666))
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
    with suppress(OSError):  # Some file systems have no locks.
        try:
            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            stream.close()
            raise PrecedentError(f"another run is writing {path}; wait for it to finish") from None
    stream.truncate()
    return stream


@contextmanager
def open_output(
    path: Path | None, inputs: Iterable[Path] = (), accept: Callable[[Path], bool] = lambda _: True
) -> Iterator[TextIO]:
    """Standard output, or a UTF-8 file that appears only once it is complete and is none of `inputs`.

    `accept` is shown the complete draft, and says whether it becomes the file.
    """
    if path is None or str(path) == "-":
        yield sys.stdout
        return
    check_not_input(path, inputs)
    if path.is_dir():
        raise InputError(f"{path} is a folder: name a file to write")
    if not is_replaceable(path):
        with _open(os.open(path, os.O_WRONLY | os.O_TRUNC)) as stream:
            yield stream
        return
    target, draft = path.resolve(), beside(path, ".precedent-draft")
    with _open_draft(draft, path) as stream:
        try:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
            if accept(draft):
                draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
