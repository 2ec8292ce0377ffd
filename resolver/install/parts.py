"""Everything that `setup` installs, in order."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from indexing.errors import PrecedentError
from indexing.executor import Progress
from indexing.home import home, require_intact, scratch
from indexing.search_client import java_versions
from resolver import weights
from resolver.examples import neighbours
from resolver.install import java_classes, marker, packages, starter, wordnet_files
from resolver.models import DOCUMENTS
from resolver.reader import files as reader_files
from resolver.reader.pretrained import pretrained_folder
from resolver.reader.sizes import SIZES
from resolver.syntax import lexicon, wordnet


@dataclass(frozen=True)
class Choices:
    """The reader's size, if the language models are wanted, and local copies to use in place of downloads."""

    reader: str | None = "large"
    reader_model: Path | None = None
    document_model: Path | None = None
    spacy_model: Path | None = None
    wordnet: Path | None = None
    pyserini: Path | None = None


class Part(NamedTuple):
    """One thing that the resolver needs.

    `check` reads all of it, and raises an error that says what is wrong, as it does after an interrupted
    `install`. It may return a description. A part with no `install` is the user's to put right.
    """

    name: str
    check: Callable[[], str | None]
    install: Callable[[], object] | None = None
    optional: bool = False

    def is_ready(self) -> bool:
        try:
            self.check()
        except PrecedentError:
            return False
        return True


def _sealed(name: str, folder: Callable[[], Path], install: Callable[[], object]) -> Part:
    def check() -> None:
        require_intact(folder(), quick=False)

    return Part(name, check, install)


def _check_weights() -> None:
    for name in weights.recorded_checksums():
        weights.shipped(name)


def _encoder(name: str, size: str, adapter: Callable[[], Path], local_copy: Path | None) -> Part:
    """A published model, and its conversion with an adapter."""

    def check() -> None:
        require_intact(pretrained_folder(SIZES[size]), quick=False)
        require_intact(reader_files.converted_folder(SIZES[size], adapter()), quick=False)

    return Part(name, check, lambda: reader_files.install(size, local_copy, adapter()))


def _encoders(choices: Choices) -> Iterator[Part]:
    if size := choices.reader:
        yield _encoder(f"{size} reader", size, lambda: SIZES[size].adapter, choices.reader_model)
        adapter = partial(weights.shipped, DOCUMENTS)
        yield _encoder("document model", "base", adapter, choices.document_model)


def parts(choices: Choices, progress: Progress = lambda message: None) -> list[Part]:
    """The parts, each after those that it needs."""
    return [
        Part("weights", _check_weights),
        Part("pyserini", packages.check_pyserini, partial(packages.install_pyserini, choices.pyserini)),
        Part("Java", java_versions),
        Part(
            "spaCy model",
            packages.check_spacy_model,
            partial(packages.install_spacy_model, choices.spacy_model),
        ),
        _sealed("WordNet", wordnet.folder, partial(wordnet_files.install, choices.wordnet)),
        _sealed("lexicon", lexicon.folder, lambda: lexicon.install(wordnet.reader())),
        _sealed("neighbours", neighbours.folder, neighbours.install),
        Part("starter index", starter.check, partial(starter.install, progress)),
        Part("Java classes", java_classes.check, java_classes.install, optional=True),
        *_encoders(choices),
    ]


@contextmanager
def _alone(say: Progress) -> Iterator[None]:
    """Be the only `setup`, with an empty scratch folder."""
    lock = FileLock(home() / "setup.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        say("waiting for another `precedent setup` to finish")
        lock.acquire()
    try:
        shutil.rmtree(scratch())
        yield
    finally:
        shutil.rmtree(scratch(), ignore_errors=True)
        lock.release()


def setup(choices: Choices, say: Progress, progress: Progress) -> None:
    """Install what is missing, outdated or damaged. A second run at the same time waits for the first."""
    wanted = parts(choices, progress)
    read_only = home().exists() and not os.access(home(), os.W_OK)
    if read_only and all(part.optional or part.is_ready() for part in wanted):
        return
    try:
        home().mkdir(parents=True, exist_ok=True)
        with _alone(say):
            for part in wanted:
                if part.install is None:
                    part.check()
                elif not part.is_ready():
                    say(f"installing: {part.name}")
                    part.install()
            marker.record(choices.reader or "none")
    except OSError as error:
        raise PrecedentError(
            f"cannot set up {home()}: {error}; put that right, "
            "or point PRECEDENT_HOME at another folder, and run `precedent setup` again"
        ) from None
