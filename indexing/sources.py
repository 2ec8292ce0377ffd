"""What to index: the files under the paths that a user names, or streams."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from indexing.errors import InputError
from indexing.folder import WRITER_LOCK
from indexing.textfiles import MARK, content_suffix, is_blank, read_lines

FORMATS = {
    **dict.fromkeys((".txt", ".text"), "text"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson", ".jl", ".jsonlines", ".ldjson"), "jsonl"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    ".conllu": "conllu",
}
_NOT_PROSE = {".csv", ".tsv", ".htm", ".html", ".xml", ".rtf", ".pdf", ".conll"}
_OFFICE = {".doc", ".docx", ".odt", ".epub", ".xls", ".xlsx", ".ods"}
_ARCHIVES = {".zip", ".tar", ".tgz", ".bz2", ".xz", ".7z"}
NOT_TEXT = _NOT_PROSE | _OFFICE | _ARCHIVES
_ACCEPTED = "plain text (.txt, .md), JSON Lines (.jsonl, .json), CoNLL-U, any as .gz or .zst, or Parquet"
_OPENINGS = {
    "jsonl": re.compile(r'\s*\{\s*"'),
    "conll": re.compile(r"#\s*begin document"),
    "conllu": re.compile(r"#\s*(newdoc|sent_id|text =|global\.)|1(\t[^\t]*){9}$"),
}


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


def format_by_opening(line: str) -> str:
    """The format of a file whose name does not tell, from its first line that is not blank."""
    return next((name for name, opening in _OPENINGS.items() if opening.match(line.lstrip(MARK))), "text")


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
    format_ = FORMATS.get(suffix, "text")
    if format_ == "text" and (format_ := _format_by_content(path)) == "conll":
        raise InputError(f"{path}: cannot index CoNLL-2012 files; convert it to {_ACCEPTED}")
    return Source(name, str(path.absolute()), format_, path.stat().st_size)


def _format_by_content(path: Path) -> str:
    """What is wrong with a file is reported when it is read, with its encoding."""
    with suppress(InputError), closing(read_lines(path, strict=False)) as lines:
        line = next((line for line in lines if not is_blank(line)), "")
        format_ = format_by_opening(line)
        return "text" if format_ == "jsonl" and not line.rstrip().endswith("}") else format_
    return "text"


def walk(folder: Path) -> Iterator[Path]:
    """Every file below the folder, also through links, but for hidden ones and those of an index."""

    def refuse(error: OSError) -> None:
        raise InputError(f"cannot read {error.filename}: {error.strerror}")

    above: dict[Path, frozenset[Path]] = {}
    for parent, folders, files in os.walk(folder, onerror=refuse, followlinks=True):
        real, ancestors = Path(parent).resolve(), above.pop(Path(parent), frozenset())
        # A link back to a folder that is being read, or to one round it, leads in a circle.
        if WRITER_LOCK in files or any(ancestor.is_relative_to(real) for ancestor in ancestors):
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        above.update({Path(parent, name): ancestors | {real} for name in folders})
        yield from (Path(parent, name) for name in sorted(files) if not name.startswith("."))
