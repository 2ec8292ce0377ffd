"""The shipped static vectors: a lemma's meaning, its polarity and its nearest predicates."""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from resolver.examples.neighbours import neighbours
from resolver.syntax.lexicon import look_up
from resolver.weights import load_arrays

NEIGHBOURS = 12


class _Table(NamedTuple):
    words: list[str]
    numbers: dict[str, int]
    rows: np.ndarray
    polarity: list[float]


@cache
def _table() -> _Table:
    arrays = load_arrays("vectors")
    words = arrays["words"].tobytes().decode().split()
    rows = np.vstack([arrays["vectors"], np.zeros_like(arrays["vectors"][:1])]).astype(np.float32)
    return _Table(
        words,
        dict(zip(words, arrays["numbers"].tolist(), strict=True)),
        rows,
        [*arrays["polarity"].tolist(), 0.0],
    )


def _number(lemma: str) -> int:
    """A lemma's row. "give_up" falls back on its first word, and an unknown word on a row of zeros."""
    numbers = _table().numbers
    return numbers.get(lemma, numbers.get(lemma.partition("_")[0], -1))


def vectors(lemmas: Iterable[str]) -> np.ndarray:
    """A unit row for each lemma."""
    return _table().rows[[_number(lemma) for lemma in lemmas]] / 127


def centroid(lemmas: Iterable[str]) -> np.ndarray:
    """The unit vector of a bag of lemmas."""
    total = vectors(lemmas).sum(0)
    return total / (np.sqrt(total @ total) + 1e-6)


def polarity(lemma: str) -> float:
    """From -1 (bad) to 1 (good)."""
    return _table().polarity[_number(lemma)]


@lru_cache(maxsize=50_000)
def nearest(lemma: str, pos: str) -> tuple[str, ...]:
    """The closest common lemmas of one part of speech, but for opposites, which keep the same company."""
    if (number := _number(lemma)) < 0:
        return ()
    ranked = (_table().words[near] for near in neighbours()[number].tolist())
    alike = (word for word in ranked if word != lemma and polarity(word) * polarity(lemma) > -0.1)
    return tuple(word for word in alike if look_up(word, pos).common)[:NEIGHBOURS]
