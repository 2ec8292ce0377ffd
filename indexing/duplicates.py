"""The second step of a build: find every sentence that came earlier, in any piece or shard.

A sentence's key is a 64-bit hash of its words. Pieces and shards keep their keys sorted, so one task
can read a narrow range of keys from all of them, and a larger corpus only means more ranges.
"""

from dataclasses import dataclass
from math import ceil
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from indexing.pieces import KEYS, ROWS_BY_KEY
from indexing.sealed import Facts, facts_of, seal_once

_FEWEST_KEYS, _MOST_KEYS, _RANGES = 250_000, 4_000_000, 64
_REPEATS = "repeats.bin"


@dataclass(frozen=True)
class Piece:
    """A piece's folder, and where its rows stand among all the rows of this build."""

    folder: Path
    first: int
    rows: int


def key_ranges(keys: int) -> list[tuple[int, int]]:
    """The lowest and highest key of each range, for an index with this many keys."""
    count = max(1, min(ceil(keys / _FEWEST_KEYS), _RANGES), ceil(keys / _MOST_KEYS))
    return [(2**64 * number // count, 2**64 * (number + 1) // count - 1) for number in range(count)]


def list_pieces(listing: Path, scratch: Path, pieces: list[Piece]) -> None:
    """Write down the pieces beside `listing` for `find_repeats`: they are too many to send with each task."""
    seal_once(listing, scratch, lambda _: {"pieces": [[p.folder.name, p.first] for p in pieces]})


def find_repeats(out: Path, scratch: Path, shards: list[Path], listing: Path, low: int, high: int) -> Facts:
    """Seal in `out` the rows whose key, between `low` and `high`, is in a shard or an earlier row."""

    def write(draft: Path) -> Facts:
        keys = [_between(shard / KEYS, low, high)[0] for shard in shards]
        rows = [np.zeros(sum(map(len, keys)), "<u8")]  # Never chosen: a shard's keys are all first.
        for name, first in facts_of(listing)["pieces"]:
            found, start = _between(listing.parent / name / KEYS, low, high)
            within = np.fromfile(listing.parent / name / ROWS_BY_KEY, "<u4", len(found), offset=4 * start)
            keys.append(found)
            rows.append(within.astype("<u8") + first)
        repeats = np.sort(
            np.delete(np.concatenate(rows), np.unique(np.concatenate(keys), return_index=True)[1])
        )
        (draft / _REPEATS).write_bytes(repeats.tobytes())
        return {"repeats": len(repeats)}

    return seal_once(out, scratch, write)


def repeated_rows(found: list[Path], first: int, end: int) -> tuple[NDArray[np.uint64], int]:
    """What `find_repeats` found among the rows from `first` up to `end`, and how many it found before."""
    rows, before = zip(*(_between(folder / _REPEATS, first, end - 1) for folder in found), strict=True)
    return np.concatenate(rows), sum(before)


def _between(path: Path, low: int, high: int) -> tuple[NDArray[np.uint64], int]:
    """The values from `low` to `high` in a file of sorted numbers, and the place of the first."""
    if not path.stat().st_size:
        return np.zeros(0, "<u8"), 0
    values = np.memmap(path, "<u8", "r")
    start = int(values.searchsorted(np.uint64(low)))
    return np.array(values[start : values.searchsorted(np.uint64(high), "right")]), start
