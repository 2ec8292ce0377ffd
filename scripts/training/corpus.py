"""What the training scripts share: where their data is, and how weights are stored."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from indexing.textfiles import read_lines

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
DATA = ROOT / "resolver" / "data"


def corpus_lines() -> Iterator[str]:
    """Every line of text in ../shared/corpus."""
    for path in sorted((SHARED / "corpus").glob("*.json*")):
        for record in read_lines(path):
            yield from json.loads(record)["text"].split("\n")


def as_bytes(text: str) -> np.ndarray:
    """Text as an array that needs no pickle."""
    return np.frombuffer(text.encode(), dtype=np.uint8)


def packed(weights: Mapping[str, Any], names: list[str]) -> dict[str, np.ndarray]:
    """Torch tensors in half precision, with the names of their labels."""
    arrays = {name: weight.detach().numpy().astype(np.float16) for name, weight in weights.items()}
    return arrays | {"names": as_bytes("\n".join(names))}
