"""The document model: one pass of an encoder finds the mentions, and their vectors score the links."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from resolver.discourse import network
from resolver.discourse.boundaries import REACH, anchor_of, edges_of, head_cues, mention_at
from resolver.discourse.head import Head
from resolver.discourse.mention_features import Sheet
from resolver.discourse.scores import LinkScores
from resolver.reader.passages import Passage, passages_of
from resolver.reader.runtime import load_encoder
from resolver.syntax.mentions import Mention, mentions_in
from resolver.syntax.parse import Parse
from resolver.syntax.pipeline import one_thread

SIZE = "base"
_PASSAGES_AT_ONCE = 16


class NeuralLinker:
    """Scores links with the adapter and the head in `file`."""

    def __init__(self, file: Path) -> None:
        self._encoder, self._head = load_encoder(SIZE, file), Head(file)

    def _read(self, parse: Parse) -> Iterator[tuple[Passage, np.ndarray]]:
        """Each passage with a standardised vector for each of its words."""
        passages, weights = passages_of(parse, self._encoder.tokeniser.encode), self._head.weights
        while batch := list(islice(passages, _PASSAGES_AT_ONCE)):
            outputs = self._encoder.many(passage.tokens for passage in batch)
            for passage, states in zip(batch, outputs, strict=True):
                yield passage, (states[passage.places].mean(1) - weights["mean"]) / weights["scale"]

    def _missed(self, parse: Parse, words: range, states: np.ndarray, known: list[Mention]) -> list[Mention]:
        """The mentions that the model finds and the parse's rules did not."""
        cues = head_cues(parse, words, {mention.head for mention in known})
        found = (network.score_heads(self._head.weights, states, cues) > 0) & (cues > 0)
        return [mention_at(parse, words[place]) for place in np.flatnonzero(found).tolist()]

    def _extents(
        self, parse: Parse, words: range, states: np.ndarray, mentions: list[Mention], anchors: np.ndarray
    ) -> list[tuple[int, int]]:
        sides = []
        for side in REACH:
            places, cues, possible = edges_of(parse, mentions, side, words)
            logits = network.score_edges(self._head.weights, side, states, anchors, places, cues)
            best = np.where(possible, logits, -np.inf).argmax(1)
            sides.append((places[np.arange(len(best)), best] + words.start).tolist())
        return [
            (mention.first, mention.end) if mention.is_pronoun else (first, last + 1)
            for mention, first, last in zip(mentions, *sides, strict=True)
        ]

    def __call__(self, parse: Parse, mentions: list[Mention] | None = None) -> LinkScores:
        """The scores of the mentions given, or else of those that it finds."""
        known = mentions_in(parse) if mentions is None else mentions
        heads = [mention.head for mention in known]
        found: list[Mention] = []
        extents: list[tuple[int, int]] = []
        vectors = [np.zeros((0, self._encoder.width), np.float16)]
        with one_thread():
            for (_, words, _), states in self._read(parse) if known else ():
                own = known[bisect_left(heads, words.start) : bisect_left(heads, words.stop)]
                if mentions is None:
                    own = sorted(own + self._missed(parse, words, states, own), key=lambda m: m.head)
                anchors = np.array([anchor_of(parse, mention, words) for mention in own], dtype=int)
                found += own
                extents += self._extents(parse, words, states, own, anchors) if mentions is None else ()
                vectors.append(states[anchors].astype(np.float16))
        scores = self._head.scores(Sheet(parse, found), np.concatenate(vectors), None)
        scores.extents = extents or scores.extents
        return scores
