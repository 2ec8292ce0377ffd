"""An index's folder: its layout, who may write in it, and when old files may go."""

import fcntl
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from indexing.errors import InputError, PrecedentError
from indexing.manifest import MANIFEST, Manifest
from indexing.sealed import replace_file

# This file also marks the folder as one that a build made.
WRITER_LOCK = "precedent-writer.lock"
_READER_LOCK = "precedent-readers.lock"


@dataclass(frozen=True)
class IndexFolder:
    root: Path

    @property
    def shards(self) -> Path:
        return self.root / "shards"

    @property
    def derived(self) -> Path:
        return self.root / "derived"

    @property
    def work(self) -> Path:
        """What a build has finished but not yet put into shards."""
        return self.root / "work"

    @property
    def scratch(self) -> Path:
        """Files still being written."""
        return self.root / "scratch"

    @property
    def published(self) -> bool:
        return (self.root / MANIFEST).exists()

    def require_index(self) -> None:
        if self.published:
            return
        if (self.root / WRITER_LOCK).exists():
            raise InputError(f"the index in {self.root} is unfinished; run its `precedent index build` again")
        raise InputError(f"no index in {self.root}; make one with `precedent index build SOURCE...`")

    def hold_for_reading(self) -> BinaryIO | None:
        """While the result is open no build deletes anything. None where the file system cannot lock."""
        try:
            lock = (self.root / _READER_LOCK).open("rb")
        except OSError:
            return None
        with suppress(OSError):
            fcntl.flock(lock, fcntl.LOCK_SH)
        return lock

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Be the only writer. The system lifts the lock when the process ends, however it ends."""
        try:
            self._claim()
            with (self.root / WRITER_LOCK).open("ab") as lock:
                if not _try_lock(lock):
                    raise PrecedentError(f"another build is writing to {self.root}; wait for it to finish")
                (self.root / _READER_LOCK).touch()
                shutil.rmtree(self.scratch, ignore_errors=True)
                for part in (self.shards, self.derived, self.scratch):
                    part.mkdir(exist_ok=True)
                try:
                    yield
                finally:
                    shutil.rmtree(self.scratch, ignore_errors=True)
        except OSError as error:
            raise PrecedentError(
                f"cannot write the index in {self.root}: {error.strerror or error}; "
                "finished work is kept, so put that right and run the command again"
            ) from None

    def publish(self, manifest: Manifest) -> None:
        replace_file(self.root / MANIFEST, manifest.to_bytes(), self.scratch)

    def remove_unused(self, parent: Path, used: set[str]) -> None:
        """Delete the folders in `parent` that are not `used`, unless a reader may still need them."""
        with (self.root / _READER_LOCK).open("ab") as lock:
            unused = [path for path in parent.iterdir() if path.name not in used] if _try_lock(lock) else []
        for path in unused:
            shutil.rmtree(path, ignore_errors=True)

    def _claim(self) -> None:
        if self.root.exists() and not self.root.is_dir():
            raise InputError(f"{self.root} is a file; name a folder for the index")
        self.root.mkdir(parents=True, exist_ok=True)
        names = {path.name for path in self.root.iterdir()} - {"lost+found", ".DS_Store"}
        if names and WRITER_LOCK not in names:
            raise InputError(f"{self.root} holds other files and is not an index; name a new or empty folder")


def _try_lock(file: BinaryIO) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
