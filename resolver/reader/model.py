"""The reader: probabilities for a question's candidates."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from resolver.reader import files
from resolver.reader.adapters import read_adapter
from resolver.reader.head import QuestionHead, check_head
from resolver.reader.runtime import IntegerEncoder, in_threads, load_encoder
from resolver.reader.sizes import size_named
from resolver.reader.text import tidy
from resolver.reader.tokens import END, START
from resolver.results import Question

_LEFT_CONTEXT, _STRIDE, _RIGHT_CONTEXT = 48, 288, 16


class Reader:
    """The reader of one size, with the shipped adapter or one from `precedent train`.

    A result depends on its own question alone, not on the rest of the batch. Threads may share one reader.
    """

    def __init__(self, size: str = "large", adapter: Path | str | None = None) -> None:
        chosen = size_named(size)
        file = Path(adapter) if adapter else chosen.adapter
        tensors = read_adapter(file, chosen)
        check_head(tensors, chosen.width, file)
        encoder = load_encoder(size, file)
        self._prompter = encoder.tokeniser
        self._head = QuestionHead(encoder, tensors)

    def score(self, questions: Iterable[Question]) -> list[NDArray[np.float32]]:
        """For each question, the log-probability of each candidate, then that of "none of these".

        The last is minus infinity unless the question allows that answer. The pronoun is masked, so its
        gender and number play no part.
        """
        return in_threads(self._head, map(self._prompter.prompt, questions))

    @cached_property
    def _lower(self) -> IntegerEncoder:
        size = replace(size_named("large"), layers=12)
        return IntegerEncoder(files.ready_folder(size, size.adapter))

    def embed(self, text: str, spans: Sequence[tuple[int, int]]) -> NDArray[np.float32]:
        """The frozen layers' output at the first token of each span. No adapter affects it.

        A long text is read in overlapping windows, and only those that hold a span.
        """
        text, spans = tidy(text, spans)
        tokens, ends = self._lower.tokeniser.encode(text)
        wanted: defaultdict[int, dict[int, int]] = defaultdict(dict)
        for row, (start, _) in enumerate(spans):
            position = min(bisect_right(ends, start), len(tokens) - 1)
            wanted[max(0, position) // _STRIDE * _STRIDE][row] = position
        vectors = np.empty((len(spans), self._lower.width), np.float32)
        for first, positions in wanted.items():
            low = max(0, first - _LEFT_CONTEXT)
            states = self._lower([START, *tokens[low : first + _STRIDE + _RIGHT_CONTEXT], END])
            vectors[list(positions)] = states[[1 + p - low for p in positions.values()]]
        return vectors
