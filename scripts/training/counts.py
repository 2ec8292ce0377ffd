"""Pack a mined index's counts for shipping: resolver/data/counts.npz.

It holds hashes and numbers, no sentences.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from indexing import Index
from resolver.examples import keys
from resolver.examples.corpus import SHIPPED_SHIFT, source_hashes
from resolver.examples.frames import Frame
from resolver.examples.mining import read_frames
from resolver.examples.tables import CountTable, hashed, summed
from scripts.training.corpus import as_bytes
from scripts.training.destination import training_run


def mined_parts(index: Index) -> list[Path]:
    """The files that mining wrote, one for each part of the index."""
    return [
        index.path / "derived" / "examples" / part / "output"
        for part in index.manifest.derived["examples"]["parts"]
    ]


def mined_frames(index: Index) -> Iterator[tuple[int, Frame]]:
    """Every frame of a mined index, with its sentence's id."""
    for part in mined_parts(index):
        yield from read_frames(part)


def pack_counts(index: Index, target: Path) -> None:
    """Keep every key of a frame, except chains seen once, and the arguments seen more than once."""
    table = CountTable.open((index.derived("examples") or index.path) / "counts")
    of_frames = {key for _, f in mined_frames(index) for key in keys.of_frame(f)}
    kept = (table.values > 1) | np.isin(
        table.keys, hashed(key for key in of_frames if not key.startswith("N"))
    )
    short, counts = summed(table.keys[kept] >> np.uint64(SHIPPED_SHIFT), table.values[kept])
    gaps = np.diff(short, prepend=np.uint64(0)).astype("<u4")
    np.savez_compressed(
        target,
        gaps=np.ascontiguousarray(gaps.view(np.uint8).reshape(-1, 4).T),
        counts=counts.astype(np.uint32),
        sources=as_bytes(json.dumps(sorted(source_hashes(index)))),
    )
    print(f"{len(short):,} of {len(table.keys):,} keys")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", type=Path, help="a mined index of ../shared/corpus")
    with training_run(parser, "counts.npz") as options:
        pack_counts(Index.open(options.index), options.output / "counts.npz")
