"""The default: the document model, with the reader for questions and for doubtful pronouns."""

from functools import cached_property

import numpy as np

from resolver.discourse.decoder import Decoding
from resolver.discourse.excerpts import excerpt_of
from resolver.discourse.mask import constrain
from resolver.discourse.neural_linker import NeuralLinker
from resolver.discourse.rescoring import Doubt, ask_about_doubtful
from resolver.discourse.scores import LinkScores
from resolver.discourse.verdicts import Verdict
from resolver.methods.base import Method
from resolver.methods.opinions import GRAMMAR, Source, by_linker, grammar, none_of_these, regime_of, weighed
from resolver.methods.reader import ReaderSource
from resolver.models import DOCUMENTS
from resolver.syntax.cases import Case
from resolver.syntax.mentions import Mention
from resolver.syntax.parse import Parse

DOUBT = Doubt(elsewhere=0.15, in_one_clause=0.003)


class Hybrid(Method):
    """Each model is loaded when it is first needed."""

    name = "hybrid"

    @cached_property
    def linker(self) -> NeuralLinker:
        """The document model."""
        return NeuralLinker(self.model.path(DOCUMENTS))

    @cached_property
    def _reader(self) -> ReaderSource:
        return ReaderSource(self.settings.reader, self.model)

    @property
    def sources(self) -> dict[str, Source]:
        """What has a say in a question."""
        return {
            "reader": self._reader,
            "salience": lambda case: by_linker(self.linker)(case),
            GRAMMAR: grammar,
            "none": none_of_these,
        }

    @property
    def decoding(self) -> Decoding:
        """With calibrated confidence."""
        return Decoding(self.name, self.model.weights("hybrid confidence"))

    def answer(self, case: Case) -> Verdict:
        """The sources' weighted opinion."""
        return weighed(case, self.sources, self.model.weights(f"hybrid {regime_of(case)}"), self.name)

    def second_opinions(self, case: Case) -> dict[str, np.ndarray]:
        """The reader's view of a doubtful pronoun."""
        return {"reader": self._reader.of_question(excerpt_of(case))[:-1]}

    def link(self, parse: Parse, mentions: list[Mention] | None) -> LinkScores:
        """The document model's scores, with the reader's say in close calls."""
        scores = constrain(self.linker(parse, mentions))
        return ask_about_doubtful(scores, self.second_opinions, self.model.weights("hybrid document"), DOUBT)
