"""The answers of an unfinished job, in a SQLite file beside its output."""

import json
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from indexing.errors import InputError, PrecedentError
from indexing.sealed import name_for

_COMMIT_SECONDS = 2
_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA synchronous = NORMAL;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS jobs (name TEXT PRIMARY KEY, identity TEXT);
CREATE TABLE IF NOT EXISTS answers (job TEXT, task TEXT, answer BLOB, PRIMARY KEY (job, task));
COMMIT;
"""


class Journal:
    """Answers are found by what was asked, so editing some of the input costs only those answers.

    They are filed under the job's `identity`, so a run with other options neither uses nor destroys them.
    `earlier` counts those that this job has from before. If it has none, `other` is the identity of the last
    job that has some.
    """

    def __init__(self, path: Path, identity: dict[str, Any]) -> None:
        self.path = path
        self._job, self._due = name_for(identity), 0.0
        try:
            if not path.exists():
                path.touch(0o600)
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from None
        with self._naming_failures():
            self._database = sqlite3.connect(path, timeout=0)
            try:
                self._database.executescript(_SCHEMA)
                self._database.execute("REPLACE INTO jobs VALUES (?, ?)", (self._job, json.dumps(identity)))
                self.earlier: int = self._value("SELECT count(*) FROM answers WHERE job = ?", self._job)
                other = self._value(
                    "SELECT identity FROM jobs WHERE EXISTS (SELECT 1 FROM answers WHERE job = name) "
                    "ORDER BY rowid DESC"
                )
            except sqlite3.Error:
                self._database.close()
                raise
        self.other: dict[str, Any] | None = json.loads(other) if other and not self.earlier else None
        self.is_empty = not other

    def has(self, task: str) -> bool:
        """Whether there is an answer. A job that began with none does not look."""
        if not self.earlier:
            return False
        with self._naming_failures():
            return bool(self._value("SELECT 1 FROM answers WHERE job = ? AND task = ?", self._job, task))

    def get(self, task: str) -> Any:
        """The answer that was put here, or None."""
        with self._naming_failures():
            saved = self._value("SELECT answer FROM answers WHERE job = ? AND task = ?", self._job, task)
            return saved and json.loads(zlib.decompress(saved).decode(errors="surrogatepass"))

    def put(self, task: str, answer: object) -> None:
        """Keep an answer. Even a `kill -9` loses only the last two seconds' worth."""
        packed = zlib.compress(json.dumps(answer, ensure_ascii=False).encode(errors="surrogatepass"), 1)
        with self._naming_failures():
            self._database.execute(
                "INSERT OR IGNORE INTO answers VALUES (?, ?, ?)", (self._job, task, packed)
            )
            if time.monotonic() >= self._due:
                self._database.commit()
                self._due = time.monotonic() + _COMMIT_SECONDS
        self.is_empty = False

    def close(self, keep: bool) -> None:
        """Leave the file for the next run, or delete it."""
        with suppress(sqlite3.Error):  # On a full disk, all up to the last commit is still there.
            self._database.commit()
        self._database.close()
        if not keep:
            for path in (Path(f"{self.path}-journal"), self.path):
                path.unlink(missing_ok=True)

    def _value(self, query: str, *values: object) -> Any:
        row = self._database.execute(query, values).fetchone()
        return row and row[0]

    @contextmanager
    def _naming_failures(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise PrecedentError(f"another run is writing {self.path}; wait for it to finish") from None
            cause = "No space left on device" if error.sqlite_errorcode == sqlite3.SQLITE_FULL else error
            raise PrecedentError(f"cannot write {self.path}: {cause}") from None
        except (sqlite3.DatabaseError, zlib.error) as error:
            raise PrecedentError(f"{self.path} is damaged ({error}); delete it to start again") from None
