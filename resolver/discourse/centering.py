"""Pronoun resolution by centering (Brennan, Friedman and Pollard 1987): generate, filter and rank."""

from collections.abc import Iterator
from itertools import combinations, product

from resolver.discourse.centers import (
    TRANSITIONS,
    Centers,
    Realisation,
    by_salience,
    mentions_of,
    next_centers,
)
from resolver.discourse.scores import Ruling
from resolver.discourse.trails import Rival, Trails
from resolver.discourse.verdicts import Verdict
from resolver.syntax.constraints import agreement, binding_allows
from resolver.syntax.words import THIRD_PERSON

MOST_PRONOUNS, MOST_READINGS_EACH = 4, 4
CONFIDENCE, FALLBACK_CONFIDENCE = 0.7, 0.5


class Centerer:
    """Rules on pronouns from left to right, and keeps the centers of the sentences that it has passed."""

    def __init__(self, trails: Trails) -> None:
        self._trails, self._sheet = trails, trails.scores.sheet
        self._sentence, self._centers = 0, Centers()

    def _ranked(self, sentence: int) -> list[int]:
        parse, mentions = self._sheet.parse, self._sheet.mentions
        numbers = mentions_of(mentions, parse.sentences[sentence])
        return by_salience(parse, mentions, filter(self._trails.scores.refers_to_a_phrase, numbers))

    def _centers_of(self, previous: Centers, ranked: list[int], trail_of: dict[int, int]) -> Centers:
        trails, mentions = self._trails.of, self._sheet.mentions
        return next_centers(
            previous, [Realisation(trail_of.get(n, trails[n]), mentions[n].is_pronoun) for n in ranked]
        )

    def _previous(self, sentence: int) -> Centers:
        while self._sentence < sentence:
            self._centers = self._centers_of(self._centers, self._ranked(self._sentence), {})
            self._sentence += 1
        return self._centers

    def _readings(self, number: int, rivals: list[Rival]) -> Iterator[tuple[int, Centers]]:
        """Every way to give this pronoun and the next few a center of the last sentence."""
        parse, mentions, trails = self._sheet.parse, self._sheet.mentions, self._trails
        sentence = parse.sentence_of[mentions[number].head]
        previous, ranked = self._previous(sentence), self._ranked(sentence)
        choices: dict[int, list[int]] = {}
        trail_of: dict[int, int] = {}
        for other in sorted(n for n in ranked if n >= number):
            if mentions[other].family in THIRD_PERSON and len(choices) < MOST_PRONOUNS:
                found = rivals if other == number else trails.fitting(other)
                fit = {
                    rival.trail: agreement(mentions[other].family, mentions[rival.nearest]) for rival in found
                }
                centers = [trail for trail in previous.forward if isinstance(trail, int) and trail in fit]
                choices[other] = sorted(centers, key=lambda trail: -fit[trail])[:MOST_READINGS_EACH]
            elif (link := trails.best_link(other)) is not None:
                trail_of[other] = trails.of[link]
        choices = {other: found for other, found in choices.items() if found}
        for chosen in product(*choices.values()) if number in choices else ():
            trail_of |= zip(choices, chosen, strict=True)
            shared = (
                (mentions[a], mentions[b]) for a, b in combinations(choices, 2) if trail_of[a] == trail_of[b]
            )
            if all(a.family == b.family and binding_allows(parse, b, a) for a, b in shared):
                yield trail_of[number], self._centers_of(previous, ranked, trail_of)

    def rule(self, number: int, rivals: list[Rival]) -> Ruling:
        """Choose among rivals that fit the pronoun, nearest first."""
        sheet, sentences = self._sheet, self._sheet["sentence"]
        if not rivals:
            return Ruling(
                [], Verdict([], None, "centering", kind="none").because("nothing nearby agrees with it")
            )
        readings = [pair for pair in self._readings(number, rivals) if not pair[1].violation]
        nearest = [
            rival.nearest for rival in rivals if sentences[rival.nearest] == sentences[rivals[0].nearest]
        ]
        within = any(sentences[n] == sentences[number] and sheet["salience"][n] == 0 for n in nearest)
        if readings and not within:
            trail, centers = min(
                readings, key=lambda pair: TRANSITIONS.index(pair[1].transition or TRANSITIONS[-1])
            )
            confidence = CONFIDENCE
            reason = f"the best of {len(readings)} readings has the transition {centers.transition}"
        else:
            # Centering says nothing of an antecedent in the same sentence, or further back than the last one.
            trail = self._trails.of[by_salience(sheet.parse, sheet.mentions, nearest)[0]]
            confidence = FALLBACK_CONFIDENCE
            reason = "the most salient fitting mention of the nearest sentence with one"
        scores = [float(rival.trail == trail) for rival in rivals]
        verdict = Verdict(scores, scores.index(1.0), "centering", confidence).because(reason)
        return Ruling([rival.nearest for rival in rivals], verdict)
