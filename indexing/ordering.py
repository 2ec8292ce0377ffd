"""The order in which Lucene gets a shard's sentences, chosen so that frequent words search quickly.

Lucene skips a block of postings when none of its sentences can score among the best. In the corpus's
order nearly every block has some sentence that is short or repeats the word. So sentences are grouped
by which frequent words they repeat, and then by length. The order has no effect on results.
"""

import os
import tempfile
from collections.abc import Iterable, Iterator
from itertools import islice, repeat
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from indexing.words import word_lines

_BATCH = 2_048
_FREQUENT = 48
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)
_MASKS = np.array([256**size - 1 for size in range(9)], np.uint64)


def in_search_order(texts: Iterable[str], first_id: int, scratch: Path) -> Iterator[tuple[bytes, bytes]]:
    """Batches for `write_postings`. The words wait in a file, so memory holds only a few numbers each."""
    texts = iter(texts)
    ranks = None
    keys, sizes = [], [np.zeros(1, np.int64)]
    with tempfile.TemporaryFile(dir=scratch) as file:
        while lines := word_lines(islice(texts, _BATCH)):
            joined = b"".join(lines)
            sizes.append(np.fromiter(map(len, lines), np.int64))
            hashes, places = _hash_words(joined)
            ranks = _rank(hashes) if ranks is None else ranks
            keys.append(
                _sort_keys(ranks[hashes], np.diff(places.searchsorted(sizes[-1].cumsum()), prepend=0))
            )
            file.write(joined)
        file.flush()
        order = np.concatenate(keys).argsort(kind="stable")
        starts = np.concatenate(sizes).cumsum()
        del keys, sizes
        for place in range(0, len(order), _BATCH):
            rows = order[place : place + _BATCH]
            lengths = (starts[rows + 1] - starts[rows]).tolist()
            words = b"\n".join(map(os.pread, repeat(file.fileno()), lengths, starts[rows].tolist()))
            yield words, (rows + first_id).astype(">i8").tobytes()


def _hash_words(text: bytes) -> tuple[NDArray[np.uint16], NDArray[np.intp]]:
    """A 16-bit hash of each word's first eight bytes, and its place. A collision only costs speed."""
    spaces = np.frombuffer(text, np.uint8) == ord(" ")
    edges = np.flatnonzero(spaces[1:] != spaces[:-1]) + 1
    starts, ends = edges[::2], edges[1::2]
    eights = np.ndarray(len(text), "<u8", text + bytes(8), strides=(1,))
    words = eights[starts] & _MASKS[np.minimum(ends - starts, 8)]
    return (words * _SCRAMBLE >> np.uint64(48)).astype(np.uint16), starts


def _rank(hashes: NDArray[np.uint16]) -> NDArray[np.uint8]:
    """For every hash, its rank among the most frequent, or else `_FREQUENT`."""
    ranks = np.full(2**16, _FREQUENT, np.uint8)
    ranks[np.argsort(-np.bincount(hashes, minlength=2**16), kind="stable")[:_FREQUENT]] = range(_FREQUENT)
    return ranks


def _sort_keys(ranks: NDArray[np.uint8], lengths: NDArray[np.intp]) -> NDArray[np.uint64]:
    """For each sentence, a bit for each frequent word that it repeats, and then its number of words."""
    width = _FREQUENT + 1
    cells = np.repeat(np.arange(len(lengths)) * width, lengths) + ranks
    counts = np.bincount(cells, minlength=len(lengths) * width).reshape(-1, width)
    repeated = np.packbits(counts[:, :_FREQUENT] > 1, axis=1)
    return (
        np.hstack([repeated, lengths.astype(">u2")[:, None].view(np.uint8)])
        .view(">u8")
        .ravel()
        .astype(np.uint64)
    )
