"""The interface that every method has."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from resolver.discourse.entities import Option
from resolver.discourse.linking import Reading, link, ranked_choice
from resolver.discourse.mention_features import Sheet
from resolver.discourse.ranker import Ranking, rank
from resolver.discourse.verdicts import Verdict
from resolver.examples.corpus import Corpus
from resolver.syntax.cases import Case, case_among
from resolver.syntax.constraints import POSSIBLE, agreement
from resolver.syntax.mentions import Mention, mentions_in

MOST_OPTIONS = 5
SENTENCES_BACK = 2
ONLY_FIT_CONFIDENCE = 0.75


@dataclass(frozen=True)
class Settings:
    """What the caller chose."""

    index: Path
    reader: str = "large"
    decoding: str = "best-first"
    model: Path | None = None


class Method:
    """A method must `answer` a case. That is enough for whole texts too; the other steps may be replaced."""

    name = ""
    uses_index = True

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @cached_property
    def corpus(self) -> Corpus:
        """The index and its counts."""
        return Corpus(self.settings.index if self.uses_index else None)

    def answer(self, case: Case) -> Verdict:
        """Choose among a pronoun's candidates."""
        raise NotImplementedError

    def rank(self, sheet: Sheet) -> Ranking:
        """Score every mention's possible antecedents."""
        return rank(sheet, self.corpus)

    def choose_for_noun(self, reading: Reading, number: int, options: list[Option]) -> Verdict:
        """Choose a noun phrase's entity."""
        return ranked_choice(reading, number, options)

    def choose(self, reading: Reading, number: int, options: list[Option]) -> Verdict:
        """Choose a third-person pronoun's entity: `answer` decides among the nearest ones that agree."""
        places = fitting(reading, number, options)[:MOST_OPTIONS]
        if not places:
            return Verdict([], None, "agreement", kind="none").because("nothing nearby agrees with it")
        if len(places) == 1:
            verdict = Verdict([1.0], 0, "agreement", ONLY_FIT_CONFIDENCE).because(
                "nothing else nearby agrees with it"
            )
        else:
            verdict = self.answer(case_for(reading, number, [options[place] for place in places]))
        return spread(verdict, places, len(options))

    def read(self, sheet: Sheet) -> Reading:
        """Resolve a whole text."""
        return link(sheet, self.rank(sheet), self.choose, self.choose_for_noun)


def fitting(reading: Reading, number: int, options: list[Option]) -> list[int]:
    """The places of the named entities in the last few sentences that agree with a pronoun."""
    mentions, sentences = reading.sheet.mentions, reading.sheet["sentence"]
    return [
        place
        for place, option in enumerate(options)
        if sentences[number] - sentences[option.nearest] <= SENTENCES_BACK
        and option.anchor.mentions
        and agreement(mentions[number].family, mentions[option.nearest]) >= POSSIBLE
    ]


def case_for(reading: Reading, number: int, options: list[Option]) -> Case:
    """The case of a document's pronoun among some of its options."""
    mentions = reading.sheet.mentions
    nearest = [mentions[option.nearest] for option in options]
    named = [
        mentions[option.anchor.mentions[0]] if mention.is_pronoun and option.anchor.mentions else mention
        for option, mention in zip(options, nearest, strict=True)
    ]
    return case_among(reading.sheet.parse, mentions[number], nearest, named)


def spread(verdict: Verdict, places: list[int], size: int) -> Verdict:
    """A verdict on some options as one on them all."""
    scores = [0.0] * size
    for place, score in zip(places, verdict.scores, strict=True):
        scores[place] = score
    return replace(verdict, scores=scores, choice=None if verdict.choice is None else places[verdict.choice])


def sheet_of(case: Case) -> tuple[Sheet, int]:
    """The mentions of a case's text, the case's own among them, and the pronoun's number."""
    given = {mention.head: mention for mention in (*case.candidates, case.pronoun) if mention}
    found = [m for m in mentions_in(case.parse) if m.head not in given]
    mentions: list[Mention] = sorted([*found, *given.values()], key=lambda mention: mention.head)
    return Sheet(case.parse, mentions), mentions.index(case.pronoun)


def places_of(case: Case, reading: Reading, options: list[Option]) -> list[int | None]:
    """For each candidate, the place of the option that is its entity."""
    number_of = {mention.head: number for number, mention in enumerate(reading.sheet.mentions)}
    place_of = {option.entity: place for place, option in enumerate(options)}
    return [place_of.get(reading.entities.of[number_of[m.head]]) if m else None for m in case.candidates]


def salience(case: Case, method: Method) -> np.ndarray:
    """The probability of each candidate's entity by a method's ranking of the text, and last that of any
    other.
    """
    sheet, number = sheet_of(case)
    reading = link(sheet, method.rank(sheet), ranked_choice, method.choose_for_noun, stop=number)
    options = reading.options(number)
    places = places_of(case, reading, options)
    shares = [0.0 if place is None else options[place].probability / places.count(place) for place in places]
    return np.array([*shares, max(1 - sum(shares), 0.0)])


def text_order(case: Case) -> list[tuple[bool, int, str]]:
    """Keys that break a tie towards the earlier candidate, whatever the order in which they were given."""
    return [(span.start is None, span.start or 0, span.text) for span in case.question.candidates]
