"""What a linker gives the decoder. Ints are mention numbers."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from resolver.discourse.mention_features import Sheet
from resolver.discourse.network import KINDS
from resolver.discourse.verdicts import Verdict

type Chances = list[tuple[int, float]]
"""Some mentions' numbers, each with a probability."""
"""Possible antecedents, nearest first, each with its probability."""

NONE, EXPLETIVE, CLAUSE, SPLIT = map(KINDS.index, ("none", "expletive", "clause", "split"))


class Ruling(NamedTuple):
    """A verdict that takes the place of a pronoun's scores. Its scores follow `mentions`."""

    mentions: list[int]
    verdict: Verdict


class ClauseGuess(NamedTuple):
    """The token of the verb that a pronoun for a clause stands for, and the chance that it is that one."""

    verb: int
    probability: float


@dataclass
class LinkScores:
    """How likely each antecedent of each mention is, and each of the `KINDS` of having none.

    `members` has, for each "they", the chance that it includes each earlier mention. `listed` is the chance
    that a mention is a person, place, organisation or vehicle, and `extents` has its tokens in a chain.
    `events` is by a pronoun's head. `traces` says what weighed in where a pronoun was scored again.
    """

    sheet: Sheet
    antecedents: list[Chances]
    kinds: np.ndarray
    members: dict[int, Chances]
    listed: np.ndarray
    extents: list[tuple[int, int]]
    events: dict[int, ClauseGuess] = field(default_factory=dict)
    rulings: dict[int, Ruling] = field(default_factory=dict)
    traces: dict[int, dict[str, Any]] = field(default_factory=dict)

    def refers_to_a_phrase(self, number: int) -> bool:
        """Whether a pronoun is more likely than not to be neither empty, nor for a clause, nor split."""
        return bool(self.kinds[number, EXPLETIVE:].sum() < 0.5)
