"""The text that the shipped counts and vectors are learned from."""

import json
from collections.abc import Iterator
from pathlib import Path

from indexing.textfiles import read_lines

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
DATA = ROOT / "resolver" / "data"


def corpus_lines() -> Iterator[str]:
    """Every line of text in ../shared/corpus."""
    for path in sorted((SHARED / "corpus").glob("*.json*")):
        for record in read_lines(path):
            yield from json.loads(record)["text"].split("\n")
