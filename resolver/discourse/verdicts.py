"""A method's answer to one case."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from resolver.results import Evidence


@dataclass
class Verdict:
    """A score for each candidate, and the chosen one's number. With no choice, `kind` says why."""

    scores: list[float]
    choice: int | None
    decided_by: str
    confidence: float = 0.0
    kind: str = "abstained"
    reasons: list[str] = field(default_factory=list)
    evidence: list[Evidence] = field(default_factory=list)
    trace: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def most_probable(cls, probabilities: np.ndarray, order: list[Any], decided_by: str) -> Verdict:
        """The verdict of a distribution over the candidates and, if it is one longer, "none of these".

        A tie goes to the least of `order`, so that the candidates' own order never matters.
        """
        shares = np.round(probabilities.astype(np.float64), 6).tolist()
        scores = shares[: len(order)]
        choice = min(range(len(order)), key=lambda number: (-scores[number], order[number]))
        if len(shares) > len(order) and shares[-1] > scores[choice]:
            return cls(scores, None, decided_by, shares[-1], "none")
        return cls(scores, choice, decided_by, scores[choice])

    def because(self, reason: str) -> Verdict:
        """Add a reason."""
        self.reasons.append(reason)
        return self


def margins_of(parts: Mapping[str, np.ndarray], best: int, rival: int) -> dict[str, Any]:
    """For a trace: the log-odds by which each source puts the answer ahead, and the source that does most."""
    margins = {name: round(float(values[best] - values[rival]), 3) for name, values in parts.items()}
    return {"source": max(margins, key=margins.__getitem__), "margins": margins}
