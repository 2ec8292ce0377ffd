"""A method made of a linker and several sources of opinion, whose weights were fitted on held-out data."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from resolver.discourse.decoding import Decoding
from resolver.discourse.excerpts import excerpt_of
from resolver.discourse.mask import constrain
from resolver.discourse.rescoring import Doubt, ask_about_doubtful
from resolver.discourse.salience import Linker
from resolver.discourse.scores import LinkScores
from resolver.discourse.verdicts import Verdict
from resolver.methods.base import Method, Settings
from resolver.methods.opinions import GRAMMAR, Adviser, by_linker, grammar, none_of_these, regime_of, weighed
from resolver.syntax.cases import Case
from resolver.syntax.mentions import Mention
from resolver.syntax.parse import Parse


class Panel(Method):
    """Composes a linker with the scorer of questions that is called `expert`."""

    def __init__(
        self, settings: Settings, linker: Linker, expert: str, scorer: Adviser, doubt: Doubt
    ) -> None:
        super().__init__(settings)
        self.linker, self.doubt = linker, doubt
        self._expert, self._scorer = expert, scorer

    def weights(self, purpose: str) -> Mapping[str, float]:
        """The weights of a regime, or of "confidence"."""
        return self.model.weights(f"{self.name} {purpose}")

    @property
    def sources(self) -> dict[str, Adviser]:
        """What has a say in a question."""
        return {
            self._expert: self._scorer,
            "salience": by_linker(self.linker),
            GRAMMAR: grammar,
            "none": none_of_these,
        }

    @property
    def decoding(self) -> Decoding:
        """With calibrated confidence."""
        return Decoding(self.name, self.weights("confidence"))

    def answer(self, case: Case) -> Verdict:
        """The sources' weighted opinion."""
        return self._answer(case, self._scorer)

    def _answer(self, case: Case, scorer: Adviser) -> Verdict:
        sources = self.sources | {self._expert: scorer}
        return weighed(case, sources, self.weights(regime_of(case)), self.name)

    def second_opinions(self, case: Case) -> dict[str, np.ndarray]:
        """The expert's view of a doubtful pronoun."""
        return {self._expert: self._scorer(replace(case, question=excerpt_of(case)))[:-1]}

    def link(self, parse: Parse, mentions: list[Mention] | None) -> LinkScores:
        """The linker's scores, with the expert's say in close calls."""
        scores = constrain(self.linker(parse, mentions))
        return ask_about_doubtful(scores, self.doubt, self.second_opinions, self.weights)
