"""Vary labelled questions to teach what they lack: rare names, "none of these", and no obvious answer."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from indexing.errors import InputError
from resolver.results import Question
from resolver.syntax.questions import make_question
from resolver.training.questions_data import Twins

_RENAMED = 0.15
_NONE_ALLOWED = 0.25
_NONE_RIGHT = 0.025
_UNDECIDED = 0.06
_LONGEST_CUE = 2
_NAME = re.compile(r"[A-Z][a-z]{2,}")
_GENDERED = re.compile(r"(?i)\b(s?he|hi[ms]|hers?|himself|herself)\b")


class Variant(NamedTuple):
    """A question and its equally right answers. The number after the last candidate's is "none of these"."""

    question: Question
    answers: tuple[int, ...]


class Cue(NamedTuple):
    """The few words after the pronoun by which a question differs from its twin, and the word before them."""

    start: int
    end: int
    after: str


class Varier:
    """Draws variants of twin groups, with names and cues taken from all the groups given."""

    def __init__(self, groups: Sequence[Twins]) -> None:
        phrases = {c.text for group in groups for item in group for c in item.question.candidates}
        self._names = sorted({w for p in phrases if p.istitle() for w in p.split() if _NAME.fullmatch(w)})
        self._cues: defaultdict[str, list[str]] = defaultdict(list)
        for group in groups:
            if cue := _cue(group):
                self._cues[cue.after].append(group[0].question.text[cue.start : cue.end])

    def draw(self, group: Twins, generator: random.Random) -> list[Variant]:
        """The group's variants for one pass. Twins are varied alike."""
        variants = [
            Variant(item.question, (len(item.question.candidates) if item.answer is None else item.answer,))
            for item in group
        ]
        if generator.random() < _UNDECIDED:
            variants += self._undecided(group, generator)
        if generator.random() < _RENAMED:
            variants = self._renamed(variants, generator)
        if (chance := generator.random()) < _NONE_ALLOWED:
            variants = [_opened(variant, chance < _NONE_RIGHT) for variant in variants]
        return variants

    def _undecided(self, group: Twins, generator: random.Random) -> list[Variant]:
        """The first twin with its cue replaced by an unrelated one, which leaves both answers open."""
        question, cue = group[0].question, _cue(group)
        if cue is None or len(set(self._cues[cue.after])) < 10:
            return []
        text = question.text[: cue.start] + generator.choice(self._cues[cue.after]) + question.text[cue.end :]
        answers = tuple(item.answer for item in group if item.answer is not None)
        return [Variant(replace(question, text=text), answers)]

    def _renamed(self, variants: list[Variant], generator: random.Random) -> list[Variant]:
        """The variants with other names for the candidates, where no gendered word could contradict them."""
        old = sorted({c.text for variant in variants for c in variant.question.candidates})
        if len(self._names) < len(old) or not all(map(_NAME.fullmatch, old)):
            return variants
        new = dict(zip(old, generator.sample(self._names, len(old)), strict=True))
        pattern = re.compile(rf"\b({'|'.join(old)})\b")
        renamed = []
        for question, answers in variants:
            sides = question.text[: question.start], question.text[question.end :]
            if any(_GENDERED.search(side) or any(name in side for name in new.values()) for side in sides):
                return variants
            before, after = (pattern.sub(lambda match: new[match[0]], side) for side in sides)
            place = len(before), len(before) + len(question.pronoun)
            names = [new[candidate.text] for candidate in question.candidates]
            try:
                changed = make_question(before + question.pronoun + after, place, names, question.allow_none)
            except InputError:
                return variants
            renamed.append(Variant(changed, answers))
        return renamed


def _cue(group: Twins) -> Cue | None:
    if len(group) != 2 or group[0].answer == group[1].answer:
        return None
    question = group[0].question
    words, others = (list(re.finditer(r"[\w'-]+", item.question.text)) for item in group)
    differing = [n for n, pair in enumerate(zip(words, others, strict=False)) if pair[0][0] != pair[1][0]]
    if len(words) != len(others) or not differing or not 0 < differing[0] > differing[-1] - _LONGEST_CUE:
        return None
    cue = Cue(words[differing[0]].start(), words[differing[-1]].end(), words[differing[0] - 1][0])
    return cue if cue.start >= max(question.end, *(c.end or 0 for c in question.candidates)) else None


def _opened(variant: Variant, remove: bool) -> Variant:
    """The variant with "none of these" allowed and, with `remove`, right."""
    question, answers = variant
    if question.allow_none or len(answers) > 1:
        return variant
    kept = tuple(c for n, c in enumerate(question.candidates) if not (remove and n in answers))
    return Variant(replace(question, candidates=kept, allow_none=True), (len(kept),) if remove else answers)
