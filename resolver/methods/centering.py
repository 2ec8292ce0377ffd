"""Pronoun resolution by centering (Brennan, Friedman and Pollard 1987): generate, filter and rank."""

from collections.abc import Iterator
from itertools import combinations, product

from resolver.discourse.centers import (
    TRANSITIONS,
    Centers,
    Realisation,
    by_salience,
    centers_of,
    mentions_of,
    next_centers,
)
from resolver.discourse.entities import Entity, Option
from resolver.discourse.linking import Reading, link
from resolver.discourse.mention_features import Sheet
from resolver.discourse.verdicts import Verdict
from resolver.methods.base import Method, places_of, sheet_of, text_order
from resolver.syntax.cases import Case
from resolver.syntax.constraints import POSSIBLE, agreement, binding_allows
from resolver.syntax.words import THIRD_PERSON

MOST_PRONOUNS, MOST_READINGS_EACH = 4, 4
CONFIDENCE, FALLBACK_CONFIDENCE = 0.7, 0.5


def _agreeing(reading: Reading, number: int, options: list[Option]) -> list[Option]:
    mentions, decisions = reading.sheet.mentions, reading.decisions
    empty = ("expletive", "clause")
    options = [
        o for o in options if o.nearest not in decisions or decisions[o.nearest].verdict.kind not in empty
    ]
    return [
        option
        for option in options
        if agreement(mentions[number].family, mentions[option.nearest]) >= POSSIBLE
    ]


class _Chooser:
    """Keeps the centers of the sentences that have been read."""

    def __init__(self) -> None:
        self._sentence, self._centers = 0, Centers()

    def _previous(self, reading: Reading, sentence: int) -> Centers:
        while self._sentence < sentence:
            self._centers = centers_of(reading, self._sentence, self._centers)
            self._sentence += 1
        return self._centers

    def _readings(
        self, reading: Reading, number: int, options: list[Option]
    ) -> Iterator[tuple[Entity, Centers]]:
        """Every way to give this pronoun and the next few a center of the last sentence that binding
        allows.
        """
        parse, mentions = reading.sheet.parse, reading.sheet.mentions
        sentence = parse.sentence_of[mentions[number].head]
        previous, numbers = self._previous(reading, sentence), mentions_of(reading, sentence)
        choices: dict[int, list[Entity]] = {}
        entity_of = {n: reading.entities.of[n] for n in numbers}
        for other in range(number, numbers.stop):
            found = options if other == number else reading.options(other)
            if mentions[other].family in THIRD_PERSON and len(choices) < MOST_PRONOUNS:
                fit = {
                    o.entity: agreement(mentions[other].family, mentions[o.nearest])
                    for o in _agreeing(reading, other, found)
                }
                centers = [
                    entity for entity in previous.forward if isinstance(entity, Entity) and entity in fit
                ]
                choices[other] = sorted(centers, key=lambda entity: -fit[entity])[:MOST_READINGS_EACH]
            elif likely := [option.entity for option in found if option.probability > 0.5]:
                entity_of[other] = likely[0]
        choices = {other: entities for other, entities in choices.items() if entities}
        ranked = by_salience(reading, numbers)
        for chosen in product(*choices.values()) if number in choices else ():
            entity_of |= dict(zip(choices, chosen, strict=True))
            shared = ((a, b) for a, b in combinations(choices, 2) if entity_of[a] is entity_of[b])
            if all(
                binding_allows(parse, mentions[b], mentions[a]) and mentions[a].family == mentions[b].family
                for a, b in shared
            ):
                realised = [Realisation(entity_of[n], mentions[n].is_pronoun) for n in ranked]
                yield entity_of[number], next_centers(previous, realised)

    def __call__(self, reading: Reading, number: int, options: list[Option]) -> Verdict:
        readings = [pair for pair in self._readings(reading, number, options) if not pair[1].violation]
        fitting = _agreeing(reading, number, options)
        sentences = reading.sheet["sentence"]
        nearest = [option for option in fitting if sentences[option.nearest] == sentences[fitting[0].nearest]]
        within = [
            o
            for o in nearest
            if sentences[o.nearest] == sentences[number] and reading.sheet["salience"][o.nearest] == 0
        ]
        if readings and not within:
            entity, centers = min(
                readings, key=lambda pair: TRANSITIONS.index(pair[1].transition or TRANSITIONS[-1])
            )
            confidence, reason = (
                CONFIDENCE,
                f"the best of {len(readings)} readings has the transition {centers.transition}",
            )
        elif nearest:
            # Centering says nothing of an antecedent in the same sentence, or further back than the last one.
            entity = reading.entities.of[by_salience(reading, [option.nearest for option in nearest])[0]]
            confidence, reason = (
                FALLBACK_CONFIDENCE,
                "the most salient fitting mention of the nearest sentence with one",
            )
        else:
            return Verdict([], None, "centering", kind="none").because("nothing nearby agrees with it")
        scores = [float(option.entity is entity) for option in options]
        return Verdict(scores, scores.index(1.0), "centering", confidence).because(reason)


class Centering(Method):
    """Prefers the reading that continues the center. Noun phrases are linked by the ranker."""

    name = "centering"
    uses_index = False

    def read(self, sheet: Sheet) -> Reading:
        """Resolve a whole text."""
        return link(sheet, self.rank(sheet), _Chooser(), self.choose_for_noun)

    def answer(self, case: Case) -> Verdict:
        """Read up to the pronoun, and choose among the candidates' entities."""
        (sheet, number), choose = sheet_of(case), _Chooser()
        reading = link(sheet, self.rank(sheet), choose, self.choose_for_noun, stop=number)
        options = reading.options(number)
        places = places_of(case, reading, options)
        offered = sorted({place for place in places if place is not None})
        verdict = choose(reading, number, [options[place] for place in offered])
        if verdict.choice is None:
            return Verdict([0.0] * len(places), None, self.name, reasons=verdict.reasons)
        verdict.scores = [float(place == offered[verdict.choice]) for place in places]
        verdict.choice = min(range(len(places)), key=lambda n: (-verdict.scores[n], text_order(case)[n]))
        return verdict
