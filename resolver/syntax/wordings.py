"""Choose between two readings of a word, by a logistic model learned from text that spells the choice out.

The model is a weight for each clue, and a clue starts with the name of its choice.
"""

import math
import re
from collections.abc import Sequence

from resolver.weights import label_numbers, load_arrays

CONTEXT = 80
_WORD = re.compile(r"\w+(?:[-']\w+)*|\S")


def words_of(text: str) -> list[str]:
    """The words and marks of a short text."""
    return _WORD.findall(text.replace("’", "'"))


def chance(choice: str, clues: Sequence[str]) -> float:
    """The probability of a choice's first reading."""
    numbers, weights = label_numbers("wordings"), load_arrays("wordings")["weights"]
    return 1 / (1 + math.exp(-weights[[numbers.get(f"{choice} {clue}", 0) for clue in clues]].sum()))
