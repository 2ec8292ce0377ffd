"""Print Table 3 of Kruengkrai et al. (2014) on this index's D1, D2 and all of DPR test.

python -m scripts.tables.table3 [--index DIR] [--write]
"""

from collections import Counter
from collections.abc import Mapping, Sequence

from resolver import Resolver
from resolver.evaluation.benchmarks import read_questions
from resolver.evaluation.question_metrics import Outcome, funnel, tally
from resolver.evaluation.runs import answer_items
from resolver.evaluation.statistics import paired_test
from resolver.evaluation.tables import Table, interval, percent
from scripts.tables.common import parser, publish

METHODS = ("sieve", "surface", "mention-ranker", "paper", "evidence")
COMPARED_WITH = ("paper", "evidence")
SETS = {"D1": "aligned", "D2": "twins", "All": "all"}


def _p_value(first: Sequence[Outcome], second: Sequence[Outcome]) -> str:
    leads = Counter[str]()
    for one, other in zip(first, second, strict=True):
        leads[one.item.group] += one.right - other.right
    p = paired_test(leads.values())
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def table(outcomes: Mapping[str, Sequence[Outcome]], fingerprint: str | None) -> Table:
    """Each method's outcomes on the sets that those of `paper` define."""
    reached = funnel(outcomes["paper"])
    rows = []
    for name, stage in SETS.items():
        ids = {outcome.item.id for outcome in reached[stage]}
        within = {method: [o for o in found if o.item.id in ids] for method, found in outcomes.items()}
        for method, own in within.items():
            counts = tally(own)
            correct, *rest = (
                f"{percent(counts[verdict]['value'])} ({counts[verdict]['count']})"
                for verdict in ("correct", "incorrect", "no_decision")
            )
            tests = ["" if other == method else _p_value(own, within[other]) for other in COMPARED_WITH]
            rows.append(
                [f"{name} ({len(ids)})", f"`{method}`", correct, interval(counts["correct"]), *rest, *tests]
            )
    header = ["Set", "Method", "Correct", "95% interval", "Incorrect", "No decision"]
    stages = ", ".join(f"{len(members)} {stage.replace('_', ' ')}" for stage, members in reached.items())
    note = (
        f"Funnel: {stages}. Index `{fingerprint}`.\n"
        "p is from an exact two-sided sign-flip test on correct answers, with twins flipped together."
    )
    return Table([*header, *(f"p against `{other}`" for other in COMPARED_WITH)], rows, note)


def main(argv: Sequence[str] | None = None) -> None:
    """Run the five methods and print the table."""
    options = parser(__doc__)
    options.add_argument("--file", default="dpr/test.c.txt", help="under --benchmarks (default: %(default)s)")
    arguments = options.parse_args(argv)
    items = read_questions(arguments.benchmarks / arguments.file)
    resolvers = {method: Resolver(method, arguments.index) for method in METHODS}
    outcomes = {method: list(answer_items(resolver, items)) for method, resolver in resolvers.items()}
    publish("table3", table(outcomes, resolvers["paper"].fingerprint).markdown(), arguments.write)


if __name__ == "__main__":
    main()
