"""Rates with intervals, calibration, and the paired test between two methods."""

import math
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from scipy.stats import binomtest

type Json = dict[str, Any]
type Answered = tuple[float, bool]
"""An answer's confidence, and whether it was right."""

BINS = 10
CURVE_POINTS = 50


def share(part: float, whole: float) -> float:
    """`part / whole`, or 0 of nothing."""
    return part / whole if whole else 0.0


def rate(count: int, total: int) -> Json:
    """A proportion with its 95% Wilson interval. Of no cases, the three figures are None."""
    if not total:
        return {"count": 0, "total": 0, "value": None, "low": None, "high": None}
    low, high = binomtest(count, total).proportion_ci(method="wilson")
    figures = {"value": count / total, "low": float(low), "high": float(high)}
    return {"count": count, "total": total, **{name: round(value, 6) for name, value in figures.items()}}


def rate_of(cases: Iterable[bool]) -> Json:
    """The `rate` of the cases that are true."""
    listed = list(cases)
    return rate(sum(listed), len(listed))


def f_score(recall: float, precision: float) -> Json:
    """Recall, precision and their harmonic mean."""
    f1 = share(2 * recall * precision, recall + precision)
    return {"recall": round(recall, 6), "precision": round(precision, 6), "f1": round(f1, 6)}


def set_score(matched: int, gold: int, predicted: int) -> Json:
    """`f_score` of a predicted set against a gold one, with the three counts."""
    counts = {"matched": matched, "gold": gold, "predicted": predicted}
    return f_score(share(matched, gold), share(matched, predicted)) | counts


def calibration_error(decisions: Sequence[Answered]) -> float | None:
    """Expected calibration error (Naeini, Cooper and Hauskrecht 2015) over ten bins of equal width."""
    gaps: list[list[float]] = [[] for _ in range(BINS)]
    for confidence, right in decisions:
        gaps[min(int(confidence * BINS), BINS - 1)].append(confidence - right)
    return round(sum(abs(math.fsum(gap)) for gap in gaps) / len(decisions), 6) if decisions else None


def coverage_curve(decisions: Iterable[Answered], total: int) -> list[Json]:
    """Accuracy against coverage as the confidence threshold falls, at fifty thresholds or fewer."""
    points: dict[int, Json] = {}
    answered = right = 0
    for confidence, tied in groupby(sorted(decisions, reverse=True), key=lambda decision: decision[0]):
        for _, correct in tied:
            answered += 1
            right += correct
        points[math.ceil(CURVE_POINTS * answered / total)] = {
            "confidence": round(confidence, 6),
            "coverage": round(answered / total, 6),
            "accuracy": round(right / answered, 6),
        }
    return list(points.values())


def paired_test(differences: Iterable[int]) -> float:
    """The exact two-sided p-value of a sign-flip test on one method's lead in each group of twins.

    Twins are not independent, so they flip together. On groups of one this is McNemar's exact test.
    """
    sizes = list(differences)
    chances = np.ones(1)
    for size in filter(None, sizes):
        chances = np.convolve(chances, [0.5, *[0.0] * (2 * abs(size) - 1), 0.5])
    sums = np.arange(len(chances)) - len(chances) // 2
    return min(1.0, float(chances[np.abs(sums) >= abs(sum(sizes))].sum()))
