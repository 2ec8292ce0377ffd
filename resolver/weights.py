"""The trained arrays that ship with the package."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from indexing.errors import PrecedentError
from indexing.sealed import checksum

DATA = Path(__file__).parent / "data"
CHECKSUMS = DATA / "checksums.json"
_CURE = "install Precedent again (after retraining it, run `python -m scripts.checksums`)"


def recorded_checksums() -> dict[str, str]:
    """The checksum of each shipped file of weights, by its name."""
    try:
        recorded: dict[str, str] = json.loads(CHECKSUMS.read_bytes())
    except OSError, ValueError:
        raise PrecedentError(f"{CHECKSUMS} is missing or damaged: {_CURE}") from None
    return recorded


@cache
def shipped(name: str) -> Path:
    """The file `data/NAME`, once it is known to be as it was shipped."""
    path = DATA / name
    if not path.is_file() or recorded_checksums().get(name) not in (None, checksum(path)):
        raise PrecedentError(f"{path} is missing or damaged: {_CURE}")
    return path


@cache
def load_arrays(name: str) -> dict[str, np.ndarray]:
    """The arrays of `data/NAME.npz`. Half precision is only for storage."""
    with np.load(shipped(f"{name}.npz")) as file:
        arrays = {key: file[key] for key in file.files}
    return {
        key: array.astype(np.float32) if array.dtype == np.float16 else array for key, array in arrays.items()
    }


def label_names(names: np.ndarray) -> dict[str, int]:
    """A model's labels, from their stored bytes, counted from 1. Any other label is number 0."""
    return {label: n for n, label in enumerate(names.astype(np.uint8).tobytes().decode().split("\n"), 1)}


@cache
def label_numbers(model: str) -> dict[str, int]:
    """The labels of `data/MODEL.npz`."""
    return label_names(load_arrays(model)["names"])


def softmax(scores: np.ndarray) -> np.ndarray:
    """Scores as probabilities."""
    weights = np.exp(scores - scores.max())
    return weights / weights.sum()
