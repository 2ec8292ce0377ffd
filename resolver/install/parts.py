"""Everything that `setup` installs, in order."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from indexing import lucene
from resolver.home import home
from resolver.install import packages, setup_marker, starter
from resolver.reader import files as reader_files
from resolver.syntax import parser, wordnet

Progress = Callable[[str], None]


@dataclass(frozen=True)
class Choices:
    """The reader's size, if one is wanted, and local copies to use in place of downloads."""

    reader: str | None = "large"
    reader_model: Path | None = None
    spacy_model: Path | None = None
    wordnet: Path | None = None
    pyserini: Path | None = None


class Part(NamedTuple):
    """One thing to install. An interrupted `install` leaves `installed` false."""

    name: str
    installed: Callable[[], bool]
    install: Callable[[], object]


def parts(choices: Choices, progress: Progress = lambda message: None) -> list[Part]:
    """The parts, each after those that it needs."""
    found = [
        Part("pyserini", packages.pyserini_installed, lambda: packages.install_pyserini(choices.pyserini)),
        Part(
            "spaCy model",
            parser.installed,
            lambda: packages.install_spacy_model(choices.spacy_model),
        ),
        Part("WordNet", wordnet.installed, lambda: wordnet.install(choices.wordnet)),
        Part("starter index", starter.installed, lambda: starter.install(progress)),
    ]
    if size := choices.reader:
        found.append(
            Part(
                f"{size} reader",
                lambda: reader_files.installed(size),
                lambda: reader_files.install(size, choices.reader_model),
            )
        )
    return found


def setup(choices: Choices, say: Progress, progress: Progress) -> None:
    """Install what is missing. A second run at the same time waits for the first."""
    wanted = parts(choices, progress)
    if not (setup_marker().exists() and all(part.installed() for part in wanted)):
        home().mkdir(parents=True, exist_ok=True)
        lock = FileLock(home() / "setup.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            say("waiting for another `precedent setup` to finish")
            lock.acquire()
        try:
            for part in wanted:
                if not part.installed():
                    say(f"installing: {part.name}")
                    part.install()
            setup_marker().touch()
        finally:
            lock.release()
    lucene.start()
