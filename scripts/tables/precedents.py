"""How often DPR's items have a precedent, and how often `paper`'s vote and the first quote are right.

python -m scripts.tables.precedents --index DIR [--files train.c.txt ...] [--sample N]

No method is run, as the quotes do not depend on the answer.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from indexing import Index
from resolver.evaluation.benchmarks import read_benchmark
from resolver.evaluation.items import Item
from resolver.evaluation.tables import Table
from resolver.evaluation.tasks import QuestionTask, tasks_of
from resolver.examples.constructions import construction_of
from resolver.examples.retrieval import Found, find_precedents
from resolver.home import default_index
from resolver.methods.paper import vote
from resolver.syntax.cases import case_of
from scripts.tables.common import parser, publish


class Outcome(NamedTuple):
    """What was found for an item, and the candidate that `paper` chooses by it."""

    item: Item
    found: Found
    choice: int | None


def results_of(tasks: Sequence[QuestionTask], index: Index) -> Iterator[Outcome]:
    """Search for each item, without near copies of it or of its twin."""
    for task in tasks:
        case = case_of(task.item.question, task.exclude)
        source = construction_of(case)
        found = source and find_precedents(source, index)
        yield Outcome(task.item, found or Found([], 0, 0), vote(case, found).choice)


def _tally(results: Sequence[Outcome], choose: Callable[[Outcome], int | None]) -> list[str]:
    right = [choice == result.item.answer for result in results if (choice := choose(result)) is not None]
    return [f"{len(right)} ({len(right) / len(results):.1%})", f"{sum(right) / max(len(right), 1):.1%}"]


def row(name: str, results: Sequence[Outcome]) -> list[str]:
    """The figures of some items."""
    quoted = _tally(results, lambda result: next((one.candidate for one in result.found.close), None))
    return [name, f"{len(results):,}", *_tally(results, lambda result: result.choice), *quoted]


def main() -> None:
    """Print the table, and a sample of first quotes to be labelled."""
    options = parser(__doc__)
    options.add_argument("--files", nargs="+", default=["train.c.txt", "test.c.txt"], help="under dpr/")
    options.add_argument("--sample", type=int, default=0, metavar="N", help="print N random first quotes")
    arguments = options.parse_args()
    index = Index.open(arguments.index or default_index())
    by_file = {}
    for name in arguments.files:
        tasks = tasks_of(read_benchmark(arguments.benchmarks / "dpr" / name), None, None)
        by_file[name] = list(results_of([t for t in tasks if isinstance(t, QuestionTask)], index))
    everything = [result for results in by_file.values() for result in results]
    rows = [row(name, results) for name, results in {**by_file, "All": everything}.items()]
    header = ["DPR", "Items", "`paper` decides", "Right", "With a quote", "First quote right"]
    publish("quotes", Table(header, rows).markdown(), arguments.write)
    quoted = [result for result in everything if result.found.close]
    for item, found, _ in random.Random(0).sample(quoted, min(arguments.sample, len(quoted))):
        print(item.question.text, found.close[0].evidence.text, found.close[0].evidence.detail, sep="\t")


if __name__ == "__main__":
    main()
