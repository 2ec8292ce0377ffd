"""The fast method: the linker on features, and a ranker on what the corpus counts. No large model."""

import numpy as np

from resolver.discourse.decoder import Decoding
from resolver.discourse.mask import constrain
from resolver.discourse.rescoring import Doubt, ask_about_doubtful
from resolver.discourse.scores import LinkScores
from resolver.discourse.verdicts import Verdict
from resolver.examples.features import Described
from resolver.methods.base import Method
from resolver.methods.linear import logits_of, weights_of
from resolver.methods.opinions import GRAMMAR, Source, by_linker, grammar, none_of_these, regime_of, weighed
from resolver.syntax.cases import Case
from resolver.syntax.mentions import Mention
from resolver.syntax.parse import Parse
from resolver.weights import softmax

GROUPS = ("grammar", "lexical", "polarity", "vectors", "selection", "frames", "association")
DOUBT = Doubt(elsewhere=1.0, in_one_clause=0.05)


class EvidenceMethod(Method):
    """A weighted sum of the sources' log-probabilities, with weights fitted on held-out items."""

    name = "evidence"

    def _ranker(self, case: Case) -> np.ndarray:
        logits = logits_of(Described(case, self.corpus).features(GROUPS), weights_of("evidence"))
        return np.log(np.append(softmax(logits), 1 / len(logits)) + 1e-9)

    @property
    def sources(self) -> dict[str, Source]:
        """What has a say in a question."""
        return {
            "precedents": self._ranker,
            "salience": lambda case: by_linker(self.features)(case),
            GRAMMAR: grammar,
            "none": none_of_these,
        }

    @property
    def decoding(self) -> Decoding:
        """With calibrated confidence."""
        return Decoding(self.name, self.model.weights("evidence confidence"))

    def answer(self, case: Case) -> Verdict:
        """The sources' weighted opinion."""
        return weighed(case, self.sources, self.model.weights(f"evidence {regime_of(case)}"), self.name)

    def second_opinions(self, case: Case) -> dict[str, np.ndarray]:
        """The ranker's view of a doubtful pronoun."""
        return {"precedents": self._ranker(case)[:-1]}

    def link(self, parse: Parse, mentions: list[Mention] | None) -> LinkScores:
        """The linker's scores, with the ranker's say between the arguments of one predicate."""
        scores = constrain(self.features(parse, mentions))
        return ask_about_doubtful(
            scores, self.second_opinions, self.model.weights("evidence document"), DOUBT
        )
