"""Where `resolve` writes: all to one stream or file, or each input to its own file in a folder."""

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, TextIO

from indexing.errors import InputError
from indexing.textfiles import content_suffix
from resolver.api import Resolver
from resolver.batch.identity import differences, identity_of
from resolver.batch.journal import Journal
from resolver.batch.ledger import Ledger
from resolver.cli.files import beside, check_not_input, is_replaceable, open_output
from resolver.cli.inputs import MARKUP, Input
from resolver.cli.output import warn

_JOURNAL = "precedent-unfinished"


def _wants_folder(arguments: argparse.Namespace) -> bool:
    output = Path(arguments.output)
    if output.exists():
        return output.is_dir()
    from_folder = any(Path(name).is_dir() for name in arguments.input or ())
    return arguments.output.endswith("/") or (from_folder and not output.suffix)


def _file_name(name: Path, format_: str, suffix: str) -> Path:
    """The input's name without its compression, and with `suffix` added unless it says the same."""
    inner = content_suffix(name)
    plain = name if name.suffix.lower() == inner else name.with_suffix("")
    same = (
        inner == suffix or (inner in MARKUP and format_ == "resolved") or (inner, suffix) == (".md", ".txt")
    )
    return plain if same else Path(f"{plain}{suffix}")


def _paths(inputs: list[Input]) -> list[Path]:
    """Standard input may be a file too."""
    return [source.path if isinstance(source.path, Path) else Path("/dev/stdin") for source in inputs]


def _inode(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino


def _plan(folder: Path, inputs: list[Input], arguments: argparse.Namespace, suffix: str) -> list[Path]:
    """Each input's file in the folder. None is an input, or written twice."""
    for name in arguments.input or ():
        if folder.resolve().is_relative_to(Path(name).resolve()):
            raise InputError(f"--output {folder} is within the input {name}: choose a folder outside it")
    taken = {_inode(path) for path in _paths(inputs) if path.exists()}
    plan: dict[Path, Input] = {}
    for source in inputs:
        path = folder / _file_name(source.name, arguments.format, suffix)
        if path in plan:
            raise InputError(f"{plan[path].path} and {source.path} would both be written to {path}")
        if path.exists() and _inode(path) in taken:
            raise InputError(f"{path} is an input and would be overwritten: choose another output")
        plan[path] = source
    return list(plan)


class Destination:
    """`path` is None for standard output. If it is a folder, `files` has the output of each input."""

    def __init__(self, inputs: list[Input], arguments: argparse.Namespace, suffix: str) -> None:
        self.path = None if arguments.output in (None, "-") else Path(arguments.output)
        self.files: list[Path] = []
        self.is_terminal = self.path is None and sys.stdout.isatty()
        self._force = arguments.force
        self._ledger: Ledger | None = None
        self._journal: Path | None = None
        if self.path and inputs and _wants_folder(arguments):
            self.files = _plan(self.path, inputs, arguments, suffix)
            self._ledger, self._journal = Ledger(self.path), self.path / _JOURNAL
            self._check_ours(self.files)
        elif self.path and inputs and is_replaceable(self.path):
            check_not_input(self.path, _paths(inputs))
            self._journal = beside(self.path, f".{_JOURNAL}")

    def _check_ours(self, paths: list[Path]) -> None:
        if self._ledger and not self._force and (foreign := list(filter(self._ledger.is_foreign, paths))):
            more = f" (and {len(foreign) - 1:,} more)" if len(foreign) > 1 else ""
            raise InputError(
                f"{foreign[0]}{more} was not written by `resolve` here, or has been edited since: "
                "choose another folder, or pass --force to replace it"
            )

    @contextmanager
    def writing(self, resolver: Resolver, options: dict[str, Any]) -> Iterator[Journal | None]:
        """The journal of a job that can be resumed. It is deleted once the job is done."""
        if self._journal is None:
            yield None
            return
        journal = self._open_journal(self._journal, resolver, options)
        try:
            yield journal
        except BaseException:
            journal.close(keep=not journal.is_empty)
            if not journal.is_empty:
                warn(f"finished texts are kept in {journal.path}: the same command goes on from there")
            raise
        try:
            if self._ledger:
                self._ledger.finish()
        except OSError as error:
            warn(f"writing {self.path} again will need --force, as {error.filename} cannot be written")
        journal.close(keep=False)

    def _open_journal(self, path: Path, resolver: Resolver, options: dict[str, Any]) -> Journal:
        identity = {**identity_of(resolver), **{f"--{name}": value for name, value in options.items()}}
        if self.files:
            path.parent.mkdir(parents=True, exist_ok=True)
        journal = Journal(path, identity)
        if journal.earlier:
            warn(f"resuming: {journal.earlier:,} finished text(s) are in {path}")
        elif journal.other:
            warn(f"starting again, because of a change in {differences(journal.other, identity)}")
        return journal

    def open(
        self, path: Path | None, sources: list[Input], wanted: Callable[[], bool]
    ) -> AbstractContextManager[TextIO]:
        """One output. In a folder, it appears only if it is still `wanted` once it has been written."""
        if not (path and (ledger := self._ledger)):
            return open_output(path, _paths(sources))

        def accept(draft: Path) -> bool:
            if wanted():
                self._check_ours([path])  # It may have been edited while the job ran.
                ledger.add(path, draft)
            return wanted()

        path.parent.mkdir(parents=True, exist_ok=True)
        return open_output(path, accept=accept)
