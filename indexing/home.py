"""The folder for what `precedent setup` installs."""

import os
from pathlib import Path

import platformdirs

from indexing.errors import PrecedentError
from indexing.sealed import damaged_files


def home() -> Path:
    """`PRECEDENT_HOME`, or the platform's data folder."""
    return Path(os.environ.get("PRECEDENT_HOME") or platformdirs.user_data_dir("precedent")).expanduser()


def require_intact(folder: Path, *, quick: bool = True) -> Path:
    """A sealed folder that `setup` installs, or an error that names the faulty file and the cure."""
    if not folder.is_dir():
        raise PrecedentError(f"{folder} is not installed: run `precedent setup`")
    if damaged := damaged_files(folder, quick=quick):
        raise PrecedentError(f"{damaged[0]} is missing or damaged: run `precedent setup` to install it again")
    return folder
