"""The trained arrays that ship with the package."""

from functools import cache
from pathlib import Path

import numpy as np

DATA = Path(__file__).parent / "data"


@cache
def load_arrays(name: str) -> dict[str, np.ndarray]:
    """The arrays of `data/NAME.npz`. Half precision is only for storage."""
    with np.load(DATA / f"{name}.npz") as file:
        arrays = {key: file[key] for key in file.files}
    return {
        key: array.astype(np.float32) if array.dtype == np.float16 else array for key, array in arrays.items()
    }


@cache
def label_numbers(model: str) -> dict[str, int]:
    """A model's labels, counted from 1. Any other label is number 0."""
    return {label: n for n, label in enumerate(load_arrays(model)["names"].tobytes().decode().split("\n"), 1)}


def softmax(scores: np.ndarray) -> np.ndarray:
    """Scores as probabilities."""
    weights = np.exp(scores - scores.max())
    return weights / weights.sum()
