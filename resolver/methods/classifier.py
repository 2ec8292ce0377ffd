"""The lecture's classifiers: one for a pronoun and an antecedent, one for two noun phrases (Bengtson and
Roth 2008).
"""

import numpy as np

from resolver.discourse.decoding import Decoding
from resolver.discourse.head import add_links, numbered, sigmoid
from resolver.discourse.mask import constrain
from resolver.discourse.mention_features import Sheet, code
from resolver.discourse.pairs import Pairs, pairs_of
from resolver.discourse.salience import scores_of_case
from resolver.discourse.scores import LinkScores
from resolver.discourse.verdicts import Verdict
from resolver.methods.base import Method, text_order
from resolver.syntax.cases import Case
from resolver.syntax.mentions import Mention
from resolver.syntax.parse import Parse
from resolver.weights import label_numbers, load_arrays

# Of the labels of a mention: the pronoun or the kind of phrase, and the head noun.
LEXICAL = slice(0, 2)
DESCRIPTION = 0.9
PRONOUN_THRESHOLD, NOUN_THRESHOLD = 0.1, 0.5
_FIRMS = [code(word) for word in "co company corp corporation group inc llc ltd plc".split()]
_NEGLIGIBLE = 0.005


def columns_of(sheet: Sheet, pairs: Pairs, words: np.ndarray, pair_values: int, labels: int) -> np.ndarray:
    """Each pair's active features: the pair's own, then the words of each mention.

    Pronouns have their own set.
    """
    active = np.hstack(
        [pairs.features, pair_values + words[pairs.rows], pair_values + labels + words[pairs.columns]]
    )
    return active + (sheet["family"][pairs.rows, None] > 0) * (pair_values + 2 * labels)


def _described(sheet: Sheet, pairs: Pairs) -> np.ndarray:
    """The lecture links an appositive or a predicate noun to what it describes, which the training corpora do
    not, and a firm's short name to its full one, which they show too seldom.
    """
    rows, columns = pairs.rows, pairs.columns
    describes = (sheet["determiner"][rows] < 3) & (sheet["partner"][rows] == sheet["head"][columns])
    shortens = (sheet["lemma"][rows] == sheet["given"][columns]) & np.isin(sheet["lemma"][columns], _FIRMS)
    return DESCRIPTION * (describes | shortens)


class Classifier(Method):
    """Logistic regression on pairs, with a threshold.

    A mention joins its best antecedent, or all above it.
    """

    name = "classifier"
    uses_index = False

    @property
    def decoding(self) -> Decoding:
        """Best first, or as a graph."""
        thresholds = PRONOUN_THRESHOLD, NOUN_THRESHOLD
        return Decoding(self.name, thresholds=thresholds, graph=self.settings.decoding == "graph")

    def link(self, parse: Parse, mentions: list[Mention] | None) -> LinkScores:
        """Each pair's probability, by itself. The linker on features says which pronouns refer at all."""
        scores = constrain(self.features(parse, mentions))
        sheet, arrays, numbers = scores.sheet, load_arrays(self.name), label_numbers(self.name)
        words = numbered([sheet.labels(number)[LEXICAL] for number in range(len(sheet))], numbers)
        sizes = int(arrays["pair_values"]), len(numbers) + 1
        scores.antecedents = [[] for _ in sheet.mentions]
        for pairs in pairs_of(sheet, self.corpus):
            judged = sigmoid(arrays["weights"][columns_of(sheet, pairs, words, *sizes)].sum(1))
            judged = np.maximum(judged, _described(sheet, pairs))
            add_links(scores.antecedents.__getitem__, pairs, judged, judged > _NEGLIGIBLE)
        return scores

    def answer(self, case: Case) -> Verdict:
        """The candidate with the best pair, if it is above the threshold."""
        linked, pronoun, numbers = scores_of_case(case, self.link)
        found = dict[int | None, float](linked.antecedents[pronoun])
        scores = np.array([found.get(number, 0.0) for number in numbers])
        if scores.max() <= PRONOUN_THRESHOLD:
            return Verdict(scores.tolist(), None, self.name).because(f"no pair is above {PRONOUN_THRESHOLD}")
        return Verdict.most_probable(scores, text_order(case), self.name).because("the best pair")
