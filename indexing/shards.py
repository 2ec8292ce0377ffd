"""The third step of a build: turn a run of pieces, less their duplicates, into a shard."""

from collections.abc import Iterator
from itertools import compress, groupby
from math import ceil
from pathlib import Path

import numpy as np

from indexing.duplicates import Piece, repeated_rows
from indexing.lucene import write_postings
from indexing.ordering import in_search_order
from indexing.pieces import KEYS, ROWS_BY_KEY, read_rows
from indexing.sealed import Facts, seal_once
from indexing.store import write_sentences

SMALLEST_SHARD, _LARGEST_SHARD, _SHARDS = 100_000, 4_000_000, 8


def plan_shards(pieces: list[Piece]) -> list[list[Piece]]:
    """Even runs of pieces: enough to keep workers busy, and few enough to open and search quickly."""
    rows = sum(piece.rows for piece in pieces)
    count = max(min(ceil(rows / SMALLEST_SHARD), _SHARDS), ceil(rows / _LARGEST_SHARD))
    runs = groupby(pieces, lambda piece: (piece.first + piece.rows // 2) * count // rows)
    return [list(run) for _, run in runs]


def write_shard(out: Path, scratch: Path, pieces: list[Piece], repeats: list[Path], earlier: int) -> Facts:
    """Seal a shard in `out` and return its manifest entry. The index had `earlier` sentences before."""

    def write(draft: Path) -> Facts:
        first, end = pieces[0].first, pieces[-1].first + pieces[-1].rows
        wanted = np.ones(end - first, bool)
        repeated, before = repeated_rows(repeats, first, end)
        wanted[repeated - first] = False
        masks = [wanted[piece.first - first :][: piece.rows] for piece in pieces]

        def rows() -> Iterator[bytes]:
            for piece, mask in zip(pieces, masks, strict=True):
                yield from compress(read_rows(piece.folder), mask.tolist())

        content = write_sentences(draft, rows())
        keys = np.concatenate(
            [
                np.fromfile(piece.folder / KEYS, "<u8")[mask[np.fromfile(piece.folder / ROWS_BY_KEY, "<u4")]]
                for piece, mask in zip(pieces, masks, strict=True)
            ]
        )
        keys.sort()
        (draft / KEYS).write_bytes(keys.data)
        if len(keys):
            texts = (row.partition(b"\t")[0].decode() for row in rows())
            write_postings(draft / "postings", in_search_order(texts, earlier + first - before, scratch))
        return {"name": out.name, "sentences": len(keys), "key_sum": f"{keys.sum():016x}", "content": content}

    return seal_once(out, scratch, write)
