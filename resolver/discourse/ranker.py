"""Run a trained model over a document: how likely each antecedent of each mention is."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from resolver.discourse import network
from resolver.discourse.mention_features import FAMILIES, Sheet
from resolver.discourse.pairs import OFFSETS, Pairs, pairs_of
from resolver.examples.corpus import Corpus
from resolver.examples.vectors import vectors
from resolver.syntax.constraints import objection
from resolver.syntax.mentions import Mention
from resolver.syntax.parser import one_thread
from resolver.weights import label_numbers, load_arrays

_NAME_WEIGHTS = {"he": 0.6, "she": 0.6, "they": 2.0}
Embed = Callable[[str, list[tuple[int, int]]], np.ndarray]


class Ranking(NamedTuple):
    """For each mention: its possible antecedents, nearest first, with their probabilities; the probability
    that it has none; that it is an expletive; and that it names a person, place, organisation or vehicle.
    """

    antecedents: list[list[tuple[int, float]]]
    none: list[float]
    expletive: list[float]
    singleton: list[float]


def numbered(labels: list[list[str]], numbers: dict[str, int]) -> np.ndarray:
    """Each mention's labels as numbers."""
    return np.array([[numbers.get(label, 0) for label in row] for row in labels])


def one_hot(pairs: Pairs) -> np.ndarray:
    """A row for each pair, with a 1 for each feature's value."""
    matrix = np.zeros((len(pairs.rows), OFFSETS[-1]), dtype=np.float32)
    np.put_along_axis(matrix, pairs.features.astype(np.intp), 1, axis=1)
    return matrix


def word_vectors(sheet: Sheet) -> np.ndarray:
    """The static vector of a common noun, or of a pronoun's predicate. Names have none."""
    lemmas = sheet.parse.lemmas
    described = zip(sheet.mentions, sheet.predicates, strict=True)
    return vectors(
        verb if m.is_pronoun else lemmas[m.head] if m.form != "name" else "" for m, verb in described
    )


def context_vectors(sheet: Sheet, embed: Embed) -> np.ndarray:
    """The language model's view of each mention's head."""
    parse = sheet.parse
    return embed(parse.text, [(parse.starts[m.head], parse.ends[m.head]) for m in sheet.mentions])


def sigmoid(logits: np.ndarray) -> np.ndarray:
    """Logits as probabilities."""
    return 1 / (1 + np.exp(-np.clip(logits, -30, 30)))


def by_mention(size: int, scored: Iterator[tuple[Pairs, np.ndarray]]) -> list[list[tuple[int, float]]]:
    """Scored pairs as a list for each mention."""
    antecedents: list[list[tuple[int, float]]] = [[] for _ in range(size)]
    for pairs, scores in scored:
        for row, column, score in zip(
            pairs.rows.tolist(), pairs.columns.tolist(), scores.tolist(), strict=True
        ):
            antecedents[row].append((column, score))
    return antecedents


def _objections(mention: Mention) -> list[float]:
    """Against each family of pronoun.

    The ranker's training texts taught it to trust a first name too little.
    """
    named = mention.form == "name" and mention.being == "person"
    return [
        _NAME_WEIGHTS.get(family, 0.0) * objection(family, mention) if named else 0.0 for family in FAMILIES
    ]


def rank(sheet: Sheet, corpus: Corpus, embed: Embed | None = None) -> Ranking:
    """Rank with the plain model or, given the reader's `embed`, with the one that also sees the context."""
    if not len(sheet):
        return Ranking([], [], [], [])
    model = "documents-context" if embed else "documents"
    weights = load_arrays(model)
    labels = numbered([sheet.labels(number) for number in range(len(sheet))], label_numbers(model))
    dense = word_vectors(sheet)
    if embed:
        dense = np.hstack([dense, (context_vectors(sheet, embed) - weights["mean"]) / weights["scale"]])
    objections = np.array([_objections(mention) for mention in sheet.mentions], dtype=np.float32)
    with one_thread():
        blocks = [
            network.encode(weights, labels[n : n + 2000], dense[n : n + 2000])
            for n in range(0, len(sheet), 2000)
        ]
        encoded = {part: np.concatenate([block[part] for block in blocks]) for part in blocks[0]}
        own = encoded["own"].astype(np.float64)
        totals = np.ones(len(sheet))

        def scored() -> Iterator[tuple[Pairs, np.ndarray]]:
            for pairs in pairs_of(sheet, corpus):
                logits = network.score_pairs(weights, encoded, pairs.rows, pairs.columns, one_hot(pairs))
                logits -= objections[pairs.columns, sheet["family"][pairs.rows]]
                odds = np.exp(np.clip(logits - own[pairs.rows, network.NO_ANTECEDENT], -30, 30))
                np.add.at(totals, pairs.rows, odds)
                yield pairs, odds / totals[pairs.rows]

        antecedents = by_mention(len(sheet), scored())
    expletive, singleton = (
        sigmoid(own[:, column]).tolist() for column in (network.EXPLETIVE, network.SINGLETON)
    )
    return Ranking(antecedents, (1 / totals).tolist(), expletive, singleton)
