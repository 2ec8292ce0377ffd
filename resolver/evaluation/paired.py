"""Two resolvers on the same data: each one's score, the difference, its interval and its significance.

Twins, and the pronouns of one document, are not independent. So the unit that is resampled or swapped is
a group of twins or a document. The generator is seeded, and the figures are the same on every run.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from resolver.evaluation.coreference import conll_counts, conll_of_counts
from resolver.evaluation.judging import DocumentScore
from resolver.evaluation.question_metrics import Outcome
from resolver.evaluation.statistics import paired_test, share

RESAMPLES = 2_000
SWAPS = 9_999
SIGNIFICANT = 0.05
# With fewer units than this, not even a lead in every one of them is significant.
FEWEST_UNITS = 6


class Estimate(NamedTuple):
    """A figure as a fraction of 1, with its 95% percentile-bootstrap interval. One unit gives no interval."""

    value: float
    low: float | None
    high: float | None

    def points(self, sign: str = "") -> str:
        """In percentage points, such as "71.2 (68.0 to 74.1)". With `sign` "+", gains have a plus."""
        value, *ends = (f"{100 * figure:{sign}.1f}" for figure in self if figure is not None)
        return f"{value} ({' to '.join(ends)})" if ends else value


class Measure(NamedTuple):
    """A score as a function of the sum of `counts`, which has a row for each unit."""

    name: str
    unit: str
    counts: np.ndarray
    score: Callable[[np.ndarray], float]

    def resampled(self) -> np.ndarray:
        """The score of all the units, then of each resample. Measures of equal length draw the same units."""
        size, generator = len(self.counts), np.random.default_rng(0)
        draws = (generator.integers(size, size=size) for _ in range(RESAMPLES if size > 1 else 0))
        totals = (np.bincount(drawn, minlength=size) @ self.counts for drawn in draws)
        return np.array([self.score(self.counts.sum(axis=0)), *map(self.score, totals)])


def estimate(resampled: np.ndarray) -> Estimate:
    """The estimate of `Measure.resampled`, or of the difference of two."""
    low, high = (
        np.quantile(resampled[1:], [0.025, 0.975]).round(6).tolist() if resampled[1:].size else [None] * 2
    )
    return Estimate(round(float(resampled[0]), 6), low, high)


def _accuracy(totals: np.ndarray) -> float:
    return share(*totals)


def accuracy_measures(groups: Sequence[str], right: Sequence[bool]) -> list[Measure]:
    """Accuracy over some items, each of which has the name of its group of twins and is right or not."""
    members: dict[str, list[bool]] = {}
    for group, correct in zip(groups, right, strict=True):
        members.setdefault(group, []).append(correct)
    counts = np.array([(sum(group), len(group)) for group in members.values()], dtype=float)
    return [Measure("accuracy", "groups of twins", counts, _accuracy)] if members else []


def question_measures(outcomes: Sequence[Outcome]) -> list[Measure]:
    """Accuracy over all the items, by group of twins."""
    return accuracy_measures([one.item.group for one in outcomes], [one.right for one in outcomes])


def document_measures(scores: Sequence[DocumentScore]) -> list[Measure]:
    """CoNLL F1 and, if any pronoun is scored, the accuracy of third-person pronouns, both by document."""
    chains = np.array([conll_counts(score.key, score.response) for score in scores])
    right = [[j.chain.right for j in score.judgements if j.scored] for score in scores]
    pronouns = np.array([(sum(one), len(one)) for one in right], dtype=float)
    measures = [
        Measure("CoNLL F1", "documents", chains, conll_of_counts),
        Measure("pronouns right", "documents", pronouns, _accuracy),
    ]
    return measures[: bool(scores) + any(right)]


def p_value(first: Measure, second: Measure) -> float:
    """The two-sided chance of so large a difference if each unit's two results were swapped at random.

    It is exact for an accuracy, and estimated from random swaps for CoNLL F1 (Noreen's randomisation test).
    """
    moves = second.counts - first.counts
    if first.score is _accuracy:
        return round(paired_test(moves[:, 0].astype(int).tolist()), 6)
    one, other = first.counts.sum(axis=0), second.counts.sum(axis=0)
    observed, generator = abs(first.score(other) - first.score(one)), np.random.default_rng(0)
    moved = (generator.integers(2, size=len(moves)) @ moves for _ in range(SWAPS))
    as_large = sum(
        abs(first.score(other - move) - first.score(one + move)) >= observed - 1e-9 for move in moved
    )
    return round((1 + int(as_large)) / (1 + SWAPS), 6)


class Change(NamedTuple):
    """One measure before and after, over a number of `units`."""

    name: str
    unit: str
    units: int
    before: Estimate
    after: Estimate
    difference: Estimate
    p: float

    @property
    def verdict(self) -> str:
        """What may be concluded, in a few words."""
        if self.p < SIGNIFICANT:
            return "better" if self.difference.value > 0 else "worse"
        if self.difference.value <= 0:
            return "nothing gained"
        if self.units < FEWEST_UNITS:
            return f"higher, but too few {self.unit} ({self.units}) to rule out chance"
        return "higher, but within chance"

    def __str__(self) -> str:
        scores = f"{self.before.points()} before, {self.after.points()} after"
        return f"{self.name}: {scores}; {self.difference.points('+')}, p = {self.p:.3f}: {self.verdict}"


def changes(before: Sequence[Measure], after: Sequence[Measure]) -> list[Change]:
    """Compare the `question_measures` or `document_measures` of two runs on the same data."""
    found = []
    for first, second in zip(before, after, strict=True):
        old, new = first.resampled(), second.resampled()
        estimates = estimate(old), estimate(new), estimate(new - old)
        found.append(Change(first.name, first.unit, len(first.counts), *estimates, p_value(first, second)))
    return found
