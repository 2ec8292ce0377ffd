"""The sets that the results are measured on, and a cell: one method with one index on one set."""

import json
from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from resolver import Resolver
from resolver.evaluation.benchmarks import Benchmark, parse_benchmark
from resolver.evaluation.files import read_text
from resolver.evaluation.runs import Run, summaries
from resolver.evaluation.statistics import Json
from resolver.evaluation.tasks import EvaluationTask, tasks_of
from resolver.home import starter_index
from resolver.training.recipes import is_held_out
from scripts.tables.cache import Results


class SetFile(NamedTuple):
    """A benchmark file. `dev` picks the records that training leaves out, by their ids, up to `most`.

    A `padded` question has four unrelated sentences after it.
    """

    file: str
    mentions: str | None = None
    dev: Callable[[str], bool] | None = None
    most: int | None = None
    padded: bool = False


def _one_in_six(name: str) -> bool:
    return is_held_out(name, 6)


PADDING = (
    " The ferry leaves the north pier at seven. Heavy rain is expected in the hills by evening."
    " Most shops on the main street close early in winter. A new bridge will open there next spring."
)
_TEST, _TRAIN = SetFile("dpr/test.c.txt"), SetFile("dpr/train.c.txt")
SETS = {
    "dpr": [_TEST],
    "dpr-train": [_TRAIN],
    "dpr-both": [_TRAIN, _TEST],
    "wsc": [SetFile("wsc/WSCollection.xml")],
    "winogrande": [SetFile("winogrande/dev.jsonl")],
    "gap": [SetFile("gap/gap-validation.tsv")],
    "winobias1": [SetFile(f"winobias/{side}_stereotyped_type1.txt.dev") for side in ("pro", "anti")],
    "winobias2": [SetFile(f"winobias/{side}_stereotyped_type2.txt.dev") for side in ("pro", "anti")],
    "dpr-found": [SetFile("dpr/test.c.txt", "found")],
    "dpr-padded": [SetFile("dpr/test.c.txt", "found", padded=True)],
    "gap-found": [SetFile("gap/gap-validation.tsv", "found")],
    "ontogum": [SetFile("ontogum/dev.conllu.gz")],
    "litbank": [SetFile("litbank/dev.conll.gz")],
    "tne": [SetFile("tne/all.jsonl.gz", dev=lambda name: name.startswith("tne-dev"), most=150)],
    "fantasycoref": [SetFile("fantasycoref/all.jsonl.gz", dev=_one_in_six)],
    "gicoref": [SetFile("gicoref/all.jsonl.gz", dev=_one_in_six)],
}


class Cell(NamedTuple):
    """`corpus` is the index: "starter" or "full", which is the one that `--index` names."""

    method: str
    corpus: str
    set: str


@cache
def _benchmark(folder: Path, source: SetFile, limit: int | None) -> tuple[Benchmark, list[EvaluationTask]]:
    text = read_text(folder / source.file)
    if source.dev:
        lines = [line for line in text.split("\n") if line and source.dev(json.loads(line)["id"])]
        text = "\n".join(lines[: source.most])
    whole = parse_benchmark(text, source.file)
    if source.padded:
        longer = (
            replace(i, question=replace(i.question, text=i.question.text + PADDING)) for i in whole.items
        )
        whole = replace(whole, items=tuple(longer))
    return whole.first(limit), tasks_of(whole, source.mentions)[:limit]


@lru_cache(maxsize=1)
def _resolver(method: str, index: Path | None, quotes: bool) -> Resolver:
    return Resolver(method, index, evidence=quotes)


class Cells:
    """The cells in a cache folder. Each file's results are judged once, however many tables show them."""

    def __init__(self, arguments: Namespace) -> None:
        self._arguments = arguments
        self._results: dict[tuple[str, str, SetFile], Results] = {}
        self._runs: dict[Path, Run] = {}
        self._summaries: dict[Cell, Json] = {}
        self._filled: set[Path] = set()

    def _parts(self, cell: Cell) -> Iterator[tuple[SetFile, Benchmark, list[EvaluationTask], Results]]:
        for source in SETS[cell.set]:
            benchmark, tasks = _benchmark(self._arguments.benchmarks, source, self._arguments.limit)
            if (key := (cell.method, cell.corpus, source)) not in self._results:
                name = [
                    cell.method,
                    cell.corpus,
                    *source.file.split("/"),
                    benchmark.mentions(source.mentions),
                ]
                name += ["padded"] * source.padded
                self._results[key] = Results(
                    self._arguments.cache / f"{'.'.join(name)}.jsonl",
                    tasks,
                    self._arguments.benchmarks / source.file,
                )
            yield source, benchmark, tasks, self._results[key]

    def measure(self, cell: Cell) -> None:
        """Compute what the cache lacks of a cell. Precedents are looked up only for DPR's questions."""
        index = starter_index() if cell.corpus == "starter" else self._arguments.index
        for source, _, _, results in self._parts(cell):
            if results.path not in self._filled:
                resolver = _resolver(cell.method, index, source in (_TRAIN, _TEST))
                results.fill(resolver, self._arguments.fresh, self._arguments.workers)
                self._filled.add(results.path)

    def has(self, cell: Cell) -> bool:
        """Whether the cell is measured."""
        files = all((self._arguments.benchmarks / source.file).exists() for source in SETS[cell.set])
        return files and all(results.complete for *_, results in self._parts(cell))

    def outdated(self) -> list[str]:
        """The names of the cache's files that other code or weights made."""
        return [one.path.stem for one in self._results.values() if one.complete and one.outdated]

    def runs(self, cell: Cell) -> list[Run]:
        """The judged results of each of the cell's files."""
        for source, benchmark, tasks, results in self._parts(cell):
            if results.path not in self._runs:
                judged = [task.judge(result) for task, result in zip(tasks, results.read(), strict=True)]
                self._runs[results.path] = Run.of(benchmark, source.mentions, judged)
        return [self._runs[results.path] for *_, results in self._parts(cell)]

    def summary(self, cell: Cell) -> Json:
        """The cell's pooled metrics."""
        if cell not in self._summaries:
            figures = summaries(self.runs(cell))
            self._summaries[cell] = figures["questions"] or figures["documents"]
        return self._summaries[cell]
