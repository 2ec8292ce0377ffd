"""The order in which Lucene gets a shard's sentences, chosen so that frequent words search quickly.

Lucene skips a block of postings when none of its sentences can score among the best. In the corpus's
order nearly every block has some sentence that is short or repeats the word. So sentences are grouped
by which frequent words they repeat, and then by length. The order has no effect on results.
"""

import os
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, repeat
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from indexing.words import word_lines

_BATCH = 2_048
_FREQUENT = 48
_OTHER, _SEPARATOR = _FREQUENT, _FREQUENT + 1


def in_search_order(texts: Iterable[str], first_id: int, scratch: Path) -> Iterator[tuple[bytes, bytes]]:
    """Batches for `write_postings`. The words wait in a file, so memory holds only a few numbers each."""
    texts = iter(texts)
    ranks: dict[bytes, int] = {}
    keys, sizes = [], [np.zeros(1, np.int64)]
    with tempfile.TemporaryFile(dir=scratch) as file:
        while lines := word_lines(islice(texts, _BATCH)):
            ranks = ranks or _rank_words(lines)
            keys.append(_sort_keys(lines, ranks))
            sizes.append(np.fromiter(map(len, lines), np.int64))
            file.write(b"".join(lines))
        file.flush()
        order = np.concatenate(keys).argsort(kind="stable")
        starts = np.concatenate(sizes).cumsum()
        del keys, sizes
        for place in range(0, len(order), _BATCH):
            rows = order[place : place + _BATCH]
            lengths = (starts[rows + 1] - starts[rows]).tolist()
            words = b"\n".join(map(os.pread, repeat(file.fileno()), lengths, starts[rows].tolist()))
            yield words, (rows + first_id).astype(">i8").tobytes()


def _rank_words(lines: list[bytes]) -> dict[bytes, int]:
    frequent = Counter(b"".join(lines).split()).most_common(_FREQUENT)
    return {b"|": _SEPARATOR} | {word: rank for rank, (word, _) in enumerate(frequent)}


def _sort_keys(lines: list[bytes], ranks: dict[bytes, int]) -> NDArray[np.uint64]:
    """For each line, a bit for each frequent word that it repeats, and then its number of words."""
    codes = np.frombuffer(bytes(map(ranks.get, b"|".join(lines).split(), repeat(_OTHER))), np.uint8)
    width = _SEPARATOR + 1
    cells = np.cumsum(codes == _SEPARATOR) * width + codes
    counts = np.bincount(cells, minlength=len(lines) * width).reshape(-1, width)
    repeated = np.packbits(counts[:, :_FREQUENT] > 1, axis=1)
    length = counts[:, :_SEPARATOR].sum(axis=1, keepdims=True).astype(">u2").view(np.uint8)
    return np.hstack([repeated, length]).view(">u8").ravel().astype(np.uint64)
