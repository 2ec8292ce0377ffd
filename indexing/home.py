"""The folder for what `precedent setup` installs."""

import os
from collections.abc import Callable
from pathlib import Path

import platformdirs

from indexing.errors import PrecedentError
from indexing.sealed import SEAL, Facts, damaged_files, seal


def home() -> Path:
    """`PRECEDENT_HOME`, or the platform's data folder."""
    return Path(os.environ.get("PRECEDENT_HOME") or platformdirs.user_data_dir("precedent")).expanduser()


def scratch() -> Path:
    """A folder for what `setup` has not finished. The next `setup` empties it."""
    (home() / "scratch").mkdir(parents=True, exist_ok=True)
    return home() / "scratch"


def install_folder(folder: Path, write: Callable[[Path], object], facts: Facts | None = None) -> None:
    """Make a sealed folder from what `write` puts in an empty one. It replaces one that is damaged."""

    def fill(draft: Path) -> Facts:
        write(draft)
        return facts or {}

    seal(folder, scratch(), fill)


def require_intact(folder: Path, *, quick: bool = True) -> Path:
    """A sealed folder that `setup` installs, or an error that names the faulty file and the cure."""
    if not (folder / SEAL).exists():
        raise PrecedentError(f"{folder} is missing or out of date: run `precedent setup`")
    if damaged := damaged_files(folder, quick=quick):
        raise PrecedentError(f"{damaged[0]} is missing or damaged: run `precedent setup` to install it again")
    return folder
