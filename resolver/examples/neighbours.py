"""Each shipped vector's nearest common words, which `setup` finds once with faiss.

faiss runs in a process of its own, and never while resolving. Its OpenMP runtime does not survive a fork, and
on macOS it crashes beside the one that torch brings.
"""

from functools import cache
from pathlib import Path

import numpy as np

from indexing.executor import Executor
from indexing.home import home, install_folder, require_intact
from indexing.sealed import checksum, name_for
from resolver.weights import load_arrays, shipped

CANDIDATES = 36
COMMON_WORDS = 8_000

_TABLE = "numbers.npy"


def folder() -> Path:
    """Where the table is. Its name changes with the vectors."""
    return home() / f"neighbours-{name_for(checksum(shipped('vectors.npz')), CANDIDATES, COMMON_WORDS)[:8]}"


def search(rows: np.ndarray) -> np.ndarray:
    """For each row, the numbers of the common rows with the largest products, ties by number.

    The rows hold small integers, so their products are exact and the order is the same on every machine.
    """
    import faiss

    index = faiss.IndexFlatIP(rows.shape[1])
    index.add(rows[:COMMON_WORDS])
    products, found = index.search(rows, 2 * CANDIDATES)  # With room for ties at the end.
    return np.take_along_axis(found, np.lexsort((found, -products)), 1)[:, :CANDIDATES].astype(np.int16)


def install() -> None:
    """Make the table."""
    with Executor(1, None, None) as apart:
        table = apart.result(apart.submit(search, load_arrays("vectors")["vectors"].astype(np.float32)))
    install_folder(folder(), lambda draft: np.save(draft / _TABLE, table))


@cache
def neighbours() -> np.ndarray:
    """A row for each vector: the numbers of its nearest, closest first."""
    table: np.ndarray = np.load(require_intact(folder()) / _TABLE)
    return table
