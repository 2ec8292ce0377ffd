"""The document model: one pass of an encoder finds the mentions, and their vectors score the links."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np

from resolver.discourse import network
from resolver.discourse.boundaries import (
    FOR_CLAUSES,
    REACH,
    VERB,
    Edges,
    anchor_of,
    edges_of,
    head_cues,
    mention_at,
    verbs_of,
)
from resolver.discourse.centers import mentions_of
from resolver.discourse.head import Head
from resolver.discourse.mention_features import Sheet
from resolver.discourse.scores import ClauseGuess, LinkScores
from resolver.reader.passages import Passage, passages_of
from resolver.reader.runtime import IntegerEncoder, load_encoder
from resolver.syntax.mentions import Mention, mentions_in
from resolver.syntax.parse import Parse
from resolver.syntax.pipeline import one_thread

SIZE = "base"
LEAST_HEAD_LOGIT = 1.0
_PASSAGES_AT_ONCE = 16


class NeuralLinker:
    """Scores links with the adapter and the head in `file`, which are loaded on first use."""

    def __init__(self, file: Path) -> None:
        self._file = file

    @cached_property
    def _encoder(self) -> IntegerEncoder:
        return load_encoder(SIZE, self._file)

    @cached_property
    def _head(self) -> Head:
        return Head(self._file)

    def _read(self, parse: Parse) -> Iterator[tuple[Passage, np.ndarray]]:
        """Each passage with a standardised vector for each of its words."""
        passages, weights = passages_of(parse, self._encoder.tokeniser.encode), self._head.weights
        while batch := list(islice(passages, _PASSAGES_AT_ONCE)):
            outputs = self._encoder.many(passage.tokens for passage in batch)
            for passage, states in zip(batch, outputs, strict=True):
                yield passage, (states[passage.places].mean(1) - weights["mean"]) / weights["scale"]

    def _missed(self, parse: Parse, words: range, states: np.ndarray, known: list[Mention]) -> list[Mention]:
        """The mentions that the model finds and the parse's rules did not."""
        cues = head_cues(parse, words, known)
        found = (network.score_heads(self._head.weights, states, cues) > LEAST_HEAD_LOGIT) & (cues > 0)
        heads = (words[place] for place in np.flatnonzero(found).tolist())
        added = (mention_at(parse, head) for head in heads if parse.deps[head] != "expl")
        taken = {(mention.first, mention.end): mention for mention in known}
        return [
            mention for mention in added if taken.setdefault((mention.first, mention.end), mention) is mention
        ]

    def _point(
        self, side: str, states: np.ndarray, anchors: np.ndarray, edges: Edges
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each mention's likeliest word among its `edges`, and how likely that is."""
        logits = network.score_edges(self._head.weights, side, states, anchors, edges.words, edges.cues)
        logits = np.where(edges.possible, logits, -np.inf)
        chances = 1 / np.exp(logits - logits.max(1, keepdims=True)).sum(1)
        return edges.words[np.arange(len(logits)), logits.argmax(1)], chances

    def _extents(
        self, parse: Parse, words: range, states: np.ndarray, mentions: list[Mention], anchors: np.ndarray
    ) -> list[tuple[int, int]]:
        sides = (
            self._point(side, states, anchors, edges_of(parse, mentions, side, words))[0] for side in REACH
        )
        return [
            (mention.first, mention.end) if mention.is_pronoun else (words[first], words[last] + 1)
            for mention, first, last in zip(mentions, *sides, strict=True)
        ]

    def _verbs(
        self, parse: Parse, words: range, states: np.ndarray, mentions: list[Mention]
    ) -> dict[int, ClauseGuess]:
        """By the head of each pronoun that has one, the verb that it stands for if it is for a clause."""
        pronouns = [mention for mention in mentions if parse.lower[mention.head] in FOR_CLAUSES]
        anchors = np.array([pronoun.head - words.start for pronoun in pronouns], dtype=int)
        places, chances = self._point(VERB, states, anchors, verbs_of(parse, pronouns, words))
        found = zip(pronouns, places.tolist(), chances.tolist(), strict=True)
        return {
            p.head: ClauseGuess(words[place], chance) for p, place, chance in found if words[place] != p.head
        }

    def __call__(self, parse: Parse, mentions: list[Mention] | None = None) -> LinkScores:
        """The scores of the mentions given, or else of those that it finds."""
        known = mentions_in(parse) if mentions is None else mentions
        found: list[Mention] = []
        extents: list[tuple[int, int]] = []
        events: dict[int, ClauseGuess] = {}
        vectors = [np.zeros((0, self._encoder.width), np.float16)]
        with one_thread():
            for (_, words, _), states in self._read(parse) if known else ():
                own = [known[number] for number in mentions_of(known, words)]
                if mentions is None:
                    own = sorted(own + self._missed(parse, words, states, own), key=lambda m: m.head)
                anchors = np.array([anchor_of(parse, mention, words) for mention in own], dtype=int)
                found += own
                extents += self._extents(parse, words, states, own, anchors) if mentions is None else ()
                events |= self._verbs(parse, words, states, own) if mentions is None else {}
                vectors.append(states[anchors].astype(np.float16))
        scores = self._head.scores(Sheet(parse, found), np.concatenate(vectors), None)
        scores.extents, scores.events = extents or scores.extents, events
        return scores
