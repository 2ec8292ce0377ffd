"""The lecture's classifiers: one for a pronoun and an antecedent, one for two noun phrases (Bengtson and
Roth 2008).
"""

import numpy as np

from resolver.discourse.entities import Option
from resolver.discourse.linking import Reading
from resolver.discourse.mention_features import Sheet
from resolver.discourse.pairs import Pairs, pairs_of
from resolver.discourse.ranker import Ranking, by_mention, numbered, sigmoid
from resolver.discourse.verdicts import Verdict
from resolver.methods.base import Method, sheet_of, text_order
from resolver.syntax.cases import Case
from resolver.weights import label_numbers, load_arrays

# Of the labels of a mention: the pronoun or the kind of phrase, and the head noun.
LEXICAL = slice(0, 2)
DESCRIPTION = 0.9
PRONOUN_THRESHOLD, NOUN_THRESHOLD = 0.1, 0.5


def columns_of(sheet: Sheet, pairs: Pairs, words: np.ndarray, pair_values: int, labels: int) -> np.ndarray:
    """Each pair's active features: the pair's own, then the words of each mention.

    Pronouns have their own set.
    """
    active = np.hstack(
        [pairs.features, pair_values + words[pairs.rows], pair_values + labels + words[pairs.columns]]
    )
    return active + (sheet["family"][pairs.rows, None] > 0) * (pair_values + 2 * labels)


def _described(sheet: Sheet, pairs: Pairs) -> np.ndarray:
    """The lecture links an appositive or a predicate noun to what it describes; the training corpora do
    not.
    """
    definite = sheet["determiner"][pairs.rows] < 3
    return DESCRIPTION * definite * (sheet["partner"][pairs.rows] == sheet["head"][pairs.columns])


class Classifier(Method):
    """Logistic regression on pairs, with a threshold.

    A mention joins its best antecedent, or all above it.
    """

    name = "classifier"
    uses_index = False

    def rank(self, sheet: Sheet) -> Ranking:
        """Each pair's probability, by itself."""
        if not len(sheet):
            return Ranking([], [], [], [])
        arrays, numbers = load_arrays(self.name), label_numbers(self.name)
        words = numbered([sheet.labels(number)[LEXICAL] for number in range(len(sheet))], numbers)
        sizes = int(arrays["pair_values"]), len(numbers) + 1
        scored = (
            (
                pairs,
                np.maximum(
                    sigmoid(arrays["weights"][columns_of(sheet, pairs, words, *sizes)].sum(1)),
                    _described(sheet, pairs),
                ),
            )
            for pairs in pairs_of(sheet, self.corpus)
        )
        return super().rank(sheet)._replace(antecedents=by_mention(len(sheet), scored))

    def _best_first(self, reading: Reading, number: int, options: list[Option], threshold: float) -> Verdict:
        probability = dict(reading.ranking.antecedents[number])
        scores = [probability[option.likeliest] for option in options]
        if (best := max(scores, default=0.0)) <= threshold:
            return Verdict(scores, None, self.name, 1 - best, "none").because(f"no pair is above {threshold}")
        return Verdict(scores, scores.index(best), self.name, best).because(
            f"the best pair above {threshold}"
        )

    def choose(self, reading: Reading, number: int, options: list[Option]) -> Verdict:
        """The best antecedent above the threshold."""
        return self._best_first(reading, number, options, PRONOUN_THRESHOLD)

    def choose_for_noun(self, reading: Reading, number: int, options: list[Option]) -> Verdict:
        """The best antecedent above the threshold. In the graph every pair above it is an edge."""
        verdict = self._best_first(reading, number, options, NOUN_THRESHOLD)
        if self.settings.decoding == "graph":
            for place, (option, score) in enumerate(zip(options, verdict.scores, strict=True)):
                if score > NOUN_THRESHOLD and place != verdict.choice:
                    reading.entities.merge(reading.entities.of[number], option.entity)
        return verdict

    def answer(self, case: Case) -> Verdict:
        """The candidate with the best pair, if it is above the threshold."""
        sheet, number = sheet_of(case)
        by_head = {sheet.mentions[other].head: p for other, p in self.rank(sheet).antecedents[number]}
        scores = np.array([by_head.get(mention.head, 0.0) if mention else 0.0 for mention in case.candidates])
        if scores.max() <= PRONOUN_THRESHOLD:
            return Verdict(scores.tolist(), None, self.name).because(f"no pair is above {PRONOUN_THRESHOLD}")
        return Verdict.most_probable(scores, text_order(case), self.name).because("the best pair")
