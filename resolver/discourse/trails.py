"""Provisional entities, called trails: the mentions whose best links lead back to one first mention."""

from collections.abc import Iterator
from typing import NamedTuple

from resolver.discourse.mask import against
from resolver.discourse.scores import NONE, LinkScores
from resolver.syntax.cases import Case, case_among
from resolver.syntax.words import THIRD_PERSON

_FITS = 0.4


class Rival(NamedTuple):
    """The antecedents of a pronoun that lie on one trail. `named` is that trail's noun phrase, if any."""

    trail: int
    probability: float
    nearest: int
    named: int | None
    members: list[int]


class Trails:
    """A document's trails so far. `of` has, for each mention, the first mention of its trail."""

    def __init__(self, scores: LinkScores) -> None:
        self.scores = scores
        self.of = list(range(len(scores.sheet)))
        self._named = [None if m.is_pronoun else n for n, m in enumerate(scores.sheet.mentions)]

    def rivals(self, number: int) -> list[Rival]:
        """The trails that a mention may join, nearest first."""
        grouped: dict[int, list[tuple[int, float]]] = {}
        for other, probability in self.scores.antecedents[number]:
            grouped.setdefault(self.of[other], []).append((other, probability))
        return [
            Rival(
                trail, sum(p for _, p in links), links[0][0], self._named[links[0][0]], [n for n, _ in links]
            )
            for trail, links in grouped.items()
        ]

    def fitting(self, number: int) -> list[Rival]:
        """Those rivals of a pronoun that agreement and binding have nothing against."""
        parse, mentions = self.scores.sheet.parse, self.scores.sheet.mentions
        return [
            rival
            for rival in self.rivals(number)
            if against(parse, mentions[number], mentions[rival.nearest]) < _FITS
            and self.scores.refers_to_a_phrase(rival.nearest)
        ]

    def case(self, number: int, rivals: list[Rival]) -> Case:
        """A pronoun and some of its rivals as a question."""
        mentions = self.scores.sheet.mentions
        nearest = [mentions[rival.nearest] for rival in rivals]
        named = [mentions[rival.nearest if rival.named is None else rival.named] for rival in rivals]
        return case_among(self.scores.sheet.parse, mentions[number], nearest, named)

    def best_link(self, number: int) -> int | None:
        """The antecedent that a ruling or else the scores prefer to none."""
        if ruling := self.scores.rulings.get(number):
            return None if ruling.verdict.choice is None else ruling.mentions[ruling.verdict.choice]
        best = max(self.rivals(number), key=lambda rival: rival.probability, default=None)
        kinds = self.scores.kinds[number]
        return best.nearest if best and best.probability > max(kinds[NONE] / 2, *kinds[1:]) else None

    def follow(self, number: int) -> None:
        """Put a mention on the trail of its best link."""
        if (other := self.best_link(number)) is not None:
            self.of[number] = self.of[other]
            if self.scores.sheet.mentions[number].is_pronoun:
                self._named[number] = self._named[other]

    def pronouns(self, stop: int | None = None) -> Iterator[int]:
        """Each third-person pronoun that may refer to a phrase. Its trail follows what the caller decides."""
        for number, mention in enumerate(self.scores.sheet.mentions[:stop]):
            if mention.family in THIRD_PERSON and self.scores.refers_to_a_phrase(number):
                yield number
            if self.scores.antecedents[number]:
                self.follow(number)
