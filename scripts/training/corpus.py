"""What the training scripts share: where their data is, and how weights are stored."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from indexing.textfiles import read_lines

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"


def corpus_lines() -> Iterator[str]:
    """Every line of text in ../shared/corpus."""
    for path in sorted((SHARED / "corpus").glob("*.json*")):
        for record in read_lines(path):
            yield from json.loads(record)["text"].split("\n")


def save(name: str, arrays: Mapping[str, Any], folder: Path) -> None:
    """Write `NAME.npz` in the folder."""
    np.savez_compressed(folder / f"{name}.npz", **arrays)


def as_bytes(text: str) -> np.ndarray:
    """Text as an array that needs no pickle."""
    return np.frombuffer(text.encode(), dtype=np.uint8)


def frequent(labels: Iterable[str], least: int) -> dict[str, int]:
    """The labels seen at least this often, sorted, and numbered from 1."""
    names = sorted(label for label, count in Counter(labels).items() if count >= least and "\n" not in label)
    return {label: number for number, label in enumerate(names, 1)}


def packed(weights: Mapping[str, Any], names: list[str]) -> dict[str, np.ndarray]:
    """Torch tensors in half precision, with the names of their labels."""
    arrays = {name: weight.detach().numpy().astype(np.float16) for name, weight in weights.items()}
    return arrays | {"names": as_bytes("\n".join(names))}
