"""Put a document's pronouns to a scorer of questions: all of them, or only the doubtful ones."""

from collections.abc import Callable, Iterator, Mapping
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
    """When to ask for a second opinion: if a rival has this share of the best antecedent's probability.

    `in_one_clause` is for a noun phrase that shares its predicate with the favourite. Grammar and recency say
    least there, and knowledge of the world most.
    """

    elsewhere: float
    in_one_clause: float


class CloseCall(NamedTuple):
    """A doubtful pronoun and its rivals, the favourite first. `regime` is "clause" or "document"."""

    number: int
    rivals: list[Rival]
    regime: str
    case: Case

    def opinions(self, others: Callable[[Case], dict[str, np.ndarray]]) -> dict[str, np.ndarray]:
        """The linker's log-probabilities of the rivals, and those of the `others`."""
        return {"salience": log_shares(np.array([rival.probability for rival in self.rivals]))} | others(
            self.case
        )


def log_shares(probabilities: np.ndarray) -> np.ndarray:
    """The log of each candidate's share of these probabilities, with a floor that keeps it finite."""
    return np.log(probabilities / (probabilities.sum() + 1e-12) + _FLOOR)


def _close_call(trails: Trails, number: int, doubt: Doubt) -> CloseCall | None:
    """The pronoun's close call, if any, among rivals with a noun phrase in this sentence or the last."""
    sheet = trails.scores.sheet
    mentions, sentences = sheet.mentions, sheet["sentence"]
    ranked = sorted(trails.rivals(number), key=lambda rival: -rival.probability)

    def is_askable(rival: Rival) -> bool:
        near = rival.named is not None and sentences[number] - sentences[rival.nearest] <= 1
        return near and against(sheet.parse, mentions[number], mentions[rival.nearest]) < _RULED_OUT

    def in_one_clause(rival: Rival) -> bool:
        one, other = (mentions[each.nearest] for each in (ranked[0], rival))
        return one.role.predicate == other.role.predicate and not (one.is_pronoun or other.is_pronoun)

    if not ranked or trails.best_link(number) is None or not is_askable(ranked[0]):
        return None
    close = [
        rival
        for rival in ranked[1:]
        if rival.probability >= doubt[in_one_clause(rival)] * ranked[0].probability and is_askable(rival)
    ]
    if not close:
        return None
    rivals = [ranked[0], *close][:MOST_RIVALS]
    return CloseCall(
        number, rivals, "clause" if in_one_clause(close[0]) else "document", trails.case(number, rivals)
    )


def close_calls(scores: LinkScores, doubt: Doubt) -> Iterator[CloseCall]:
    """Each doubtful pronoun. The later ones see what the caller made of the earlier ones' scores."""
    trails = Trails(scores)
    return filter(None, (_close_call(trails, number, doubt) for number in trails.pronouns()))


def ask_about_doubtful(
    scores: LinkScores,
    doubt: Doubt,
    others: Callable[[Case], dict[str, np.ndarray]],
    weights: Callable[[str], Mapping[str, float]],
) -> LinkScores:
    """Share each doubtful pronoun's probability among its rivals anew, with the weights of its regime."""
    for call in close_calls(scores, doubt):
        parts = {name: weights(call.regime)[name] * values for name, values in call.opinions(others).items()}
        after = softmax(np.sum(list(parts.values()), 0)) * sum(rival.probability for rival in call.rivals)
        factors = {
            member: float(new / rival.probability)
            for rival, new in zip(call.rivals, after, strict=True)
            for member in rival.members
        }
        scores.antecedents[call.number] = [
            (n, p * factors.get(n, 1)) for n, p in scores.antecedents[call.number]
        ]
        scores.traces[call.number] = margins_of(parts, *np.argsort(-after, kind="stable")[:2])
    return scores
