"""What the corpus knows: an index's sentences, the shipped counts, and those of a mined index."""

import json
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from indexing import Index
from indexing.sealed import SEAL, load_checked, name_for
from indexing.sources import ReadOptions
from resolver.examples.mining import ID_BITS, VERSION
from resolver.examples.tables import CountTable, hashed
from resolver.weights import load_arrays

# The shipped table keeps 36 bits of a key, so about one look-up in 40,000 finds another key's count.
SHIPPED_SHIFT = 28


@cache
def shipped_counts() -> CountTable:
    """The counts that come with the package. Their keys are stored as gaps, a row for each byte."""
    arrays = load_arrays("counts")
    gaps = np.ascontiguousarray(arrays["gaps"].T).view("<u4").ravel()
    return CountTable(np.cumsum(gaps, dtype=np.uint64), arrays["counts"], SHIPPED_SHIFT)


class Corpus:
    """An index with the counts that apply to it or, with no path, the shipped counts alone."""

    def __init__(self, path: Path | None) -> None:
        self._index = None if path is None else Index.open(path)
        self._mined = None if self._index is None else self._index.derived("examples", VERSION)

    @property
    def index(self) -> Index:
        """The index."""
        if self._index is None:
            raise RuntimeError("this corpus has only the shipped counts")
        return self._index

    @property
    def fingerprint(self) -> str:
        """Names all of the index that can change an answer: its sentences and its mined tables.

        The index's own fingerprint ignores case and punctuation, which another field or encoding may alter.
        """
        usual, sources = ReadOptions(), self.index.manifest.sources
        readings = [(source["text_field"] or usual.text_field, source["encoding"]) for source in sources]
        if self._mined is None and set(readings) <= {(usual.text_field, usual.encoding)}:
            return self.index.fingerprint
        checksums = self._mined and load_checked((self._mined / SEAL).read_bytes())["files"]
        return name_for(self.index.fingerprint, readings, checksums)[:16]

    @cached_property
    def tables(self) -> list[CountTable]:
        """The tables of counts. An index of the very corpus behind the shipped counts replaces them."""
        own = [CountTable.open(self._mined / "counts")] if self._mined else []
        learned_from = set(json.loads(load_arrays("counts")["sources"].tobytes()))
        counted_twice = own and learned_from <= source_hashes(self.index)
        return own if counted_twice else [*own, shipped_counts()]

    @cached_property
    def _examples(self) -> CountTable | None:
        return CountTable.open(self._mined / "examples") if self._mined else None

    def counts(self, keys: list[str]) -> np.ndarray:
        """How often each key was seen."""
        numbers = hashed(keys)
        return sum((table.counts(numbers) for table in self.tables), np.zeros(len(keys)))

    def examples(self, key: str) -> list[str]:
        """A few of the mined sentences that were counted under a pair's key."""
        values = self._examples.all_values(hashed([key])[0]) if self._examples else []
        ids = [value & (2**ID_BITS - 1) for value in values]
        return [sentence.text for sentence in self.index.sentences(ids)] if ids else []


def source_hashes(index: Index) -> set[str]:
    """The content hashes of an index's sources."""
    return {source["sha256"] for source in index.manifest.sources}
