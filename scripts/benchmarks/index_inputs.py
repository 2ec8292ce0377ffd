"""The inputs that the index benchmarks share."""

import gzip
from collections.abc import Iterable
from itertools import islice, product
from pathlib import Path

from indexing.textfiles import read_lines
from scripts.benchmarks.timing import PRECEDENT, ROOT, SHARED, Cost, measure_command

CORPUS = SHARED / "corpus"
WEB = sorted(CORPUS.glob("web-*"))
CLAUSES = sorted(CORPUS.glob("clauses-*"))

# Inputs and indexes that take long to make are kept here between runs.
CACHE = ROOT / "build" / "benchmarks"

_FIRST = ["shot", "gave", "thanked", "hit", "called", "asked", "loved", "bought", "told", "helped"]
_SECOND = ["was angry", "wanted", "did not know", "needed"]

# Shaped like the paper's queries, and made only of the most frequent words.
USUAL_PATTERNS = [f"* {a} * {link} * {b} *" for a, link, b in product(_FIRST, ["because", "but"], _SECOND)]
FREQUENT_PATTERNS = [
    *(
        f"* {a} * {link} * {b} *"
        for a, link, b in product(["is", "was"], ["because", "but", "and"], ["is", "not"])
    ),
    *(
        "the",
        "it was",
        "because it",
        "of the",
        "* the * the *",
        "* i * i * i *",
        "to * and * the",
        "a * that it",
    ),
]


def tenth(name: str, files: Iterable[Path]) -> list[Path]:
    """Copies of the files with every tenth record."""
    folder = CACHE / f"{name}-tenth"
    folder.mkdir(parents=True, exist_ok=True)
    for number, path in enumerate(files):
        lines = "".join(islice(read_lines(path), 0, None, 10))
        (folder / f"{number:02}.jsonl.gz").write_bytes(gzip.compress(lines.encode(), 1, mtime=0))
    return sorted(folder.iterdir())


def build_command(sources: Iterable[Path], index: Path, workers: int = 1) -> Cost:
    """Time `precedent index build`."""
    return measure_command([*PRECEDENT, "index", "build", *sources, "--index", index, "--workers", workers])
