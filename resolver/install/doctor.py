"""Check Java, and every file of the models and the index, and say what to do about each fault."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from indexing import Index
from indexing.errors import PrecedentError
from resolver.api import Resolver
from resolver.home import default_index, starter_index
from resolver.install import starter
from resolver.install.parts import Choices, Part, parts


class Finding(NamedTuple):
    """The outcome of one check."""

    name: str
    ok: bool
    detail: str


def _part(part: Part, reader: str | None) -> str:
    try:
        return part.check() or "intact"
    except PrecedentError as error:
        option = "" if reader == "large" else f" --reader {reader or 'none'}"
        message = str(error).replace("`precedent setup`", f"`precedent setup{option}`")
        if part.optional:
            return message
        raise PrecedentError(message) from None


def _index(path: Path) -> str:
    with Index.open(path) as index:
        index.verify()
        index.search("because", 1)
        found = f"{path}, {len(index):,} sentences"
        if path == starter_index():
            return f"{found}; `precedent index build SOURCE` makes a real one"
        return found if starter.is_mined(index) else f"{found}; `precedent index mine` would add its counts"


def _trial(index: Path, reader: str | None) -> str:
    method = "hybrid" if reader else "evidence"
    resolver = Resolver(method, index, reader=reader or "large")
    text = "Mia thanked Zoe because she helped."
    resolver.resolve(text)  # A whole text needs other models than a question does.
    answer = resolver.resolve_pronoun(text, "she", ["Mia", "Zoe"])
    return f"{method} answers: {answer}"


def _finding(name: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding(name, True, check())
    except (PrecedentError, OSError, ImportError) as error:
        return Finding(name, False, str(error))


def examine(index: Path | None, reader: str | None) -> Iterator[Finding]:
    """Each check in turn and, if all pass, a real question."""
    path = index or default_index()
    checks = {part.name: partial(_part, part, reader) for part in parts(Choices(reader))}
    healthy = True
    for name, check in checks.items():
        yield (finding := _finding(name, check))
        healthy &= finding.ok
    if healthy or path != starter_index():  # The starter index is a part, and has been reported.
        yield (finding := _finding("index in use", partial(_index, path)))
        healthy &= finding.ok
    if healthy:
        yield _finding("trial", partial(_trial, path, reader))
