"""Run a trained coreference head over a document's mentions."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from safetensors import safe_open

from resolver.discourse import network
from resolver.discourse.mention_features import Sheet
from resolver.discourse.pairs import OFFSETS, Pairs, pairs_of
from resolver.discourse.scores import Chances, LinkScores
from resolver.examples.corpus import Corpus
from resolver.syntax.pipeline import one_thread
from resolver.syntax.words import THIRD_PERSON
from resolver.weights import label_names

PREFIX = "head."
_BLOCK = 1_000
_NEGLIGIBLE = 0.005


def numbered(labels: list[list[str]], numbers: dict[str, int]) -> np.ndarray:
    """Each mention's labels as numbers."""
    return np.array([[numbers.get(label, 0) for label in row] for row in labels])


def labels_of(sheet: Sheet, number: int, scheme: str = "") -> list[str]:
    """A mention's labels, and the name of the conventions to follow if they are not the usual ones."""
    return [*sheet.labels(number), f"scheme {scheme}"]


def one_hot(pairs: Pairs) -> np.ndarray:
    """A row for each pair, with a 1 for each feature's value."""
    matrix = np.zeros((len(pairs.rows), OFFSETS[-1]), dtype=np.float32)
    np.put_along_axis(matrix, pairs.features.astype(np.intp), 1, axis=1)
    return matrix


def sigmoid(logits: np.ndarray) -> np.ndarray:
    """Logits as probabilities."""
    return 1 / (1 + np.exp(-np.clip(logits, -30, 30)))


def add_links(links: Callable[[int], Chances], pairs: Pairs, values: np.ndarray, kept: np.ndarray) -> None:
    """Append each kept pair's antecedent and value to its mention's links."""
    for row, column, value in zip(*(part[kept].tolist() for part in (*pairs[:2], values)), strict=True):
        links(row).append((column, value))


class Head:
    """The `head.` tensors of a linker's file."""

    def __init__(self, file: Path) -> None:
        with safe_open(file, "np") as source:
            names = [name for name in source.keys() if name.startswith(PREFIX)]  # noqa: SIM118
            self.weights = {
                name.removeprefix(PREFIX): source.get_tensor(name).astype(np.float32) for name in names
            }
        self._numbers = label_names(self.weights.pop("names"))

    def _describe(self, sheet: Sheet, vectors: np.ndarray) -> dict[str, np.ndarray]:
        described: dict[str, np.ndarray] = {}
        for start in range(0, len(sheet), _BLOCK):
            block = slice(start, start + _BLOCK)
            labels = numbered(
                [labels_of(sheet, number) for number in range(len(sheet))[block]], self._numbers
            )
            for part, rows in network.describe_mentions(self.weights, labels, vectors[block]).items():
                if not start:
                    described[part] = np.empty((len(sheet), rows.shape[1]), np.float32)
                described[part][block] = rows
        return described

    def scores(self, sheet: Sheet, vectors: np.ndarray, corpus: Corpus | None) -> LinkScores:
        """The scores of mentions with these vectors. A third-person pronoun keeps even its unlikely links."""
        size, extents = len(sheet), [(mention.first, mention.end) for mention in sheet.mentions]
        scores = LinkScores(
            sheet, [[] for _ in range(size)], np.zeros((0, network.LISTED)), {}, np.zeros(0), extents
        )
        if not size:
            return scores
        third = np.array([mention.family in THIRD_PERSON for mention in sheet.mentions])
        they = np.array([mention.family == "they" for mention in sheet.mentions])
        scores.members = {number: [] for number in np.flatnonzero(they).tolist()}
        with one_thread():
            described = self._describe(sheet, vectors)
            own = described["own"].astype(np.float64)
            top = own[:, : network.LISTED].max(1)
            kinds = np.exp(own[:, : network.LISTED] - top[:, None])
            totals = kinds.sum(1)
            for pairs in pairs_of(sheet, corpus):
                logits = network.score_pairs(
                    self.weights, described, pairs.rows, pairs.columns, one_hot(pairs)
                )
                odds = np.exp(np.clip(logits[:, network.SAME] - top[pairs.rows], -60, 60))
                totals += np.bincount(pairs.rows, odds, size)
                shares = odds / totals[pairs.rows]
                add_links(
                    scores.antecedents.__getitem__, pairs, shares, third[pairs.rows] | (shares > _NEGLIGIBLE)
                )
                add_links(
                    scores.members.__getitem__, pairs, sigmoid(logits[:, network.MEMBER]), they[pairs.rows]
                )
        scores.kinds, scores.listed = kinds / totals[:, None], sigmoid(own[:, network.LISTED])
        return scores
