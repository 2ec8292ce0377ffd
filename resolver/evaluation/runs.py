"""Run a resolver on benchmarks, and gather its report."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from resolver.batch import map_in_order
from resolver.evaluation.benchmarks import Benchmark
from resolver.evaluation.document_metrics import summarise_documents
from resolver.evaluation.judging import DocumentScore
from resolver.evaluation.question_metrics import Outcome, summarise_questions
from resolver.evaluation.rows import JudgedPronoun, pronoun_rows, question_row
from resolver.evaluation.statistics import Json
from resolver.evaluation.tasks import perform, tasks_of

if TYPE_CHECKING:
    from resolver.api import Resolver


@dataclass(frozen=True)
class Run:
    """One file's results: outcomes for a file of questions, and scores for a file of documents."""

    benchmark: Benchmark
    mentions: str
    outcomes: tuple[Outcome, ...]
    scores: tuple[DocumentScore, ...]

    @classmethod
    def of(cls, benchmark: Benchmark, mentions: str | None, judged: Sequence[Outcome | DocumentScore]) -> Run:
        """The run that a file's judged tasks make."""
        return cls(
            benchmark,
            benchmark.mentions(mentions),
            tuple(one for one in judged if isinstance(one, Outcome)),
            tuple(one for one in judged if isinstance(one, DocumentScore)),
        )

    def rows(self) -> Iterator[JudgedPronoun]:
        """One for each question, or for each judged pronoun of a document."""
        for outcome in self.outcomes:
            yield question_row(self.benchmark.name, outcome)
        for score in self.scores:
            yield from pronoun_rows(self.benchmark.name, score)


def run_benchmarks(
    resolver: Resolver,
    benchmarks: Sequence[Benchmark],
    *,
    mentions: str | None = None,
    singletons: bool | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    advance: Callable[[], object] = lambda: None,
) -> list[Run]:
    """Evaluate some files, calling `advance` after each item or document. The workers change no result."""
    tasks = [task for benchmark in benchmarks for task in tasks_of(benchmark, mentions, singletons)]
    judged = []
    with closing(map_in_order(resolver, perform, tasks, workers=workers, scheduler=scheduler)) as results:
        for result in results:
            judged.append(result)
            advance()
    runs = []
    for benchmark in benchmarks:
        runs.append(Run.of(benchmark, mentions, judged[: benchmark.size]))
        del judged[: benchmark.size]
    return runs


def pooled_outcomes(runs: Iterable[Run]) -> list[Outcome]:
    """The outcomes of several files. A group's name holds within one, so each gets its file's number."""
    return [
        replace(outcome, item=replace(outcome.item, group=f"{number} {outcome.item.group}"))
        for number, run in enumerate(runs)
        for outcome in run.outcomes
    ]


def pooled_scores(runs: Iterable[Run]) -> list[DocumentScore]:
    """The documents' scores of several files."""
    return [score for run in runs for score in run.scores]


def summaries(runs: Sequence[Run]) -> Json:
    """The pooled metrics of the `questions` and of the `documents`, each None if there are none."""
    outcomes, scores = pooled_outcomes(runs), pooled_scores(runs)
    return {
        "questions": summarise_questions(outcomes) if outcomes else None,
        "documents": summarise_documents(scores) if scores else None,
    }


def report(resolver: Resolver, runs: Sequence[Run], settings: Json) -> Json:
    """The whole evaluation: what was run, the pooled `questions` and `documents`, and the same by file."""
    files = [
        {"name": run.benchmark.name, "format": run.benchmark.format, "mentions": run.mentions}
        | summaries([run])
        for run in runs
    ]
    index = {"fingerprint": resolver.fingerprint, "starter_index": resolver.uses_starter_index}
    pooled = summaries(runs) if len(runs) > 1 else {key: files[0][key] for key in ("questions", "documents")}
    return settings | index | pooled | {"files": files}
