"""Wildcard patterns, and the exact test of whether a sentence matches one."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from indexing.errors import InputError
from indexing.words import split_words

WILDCARD = "*"
MAX_GAP = 15
MAX_WORDS = 64
MAX_ALTERNATIVES = 900

# The words that may stand in one place, sorted; and such places side by side.
type Slot = tuple[str, ...]
type SlotRun = tuple[Slot, ...]
type PatternLike = str | Sequence[str | Collection[str]]


class PatternTooBroad(InputError):
    """The search would take too long. This depends on the index and the pattern, never on a clock."""


@dataclass(frozen=True)
class Pattern:
    """Phrases in order, with 1 to `MAX_GAP` words between each and the next."""

    phrases: tuple[SlotRun, ...]

    @classmethod
    def parse(cls, pattern: PatternLike) -> Pattern:
        """Read text such as `"* shot * but *"`, or a list of texts and collections of alternative words."""
        phrases: list[list[Slot]] = [[]]
        for item in [pattern] if isinstance(pattern, str) else pattern:
            if isinstance(item, str):
                first, *others = [_slots([part]) for part in item.split(WILDCARD)]
                phrases[-1] += first
                phrases += others
            else:
                phrases[-1] += _slots(item)
        slots = [slot for phrase in phrases for slot in phrase]
        if not slots:
            raise InputError("the pattern needs at least one word, as in '* thanked * because *'")
        if len(slots) > MAX_WORDS or sum(map(len, slots)) > MAX_ALTERNATIVES:
            raise PatternTooBroad(f"a pattern may have {MAX_WORDS} words and {MAX_ALTERNATIVES} alternatives")
        return cls(tuple(tuple(phrase) for phrase in phrases if phrase))

    @property
    def slots(self) -> list[Slot]:
        """Each distinct slot once."""
        return sorted({slot for phrase in self.phrases for slot in phrase})

    def matches(self, words: Sequence[str]) -> bool:
        starts: Collection[int] = range(len(words))
        for phrase in self.phrases:
            for slot in phrase:
                starts = [place + 1 for place in starts if place < len(words) and words[place] in slot]
            if not starts:
                return False
            starts = {end + gap for end in starts for gap in range(1, MAX_GAP + 1)}
        return True


def _slots(alternatives: Collection[str]) -> list[Slot]:
    """One slot for the alternatives that are single words; a phrase counts only if it is the sole one."""
    spelled = {tuple(split_words(alternative)) for alternative in alternatives}
    if len(spelled) == 1:
        return [(word,) for word in spelled.pop()]
    single = sorted(words[0] for words in spelled if len(words) == 1)
    if not single:
        raise InputError(f"alternatives must be single words, not {sorted(alternatives)}")
    return [tuple(single)]
