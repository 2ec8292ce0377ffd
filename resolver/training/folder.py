"""The folder that a training run fills: its checkpoints while it runs, and its card when it is done."""

import hashlib
import json
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from indexing.errors import InputError
from indexing.sealed import checksum
from resolver.models import CARD, DOCUMENTS, FEATURES, FORMAT, READER
from resolver.training.loop import Checkpoint

_UNFINISHED = "unfinished-"
_RUN = f"{_UNFINISHED}run.json"
_FINISHED = (CARD, DOCUMENTS, FEATURES, READER)


def describe_files(files: Iterable[Path]) -> list[dict[str, str]]:
    """Each file's name, without its folder, and its SHA-256."""
    described = []
    for file in dict.fromkeys(files):
        with file.open("rb") as stream:
            described.append({"name": file.name, "sha256": hashlib.file_digest(stream, "sha256").hexdigest()})
    return described


class Folder:
    """A run's output folder. It resumes only a run with the same data and settings, given in `about`.

    With `force`, another run's files are replaced, though a finished model stays until the new one is whole.
    """

    def __init__(self, path: Path, about: dict[str, Any], force: bool) -> None:
        self.path, self.about = path, about
        self._card: dict[str, Any] = {"files": {}, "scores": {}, "combination": {}}
        self._stamp = hashlib.sha256(json.dumps(about, sort_keys=True).encode()).hexdigest()
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file: give a folder for the model")
        self.resumes = (path / _RUN).is_file() and (path / _RUN).read_text("utf-8") == self._stamp
        if not self.resumes:
            if any(file.name != _RUN for file in path.glob("*")) and not force:
                raise InputError(
                    f"{path} is not empty, and holds no unfinished run with these files and options: "
                    "give another folder, or --force to replace the model in it"
                )
            path.mkdir(parents=True, exist_ok=True)
            self._clear()
            (path / _RUN).write_text(self._stamp, "utf-8")

    def _clear(self) -> None:
        for file in self.path.glob(f"{_UNFINISHED}*"):
            if file.is_file():
                file.unlink()

    def checkpoint(self, name: str) -> Checkpoint:
        """Where one part of the run keeps its progress."""
        return Checkpoint(self.path / f"{_UNFINISHED}{name}.checkpoint", self._stamp)

    def draft(self, name: str) -> Path:
        """Where to write one of the model's files."""
        return self.path / f"{_UNFINISHED}{name}"

    def add(self, name: str, **facts: object) -> None:
        """Put a drafted file on the card."""
        self._card["files"][name] = {"checksum": checksum(self.draft(name)), **facts}

    def record(self, part: str, name: str, value: object) -> None:
        """Put "scores" or fitted weights ("combination") on the card."""
        self._card[part][name] = value

    def finish(self) -> None:
        """Give the files their names, and write the card, which makes the folder a model."""
        card = {"format": FORMAT, "precedent": version("precedent-resolver"), **self.about, **self._card}
        self.draft(CARD).write_text(json.dumps(card, indent=2) + "\n", "utf-8")
        for name in _FINISHED:
            (self.path / name).unlink(missing_ok=True)
        for name in (*self._card["files"], CARD):
            self.draft(name).replace(self.path / name)
        self._clear()
