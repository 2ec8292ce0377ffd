"""What to index: the files under the paths that a user names, or streams."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from indexing.errors import InputError
from indexing.folder import WRITER_LOCK
from indexing.textfiles import content_suffix

FORMATS = {
    ".txt": "text",
    ".text": "text",
    ".json": "jsonl",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".parquet": "parquet",
}
_NOT_PROSE = {".csv", ".tsv", ".htm", ".html", ".xml", ".rtf", ".pdf", ".doc", ".docx", ".xlsx"}
_ARCHIVES = {".zip", ".tar", ".tgz", ".bz2", ".xz", ".7z"}
NOT_TEXT = _NOT_PROSE | _ARCHIVES
_ACCEPTED = "plain text (.txt, .md), JSON Lines (.jsonl, .json), either as .gz or .zst, or Parquet"


@dataclass(frozen=True)
class Source:
    """One file, or with the format "stream" one JSON Lines file that `datasets` streams."""

    name: str  # Stands in for the URL of a record that has none.
    location: str
    format: str
    size: int = 0
    revision: str | None = None

    @property
    def streamed(self) -> bool:
        return self.format == "stream"


@dataclass(frozen=True)
class ReadOptions:
    """How to read the sources of one build."""

    text_field: str = "text"
    encoding: str = "utf-8"
    skip_bad: bool = False


Reading = ReadOptions


def find_sources(given: Iterable[str | Path | Source]) -> tuple[list[Source], list[Path]]:
    """The sources in the order given, a folder's sorted by name; and the files in folders passed over."""
    sources: list[Source] = []
    ignored: list[Path] = []
    for item in given:
        if isinstance(item, Source):
            sources.append(item)
        elif (path := Path(item).expanduser()).is_dir():
            files = list(walk(path))
            wanted = _wanted_suffixes(files)
            known = [file for file in files if content_suffix(file) in wanted]
            if not known:
                raise InputError(f"{path} holds no {_ACCEPTED}")
            sources += [_file(file, file.relative_to(path).as_posix()) for file in known]
            ignored += [file for file in files if content_suffix(file) not in wanted]
        else:
            sources.append(_file(path, path.name))
    if not sources:
        raise InputError("name at least one file or folder to index")
    return sources, ignored


def file_hashes(sources: list[Source]) -> list[str | None]:
    """Each file's SHA-256. A stream has none until it has been read."""
    return [None if source.streamed else _sha256(source.location) for source in sources]


def _wanted_suffixes(files: list[Path]) -> set[str]:
    """Markdown is text too, except beside JSON Lines or Parquet, where it is the data set's description."""
    prose = all(FORMATS.get(content_suffix(file), "text") == "text" for file in files)
    return {*FORMATS, ".md"} if prose else set(FORMATS)


def _sha256(location: str) -> str:
    try:
        with Path(location).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"cannot read {location}: {error.strerror}") from None


def _file(path: Path, name: str) -> Source:
    if not path.is_file():
        cause = "not a regular file; save it to one first" if path.exists() else "no such file or folder"
        raise InputError(f"{path}: {cause}")
    suffix = content_suffix(path)
    if suffix in NOT_TEXT:
        raise InputError(f"{path}: cannot index {suffix} files; convert it to {_ACCEPTED}")
    return Source(name, str(path.absolute()), FORMATS.get(suffix, "text"), path.stat().st_size)


def walk(folder: Path) -> Iterator[Path]:
    """Every file below the folder, but for hidden ones and those of an index."""

    def refuse(error: OSError) -> None:
        raise InputError(f"cannot read {error.filename}: {error.strerror}")

    for parent, folders, files in os.walk(folder, onerror=refuse):
        if WRITER_LOCK in files:
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(files) if not name.startswith("."))
