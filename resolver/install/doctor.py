"""Check Java, the models and the index, and say what to do about each fault."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from indexing import Index, lucene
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


def _java() -> str:
    version = lucene.java("java.lang.System").getProperty("java.version")
    return f"Java {version}, Lucene {lucene.lucene('util.Version').LATEST.toString()}"


def _part(part: Part, advice: str) -> str:
    if not part.installed():
        raise PrecedentError(f"missing or out of date: run `{advice}`")
    return "installed"


def _index(path: Path) -> str:
    with Index.open(path) as index:
        if not starter.is_mined(index):
            raise PrecedentError(f"{path} is not fully mined: run `precedent index mine --index {path}`")
        index.search("because", 1)
        advice = "; `precedent index build SOURCE` makes a real one" if path == starter_index() else ""
        return f"{path}, {len(index):,} sentences{advice}"


def _trial(index: Path, reader: str | None) -> str:
    method = "hybrid" if reader else "evidence"
    resolver = Resolver(method, index, reader=reader or "large")
    answer = resolver.resolve_pronoun("Mia thanked Zoe because she helped.", "she", ["Mia", "Zoe"])
    return f"{method} answers: {answer}"


def _finding(name: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding(name, True, check())
    except (PrecedentError, OSError, ImportError) as error:
        return Finding(name, False, str(error))


def examine(index: Path | None, reader: str | None) -> Iterator[Finding]:
    """Each check in turn and, if all pass, a real question."""
    path = index or default_index()
    advice = "precedent setup" + ("" if reader == "large" else f" --reader {reader or 'none'}")
    checks = {part.name: partial(_part, part, advice) for part in parts(Choices(reader))}
    checks["Java"] = partial(_java)
    if path != starter_index() or starter.installed():
        checks["index in use"] = partial(_index, path)
    healthy = True
    for name, check in checks.items():
        yield (finding := _finding(name, check))
        healthy &= finding.ok
    if healthy:
        yield _finding("trial", partial(_trial, path, reader))
