"""How often DPR's items have a precedent, and how often `paper`'s vote and the first quote are right.

python -m scripts.tables.precedents --index DIR [--files train.c.txt ...] [--model-snippets] [--sample N]

No method is run, as the quotes do not depend on the answer.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from indexing import Index
from resolver.discourse.neural_linker import NeuralLinker
from resolver.discourse.salience import Linker, salience
from resolver.evaluation.benchmarks import read_benchmark
from resolver.evaluation.items import Item
from resolver.evaluation.tables import Table
from resolver.evaluation.tasks import QuestionTask, tasks_of
from resolver.examples.alignment import Settle, by_grammar
from resolver.examples.constructions import construction_of
from resolver.examples.retrieval import Found, find_precedents
from resolver.home import default_index
from resolver.methods.paper import vote
from resolver.models import DOCUMENTS, Model
from resolver.syntax.cases import case_among, case_of
from resolver.syntax.constraints import may_corefer
from resolver.syntax.mentions import Mention
from resolver.syntax.parse import Parse
from scripts.tables.common import parser, publish

SURE = 0.8


class Outcome(NamedTuple):
    """What was found for an item, and the candidate that `paper` chooses by it."""

    item: Item
    found: Found
    choice: int | None


def by_linker(linker: Linker) -> Settle:
    """Settle a snippet's pronoun by grammar or, failing that, by a linker that is sure of it."""

    def settle(snippet: Parse, pronoun: Mention, earlier: list[Mention]) -> list[Mention]:
        settled = by_grammar(snippet, pronoun, earlier)
        fitting = [mention for mention in earlier if may_corefer(snippet, pronoun, mention)]
        if settled or not fitting:
            return settled
        shares = salience(case_among(snippet, pronoun, fitting, fitting), linker)
        return [mention for mention, share in zip(fitting, shares, strict=False) if share >= SURE]

    return settle


def results_of(tasks: Sequence[QuestionTask], index: Index, settle: Settle) -> Iterator[Outcome]:
    """Search for each item, without near copies of it or of its twin."""
    for task in tasks:
        case = case_of(task.item.question, task.exclude)
        source = construction_of(case)
        found = source and find_precedents(source, index, settle)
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
    options.add_argument(
        "--model-snippets", action="store_true", help="let the document model settle what grammar cannot"
    )
    options.add_argument("--sample", type=int, default=0, metavar="N", help="print N random first quotes")
    arguments = options.parse_args()
    index = Index.open(arguments.index or default_index())
    settle = by_linker(NeuralLinker(Model(None).path(DOCUMENTS))) if arguments.model_snippets else by_grammar
    by_file = {}
    for name in arguments.files:
        tasks = tasks_of(read_benchmark(arguments.benchmarks / "dpr" / name), None, None)
        by_file[name] = list(results_of([t for t in tasks if isinstance(t, QuestionTask)], index, settle))
    everything = [result for results in by_file.values() for result in results]
    rows = [row(name, results) for name, results in {**by_file, "All": everything}.items()]
    header = ["DPR", "Items", "`paper` decides", "Right", "With a quote", "First quote right"]
    table = Table(header, rows, f"Index `{index.fingerprint}`.")
    publish("quotes-by-model" if arguments.model_snippets else "quotes", table.markdown(), arguments.write)
    quoted = [result for result in everything if result.found.close]
    for item, found, _ in random.Random(0).sample(quoted, min(arguments.sample, len(quoted))):
        print(item.question.text, found.close[0].evidence.text, found.close[0].evidence.detail, sep="\t")


if __name__ == "__main__":
    main()
