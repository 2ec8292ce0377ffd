"""A changed text that remembers where each of its characters came from."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

type Offsets = tuple[int, int]

BREAK = "\u2029\n"
"""Stands for markup that ends a block."""
OBJECT = "\ufffc"
"""Stands for code or an address inside a sentence, which is read as one noun."""


class Splice(NamedTuple):
    """Put `text` in place of the characters `start` up to `end`."""

    start: int
    end: int
    text: str = ""


def disjoint(changes: Iterable[Splice]) -> list[Splice]:
    """The changes in order. Of two that overlap, the later keeps only what lies past the earlier."""
    kept: list[Splice] = []
    done = 0
    for change in sorted(changes, key=lambda c: (c.start, c.end > c.start, -c.end)):
        if change.start >= done:
            kept.append(change)
        elif change.end > done:
            kept.append(change._replace(start=done))
        done = max(done, change.end)
    return kept


@dataclass(frozen=True)
class Mapped:
    """Character `i` of `text` came from `starts[i]:ends[i]` of the source."""

    text: str
    starts: np.ndarray
    ends: np.ndarray

    @classmethod
    def of(cls, text: str) -> Mapped:
        """A source, unchanged."""
        edges = np.arange(len(text) + 1)
        return cls(text, edges[:-1], edges[1:])

    def changed(self, changes: list[Splice]) -> Mapped:
        """The text after changes that are in order and do not overlap."""
        if not changes or not self.text:
            return self
        firsts, ends, texts = zip(*changes, strict=True)
        kept = zip((0, *ends), (*firsts, None), (*texts, ""), strict=True)
        text = "".join([self.text[start:end] + new for start, end, new in kept])
        # Stretches alternate: kept, new, kept. Each starts at `origins`, and a kept one advances from there.
        origins = np.array([0, *(edge for change in changes for edge in change[:2]), len(self.text)])
        lengths = np.diff(origins)
        lengths[1::2] = [len(new) for new in texts]
        stretch = np.repeat(np.arange(len(lengths)), lengths)
        is_new = stretch % 2 == 1
        advance = np.arange(len(text)) - (np.cumsum(lengths) - lengths)[stretch]
        first = origins[stretch] + np.where(is_new, 0, advance)
        last = np.maximum(first, np.where(is_new, origins[stretch + 1] - 1, 0))
        return Mapped(text, self.starts.take(first, mode="clip"), self.ends.take(last, mode="clip"))

    def source(self, start: int, end: int) -> Offsets:
        """Where some of the characters came from."""
        return int(self.starts[start]), int(self.ends[end - 1])

    def offsets(self, places: list[int]) -> list[int]:
        """The first character other than a space from each of these places of the source on."""
        found = self.starts.searchsorted(places).tolist()
        return [offset + self.text.startswith(" ", offset) for offset in found]

    def span(self, start: int, end: int) -> Offsets:
        """The characters that came from a span of the source, without a space at either end."""
        first, stop = int(self.ends.searchsorted(start, "right")), int(self.starts.searchsorted(end))
        found = self.text[first:stop]
        first += len(found) - len(found.lstrip())
        return first, first + len(found.strip())
