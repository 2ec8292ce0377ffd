"""Several resolvers on the same files: one table with paired tests, and the items on which they differ."""

from collections.abc import Iterator, Mapping, Sequence

from resolver.evaluation.paired import Measure, document_measures, estimate, p_value, question_measures
from resolver.evaluation.question_metrics import Outcome, funnel, tally
from resolver.evaluation.rows import JudgedPronoun
from resolver.evaluation.runs import Run, pooled_outcomes, pooled_scores
from resolver.evaluation.statistics import Json

type Contenders = Mapping[str, Sequence[Run]]
"""Each resolver's runs by its label. The first is the baseline."""

_PAPER_SETS = {"D1": "aligned", "D2": "twins"}


def _compared(name: str, size: int, measures: Mapping[str, Sequence[Measure]]) -> Iterator[Json]:
    """For each measure: every score, its difference from the first, and its p against each earlier one."""
    for same in zip(*measures.values(), strict=True):
        labelled = list(zip(measures, same, strict=True))
        resampled = [measure.resampled() for measure in same]
        rows = [
            {
                "label": label,
                "score": estimate(resampled[place])._asdict(),
                "difference": estimate(resampled[place] - resampled[0])._asdict() if place else None,
                "p": {other: p_value(earlier, measure) for other, earlier in labelled[:place]},
            }
            for place, (label, measure) in enumerate(labelled)
        ]
        yield {"set": name, "size": size, "measure": same[0].name, "rows": rows}


def _question_sets(outcomes: Mapping[str, Sequence[Outcome]]) -> dict[str, list[int]]:
    """The places of all items, of each subset, and of D1 and D2 by the first resolver that has a funnel."""
    first = next(iter(outcomes.values()))
    sets = {"": list(range(len(first)))}
    if staged := next((own for own in outcomes.values() if any(outcome.stage for outcome in own)), None):
        reached, places = funnel(staged), {id(outcome): place for place, outcome in enumerate(staged)}
        sets |= {name: [places[id(one)] for one in reached[stage]] for name, stage in _PAPER_SETS.items()}
    for subset in sorted({subset for outcome in first for subset in outcome.item.subsets}):
        places_in = [place for place, outcome in enumerate(first) if subset in outcome.item.subsets]
        sets[subset] = places_in if len(places_in) < len(first) else []
    return {name: members for name, members in sets.items() if members}


def _questions(name: str, contenders: Contenders) -> Iterator[Json]:
    outcomes = {label: pooled_outcomes(runs) for label, runs in contenders.items()}
    for part, places in _question_sets(outcomes).items():
        within = {label: [own[place] for place in places] for label, own in outcomes.items()}
        measures = {label: question_measures(own) for label, own in within.items()}
        for compared in _compared(f"{name}, {part}" if part else name, len(places), measures):
            yield compared | {"rows": [row | tally(within[row["label"]]) for row in compared["rows"]]}


def _documents(name: str, contenders: Contenders) -> Iterator[Json]:
    scores = {label: pooled_scores(runs) for label, runs in contenders.items()}
    measures = {label: document_measures(own) for label, own in scores.items()}
    return _compared(name, len(next(iter(scores.values()))), measures)


def compare(contenders: Contenders) -> Json:
    """The comparisons on `questions` and on `documents`: for each file, then for the pool of several."""
    benchmarks = [run.benchmark for run in next(iter(contenders.values()))]
    comparison: Json = {}
    for kind, compared in (("questions", _questions), ("documents", _documents)):
        places = [
            n for n, benchmark in enumerate(benchmarks) if bool(benchmark.items) == (kind == "questions")
        ]
        pools = [(benchmarks[place].name, [place]) for place in places]
        pools += [(f"{len(places)} files", places)] if len(places) > 1 else []
        comparison[kind] = [
            found
            for name, pool in pools
            for found in compared(
                name, {label: [runs[n] for n in pool] for label, runs in contenders.items()}
            )
        ]
    return comparison


def differences(contenders: Contenders) -> Iterator[dict[str, JudgedPronoun]]:
    """Each resolver's row, for the questions and scored pronouns on which they give different answers.

    Two right answers are the same, whichever mention of the entity they name.
    """
    for runs in zip(*contenders.values(), strict=True):
        for rows in zip(*([row for row in run.rows() if row.scored] for run in runs), strict=True):
            if len({(row.verdict, *(row.predicted if row.verdict != "correct" else ())) for row in rows}) > 1:
                yield dict(zip(contenders, rows, strict=True))
