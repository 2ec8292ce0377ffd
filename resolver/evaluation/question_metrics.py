"""Judge answers to benchmark questions: the paper's funnel, accuracy, twins, calibration and GAP's F1."""

from collections.abc import Sequence
from dataclasses import dataclass

from resolver.evaluation.documents import best_match
from resolver.evaluation.items import Item
from resolver.evaluation.statistics import Json, calibration_error, coverage_curve, rate, rate_of, set_score
from resolver.results import Pronoun, Resolution, Span

STAGES = ("all", "in_scope", "with_hits", "aligned")


@dataclass(frozen=True)
class Outcome:
    """An item and its answer. `chosen` holds candidates' indexes, or is None for no decision."""

    item: Item
    answer: Pronoun
    chosen: frozenset[int] | None

    @classmethod
    def of_answer(cls, item: Item, answer: Pronoun) -> Outcome:
        """Judge the answer to the item's question."""
        candidates = item.question.candidates
        chosen = frozenset(candidates.index(span) for span in answer.antecedents)
        decided = chosen or (item.question.allow_none and answer.kind != "abstained")
        return cls(item, answer, chosen if decided else None)

    @classmethod
    def of_resolution(cls, item: Item, resolution: Resolution) -> Outcome:
        """Judge a resolution of the whole text. A candidate is chosen if the found mention that fits it best
        is in the pronoun's chain."""
        question = item.question
        missed = Pronoun(question.start, question.end, question.pronoun, (), 0.0, "", kind="abstained")
        answer = next((p for p in resolution.pronouns if p.start == question.start), missed)
        chains = [_places(chain) for chain in resolution.clusters]
        chain = next((chain for chain in chains if (question.start, question.end) in chain), [])
        mentions = _places(resolution.singletons) + [place for chain in chains for place in chain]
        chosen = frozenset(
            index
            for index, candidate in enumerate(question.candidates)
            if any(best_match(place, mentions) in chain for place in _places([candidate]))
        )
        decided = chosen or answer.antecedents or (question.allow_none and answer.kind != "abstained")
        return cls(item, answer, chosen if decided else None)

    @property
    def expected(self) -> frozenset[int]:
        """What `chosen` should be."""
        return frozenset() if self.item.answer is None else frozenset([self.item.answer])

    @property
    def verdict(self) -> str:
        """One of "correct", "incorrect" and "no_decision"."""
        return "no_decision" if self.chosen is None else "correct" if self.right else "incorrect"

    @property
    def right(self) -> bool:
        """Whether exactly the right candidate was chosen."""
        return self.chosen == self.expected

    @property
    def first_quote_right(self) -> bool:
        """Whether the first precedent points to the right candidate, or to the mention that fits it best."""
        supported, candidates = self.answer.evidence[0].supports, self.item.question.candidates
        if supported not in candidates:
            fits = [best_match(place, _places(candidates)) for place in _places([supported])]
            supported = next((span for span in candidates if (span.start, span.end) in fits), supported)
        return any(candidates[index] == supported for index in self.expected)

    @property
    def stage(self) -> str | None:
        """How far the item came in the paper's funnel, under the paper's method."""
        return self.answer.trace.get("stage")

    @property
    def near_copies(self) -> int:
        """How many retrieved sentences were set aside as near copies of the item or its twin."""
        return self.answer.trace.get("near_copies", 0)


def _places(spans: Sequence[Span]) -> list[tuple[int, int]]:
    return [(span.start, span.end) for span in spans if span.start is not None and span.end is not None]


def twins(outcomes: Sequence[Outcome]) -> list[list[Outcome]]:
    """The groups that have two members or more among these outcomes."""
    groups: dict[str, list[Outcome]] = {}
    for outcome in outcomes:
        groups.setdefault(outcome.item.group, []).append(outcome)
    return [group for group in groups.values() if len(group) > 1]


def funnel(outcomes: Sequence[Outcome]) -> dict[str, list[Outcome]]:
    """The items that reached each stage. "aligned" is the paper's D1, and "twins" its D2."""
    reached = {
        stage: [outcome for outcome in outcomes if STAGES.index(outcome.stage or "all") >= depth]
        for depth, stage in enumerate(STAGES)
    }
    return reached | {"twins": [outcome for group in twins(reached["aligned"]) for outcome in group]}


def tally(outcomes: Sequence[Outcome]) -> Json:
    """Correct, incorrect and undecided items, each as a rate of all."""
    verdicts = [outcome.verdict for outcome in outcomes]
    rates = {
        name: rate(verdicts.count(name), len(verdicts)) for name in ("correct", "incorrect", "no_decision")
    }
    return {"items": len(outcomes), **rates}


def _name_score(outcomes: Sequence[Outcome]) -> Json:
    """GAP's score: each name is a yes-or-no decision, and abstaining says no to both."""
    pairs = [(outcome.expected, outcome.chosen or frozenset()) for outcome in outcomes]
    return set_score(
        sum(len(expected & chosen) for expected, chosen in pairs),
        sum(len(expected) for expected, _ in pairs),
        sum(len(chosen) for _, chosen in pairs),
    )


def _gap(subsets: dict[str, list[Outcome]]) -> Json | None:
    masculine, feminine = subsets.get("masculine", []), subsets.get("feminine", [])
    if not masculine and not feminine:
        return None
    scores = {"masculine": _name_score(masculine), "feminine": _name_score(feminine)}
    his, hers = scores["masculine"]["f1"], scores["feminine"]["f1"]
    bias = round(hers / his, 4) if his and hers else None
    return {"overall": _name_score(masculine + feminine), **scores, "bias": bias}


def summarise_questions(outcomes: Sequence[Outcome]) -> Json:
    """Every metric that applies to these outcomes; the others are None."""
    decisions = [
        (outcome.answer.confidence, outcome.right) for outcome in outcomes if outcome.chosen is not None
    ]
    groups = twins(outcomes)
    names = sorted({name for outcome in outcomes for name in outcome.item.subsets})
    subsets = {name: [outcome for outcome in outcomes if name in outcome.item.subsets] for name in names}
    reached = funnel(outcomes) if any(outcome.stage for outcome in outcomes) else None
    return tally(outcomes) | {
        "decided_correct": rate_of(right for _, right in decisions),
        "twin_accuracy": rate_of(all(outcome.right for outcome in group) for group in groups),
        "with_evidence": rate_of(bool(outcome.answer.evidence) for outcome in outcomes),
        "first_quote_right": rate_of(one.first_quote_right for one in outcomes if one.answer.evidence),
        "calibration_error": calibration_error(decisions),
        "near_copies": {
            "sentences": sum(outcome.near_copies for outcome in outcomes),
            "items": sum(outcome.near_copies > 0 for outcome in outcomes),
        },
        "funnel": {stage: len(members) for stage, members in reached.items()} if reached else None,
        "d1": reached and tally(reached["aligned"]),
        "d2": reached and tally(reached["twins"]),
        "subsets": {name: tally(members) for name, members in subsets.items()},
        "gap": _gap(subsets),
        "curve": coverage_curve(decisions, len(outcomes)),
    }
