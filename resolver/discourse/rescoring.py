"""Put a document's pronouns to a scorer of questions: all of them, or only the doubtful ones."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from resolver.discourse.mask import against
from resolver.discourse.scores import LinkScores, Ruling
from resolver.discourse.trails import Rival, Trails
from resolver.discourse.verdicts import Verdict, margins_of
from resolver.syntax.cases import Case
from resolver.weights import softmax

MOST_CANDIDATES, SENTENCES_BACK = 5, 2
ONLY_FIT_CONFIDENCE = 0.75
MOST_RIVALS = 3
_RULED_OUT = 1.0
_FLOOR = 0.002


def ask_about_all(
    scores: LinkScores, answer: Callable[[Case], Verdict], narrow: Callable[[Case], list[int]] | None = None
) -> LinkScores:
    """Let `answer` rule on each pronoun, among the nearest named rivals that fit it.

    A rival that is alone is taken without asking, unless `narrow` is to pick the ones to ask about.
    """
    trails, sentences = Trails(scores), scores.sheet["sentence"]
    for number in trails.pronouns():
        rivals = [
            rival
            for rival in trails.fitting(number)
            if rival.named is not None and sentences[number] - sentences[rival.nearest] <= SENTENCES_BACK
        ][:MOST_CANDIDATES]
        if not rivals:
            kind = "abstained" if narrow else "none"
            verdict = Verdict([], None, "agreement", kind=kind).because("nothing nearby agrees with it")
        elif len(rivals) == 1 and not narrow:
            verdict = Verdict([1.0], 0, "agreement", ONLY_FIT_CONFIDENCE).because(
                "nothing else nearby agrees with it"
            )
        else:
            rivals = [rivals[place] for place in narrow(trails.case(number, rivals))] if narrow else rivals
            verdict = answer(trails.case(number, rivals))
        scores.rulings[number] = Ruling([rival.nearest for rival in rivals], verdict)
    return scores


class Doubt(NamedTuple):
    """The share of the favourite's probability that makes a rival worth a second opinion.

    `in_one_clause` is for a rival that shares its predicate with the favourite, in the pronoun's sentence or
    the last. Grammar and recency say least there, and knowledge of the world most.
    """

    elsewhere: float
    in_one_clause: float


def close_rivals(trails: Trails, number: int, doubt: Doubt) -> list[Rival]:
    """The favourite and the rivals that put it in doubt, if they have names and were mentioned lately."""
    sheet = trails.scores.sheet
    mentions, sentences = sheet.mentions, sheet["sentence"]
    ranked = sorted(trails.rivals(number), key=lambda rival: -rival.probability)

    def is_askable(rival: Rival) -> bool:
        near = sentences[number] - sentences[rival.nearest] <= 1
        return (
            near
            and rival.named is not None
            and against(sheet.parse, mentions[number], mentions[rival.nearest]) < _RULED_OUT
        )

    def is_close(rival: Rival) -> bool:
        one, other = (mentions[each.nearest] for each in (ranked[0], rival))
        together = one.role.predicate == other.role.predicate and not (one.is_pronoun or other.is_pronoun)
        return (
            rival.probability
            >= (doubt.in_one_clause if together else doubt.elsewhere) * ranked[0].probability
        )

    if not ranked or trails.best_link(number) is None or not is_askable(ranked[0]):
        return []
    close = [rival for rival in ranked[1:] if is_close(rival) and is_askable(rival)]
    return [ranked[0], *close][:MOST_RIVALS] if close else []


def log_shares(probabilities: np.ndarray) -> np.ndarray:
    """A linker's opinion of some candidates, on which no single one is quite impossible."""
    return np.log(probabilities / (probabilities.sum() + 1e-12) + _FLOOR)


def ask_about_doubtful(
    scores: LinkScores,
    opinions: Callable[[Case], dict[str, np.ndarray]],
    weights: Mapping[str, float],
    doubt: Doubt,
) -> LinkScores:
    """Share each doubtful pronoun's probability among its close rivals anew, by the linker and `opinions`."""
    trails = Trails(scores)
    for number in trails.pronouns():
        if rivals := close_rivals(trails, number, doubt):
            before = np.array([rival.probability for rival in rivals])
            sources = {"salience": log_shares(before)} | opinions(trails.case(number, rivals))
            parts = {name: weights[name] * values for name, values in sources.items()}
            after = softmax(np.sum(list(parts.values()), 0)) * before.sum()
            factors = {
                n: new / old
                for rival, old, new in zip(rivals, before, after, strict=True)
                for n in rival.members
            }
            scores.antecedents[number] = [
                (n, p * float(factors.get(n, 1))) for n, p in scores.antecedents[number]
            ]
            scores.traces[number] = margins_of(parts, *np.argsort(-after, kind="stable")[:2])
    return scores
