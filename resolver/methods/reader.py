"""The language model alone."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from resolver.discourse.verdicts import Verdict
from resolver.methods.base import Method
from resolver.methods.opinions import weighed
from resolver.models import READER, Model
from resolver.syntax.cases import Case

if TYPE_CHECKING:
    from resolver.reader.model import Reader


class ReaderSource:
    """The reader as a source of opinion. A model's own reader comes with its size."""

    def __init__(self, size: str, model: Model) -> None:
        self._adapter = model.own(READER)
        self._size = model.card["files"][READER]["size"] if self._adapter else size

    @cached_property
    def _reader(self) -> Reader:
        from resolver.reader.model import Reader

        return Reader(self._size, self._adapter)

    def __call__(self, case: Case) -> np.ndarray:
        """The log-probability of each candidate, and last that of "none of these"."""
        return self._reader.score([case.question])[0].astype(np.float64)


class ReaderMethod(Method):
    """Answers with the reader's probabilities. It uses no corpus and quotes no sentence."""

    name = "reader"
    uses_index = False

    @cached_property
    def _source(self) -> ReaderSource:
        return ReaderSource(self.settings.reader, self.model)

    def answer(self, case: Case) -> Verdict:
        """The reader's likeliest candidate."""
        return weighed(case, {"reader": self._source}, {"reader": 1.0}, self.name)
