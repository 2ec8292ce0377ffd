"""Regenerate the tables of the methods on the benchmarks.

    python -m scripts.tables.results --index FULL_INDEX [--table T...] [--method M...] [--set S...] [--write]

Every answer is kept in the cache as soon as it is made, so a run that is stopped, or repeated, does only
what is missing. --method and --set narrow what is measured. A table is printed once all its cells are.
"""

from collections.abc import Sequence
from pathlib import Path

from resolver.cli.options import positive_integer
from resolver.cli.output import warn
from resolver.methods import METHODS
from scripts.tables.common import ROOT, parser, publish
from scripts.tables.plans import PLANS
from scripts.tables.sets import SETS, Cells


def main(argv: Sequence[str] | None = None) -> None:
    """Measure the missing cells and print the tables."""
    options = parser(__doc__)
    for name, choices in (("table", PLANS), ("method", METHODS), ("set", SETS)):
        meaning = f"{', '.join(choices)} (default: all)"
        options.add_argument(
            f"--{name}", nargs="*", choices=list(choices), default=list(choices), metavar="NAME", help=meaning
        )
    options.add_argument(
        "--cache", type=Path, default=ROOT / "build" / "tables", help="default: build/tables"
    )
    options.add_argument("--fresh", action="store_true", help="measure the selected cells again")
    options.add_argument("--limit", type=positive_integer, help="only the first N of each file, for a trial")
    options.add_argument("--workers", type=positive_integer, help="default: what the cores and memory allow")
    arguments = options.parse_args(argv)
    wanted = sorted(
        {
            cell
            for name in arguments.table
            for cell in PLANS[name].cells
            if cell.method in arguments.method and cell.set in arguments.set
        }
    )
    if not arguments.index and any(cell.corpus == "full" for cell in wanted):
        options.error("some of these cells need the full index: name it with --index")
    arguments.cache.mkdir(parents=True, exist_ok=True)
    cells = Cells(arguments)
    for cell in wanted:
        cells.measure(cell)
    for name in arguments.table:
        if missing := {f"{cell.method} on {cell.set}" for cell in PLANS[name].cells if not cells.has(cell)}:
            warn(f"the table {name} still needs {', '.join(sorted(missing)):.200}")
        else:
            trial = f"\n\nOnly the first {arguments.limit} of each file." if arguments.limit else ""
            publish(name, PLANS[name].make(cells).markdown() + trial, arguments.write)
    if outdated := cells.outdated():
        warn(f"measured with other code or weights (see --fresh): {', '.join(outdated)}")


if __name__ == "__main__":
    main()
