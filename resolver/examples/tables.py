"""Tables of rows sorted by a hashed key. They are read from disk on demand, and merged in bounded memory."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
from xxhash import xxh3_64_intdigest

ROWS_IN_MEMORY = 4_000_000
EXAMPLES_PER_KEY = 4

# A table is an array of two rows: the sorted keys, and their values.
type Reduce = Callable[[np.ndarray, np.ndarray], np.ndarray]


def hashed(keys: Iterable[str]) -> np.ndarray:
    """Keys as 64-bit numbers."""
    return np.array([xxh3_64_intdigest(key.encode("utf-8", "replace")) for key in keys], dtype=np.uint64)


def summed(keys: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """A table with the total count of each key."""
    distinct, places = np.unique(keys, return_inverse=True)
    return np.stack([distinct, np.bincount(places, counts, len(distinct)).astype(np.uint64)])


def smallest(keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    """A table with the few smallest values of each key."""
    order = np.lexsort((values, keys))
    keys, values = keys[order], values[order]
    keep = np.arange(len(keys)) - np.searchsorted(keys, keys) < EXAMPLES_PER_KEY
    return np.stack([keys[keep], values[keep]])


def merge_tables(
    read: Callable[[Path], np.ndarray], parts: Sequence[Path], reduce: Reduce, target: Path
) -> None:
    """Write the parts' rows as one table, by way of a spill file for each range of keys."""
    ranges = sum(read(part).shape[1] for part in parts) // ROWS_IN_MEMORY + 1
    spills = [target.with_suffix(f".spill{number}") for number in range(ranges)]
    edges = np.array([2**64 * number // ranges for number in range(1, ranges)], dtype=np.uint64)
    for part in parts:
        table = read(part)
        for spill, rows in zip(
            spills, np.split(table, np.searchsorted(table[0], edges), axis=1), strict=True
        ):
            with spill.open("ab") as file:
                file.write(rows.T.tobytes())
    with target.with_suffix(".keys").open("wb") as keys, target.with_suffix(".values").open("wb") as values:
        for spill in filter(Path.exists, spills):
            table = reduce(*np.fromfile(spill, dtype=np.uint64).reshape(-1, 2).T)
            keys.write(table[0].tobytes())
            values.write(table[1].tobytes())
            spill.unlink()


class CountTable:
    """Sorted keys and their values. A table may keep only its keys' top bits, dropping `shift` of them."""

    def __init__(self, keys: np.ndarray, values: np.ndarray, shift: int = 0) -> None:
        self.keys, self.values, self._shift = keys, values, np.uint64(shift)

    @classmethod
    def open(cls, path: Path) -> CountTable:
        """A table that `merge_tables` wrote."""
        files = [path.with_suffix(suffix) for suffix in (".keys", ".values")]
        if not files[0].stat().st_size:
            return cls(np.zeros(0, np.uint64), np.zeros(0, np.uint64))
        keys, values = (np.asarray(np.memmap(file, dtype=np.uint64, mode="r")) for file in files)
        return cls(keys, values)

    def counts(self, keys: np.ndarray) -> np.ndarray:
        """Each key's value, or 0."""
        if not len(self.keys):
            return np.zeros(len(keys))
        keys = keys >> self._shift
        places = np.minimum(self.keys.searchsorted(keys), len(self.keys) - 1)
        return np.where(self.keys[places] == keys, self.values[places], 0).astype(np.float64)

    def all_values(self, key: np.uint64) -> list[int]:
        """Every value of one key."""
        values: list[int] = self.values[
            self.keys.searchsorted(key) : self.keys.searchsorted(key, "right")
        ].tolist()
        return values
