"""The reader: probabilities for a question's candidates."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from resolver.reader.adapters import read_adapter
from resolver.reader.head import QuestionHead, check_head
from resolver.reader.runtime import in_threads, load_encoder
from resolver.reader.sizes import size_named
from resolver.results import Question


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
