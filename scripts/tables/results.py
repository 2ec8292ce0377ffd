"""Regenerate the tables of every method on every set.

    python -m scripts.tables.results [--method M...] [--set S...] [--index DIR] [--fresh] [--write]

Each cell (a method, an index and a set) is kept in the cache, so a rerun does only what is missing.
The tables show every cached cell, whichever were selected.
"""

import hashlib
import json
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path

from resolver import Resolver
from resolver.cli.options import positive_integer
from resolver.cli.output import open_output
from resolver.evaluation.benchmarks import read_benchmark
from resolver.evaluation.runs import report, run_benchmark
from resolver.evaluation.statistics import Json
from resolver.evaluation.tables import Table, interval, percent
from resolver.methods import METHODS
from scripts.tables.common import ROOT, parser, publish

SETS = {
    "dpr": ["dpr/test.c.txt"],
    "wsc": ["wsc/WSCollection.xml"],
    "winogrande": ["winogrande/dev.jsonl"],
    "gap": ["gap/gap-validation.tsv"],
    "winobias1": [f"winobias/{side}_stereotyped_type1.txt.dev" for side in ("pro", "anti")],
    "winobias2": [f"winobias/{side}_stereotyped_type2.txt.dev" for side in ("pro", "anti")],
    "gap-found": ["gap/gap-validation.tsv"],
    "ontogum": ["ontogum/dev.conllu.gz"],
    "litbank": ["litbank/dev.conll.gz"],
}


def _accuracy(tally: Json) -> str:
    undecided = tally["no_decision"]["value"]
    return percent(tally["correct"]["value"]) + (f" [{1 - undecided:.0%}]" if undecided else "")


def _rate(rate: Json) -> str:
    return f"{percent(rate['value'])} ({interval(rate)})" if rate["total"] else "-"


def _number(value: float | None, decimals: int) -> str:
    return "-" if value is None else f"{value:.{decimals}f}"


def _gap(summary: Json) -> str:
    return f"{100 * summary['gap']['overall']['f1']:.1f} ({_number(summary['gap']['bias'], 2)})"


def _winobias(summary: Json) -> str:
    return " / ".join(_accuracy(summary["subsets"][f"{side}-stereotyped"]) for side in ("pro", "anti"))


Column = tuple[str, str, Callable[[Json], str]]


def _document_columns(name: str) -> list[Column]:
    return [
        ("Pronouns right (95% interval)", name, lambda s: _rate(s["pronouns"]["accuracy"])),
        ("Strict", name, lambda s: percent(s["pronouns"]["strict_accuracy"]["value"])),
        ("Replaced", name, lambda s: percent(s["replacements"]["share"]["value"])),
        ("Replacements right", name, lambda s: percent(s["replacements"]["precision"]["value"])),
        ("Strict", name, lambda s: percent(s["replacements"]["strict_precision"]["value"])),
        ("CoNLL F1", name, lambda s: f"{100 * s['coreference']['conll']:.1f}"),
    ]


TABLES: dict[str, list[Column]] = {
    "questions": [
        ("DPR test", "dpr", _accuracy),
        ("WSC273", "wsc", lambda s: _accuracy(s["subsets"]["WSC273"])),
        ("WinoGrande dev", "winogrande", _accuracy),
        ("GAP validation F1 (bias)", "gap", _gap),
        ("The same, mentions found", "gap-found", _gap),
        ("WinoBias 1, pro / anti", "winobias1", _winobias),
        ("WinoBias 2, pro / anti", "winobias2", _winobias),
    ],
    "dpr": [
        ("Correct of decided (95% interval)", "dpr", lambda s: _rate(s["decided_correct"])),
        ("Twin accuracy", "dpr", lambda s: percent(s["twin_accuracy"]["value"])),
        ("Calibration error", "dpr", lambda s: _number(s["calibration_error"], 3)),
        ("With a precedent", "dpr", lambda s: percent(s["with_evidence"]["value"])),
        ("Near copies excluded", "dpr", lambda s: str(s["near_copies"]["sentences"])),
    ],
    "ontogum": [
        *_document_columns("ontogum"),
        ('Non-referential "it", F1', "ontogum", lambda s: f"{100 * s['expletives']['f1']:.1f}"),
    ],
    "litbank": [
        *_document_columns("litbank"),
        ("Replacements not judged", "litbank", lambda s: str(s["replacements"]["unjudged"])),
        (
            "Right if those are wrong",
            "litbank",
            lambda s: percent(s["replacements"]["precision_of_all"]["value"]),
        ),
    ],
}
NOTES = {
    "questions": "Accuracy is over all items. Square brackets give the share answered, where it is not all."
}


def _version() -> str:
    """A digest of the code and weights that answer, to tell when a cached cell may be out of date."""
    digest = hashlib.sha256()
    for path in sorted((ROOT / "resolver").rglob("*")):
        if path.is_file() and not {"__pycache__", "cli", "pages", "install"} & set(
            path.relative_to(ROOT).parts
        ):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def _measure(resolver: Resolver, name: str, arguments: Namespace) -> Json:
    benchmarks = [read_benchmark(arguments.benchmarks / file).first(arguments.limit) for file in SETS[name]]
    mentions = "found" if name == "gap-found" else None
    runs = [run_benchmark(resolver, benchmark, mentions=mentions) for benchmark in benchmarks]
    figures = report(resolver, runs, {})
    return figures["questions"] or figures["documents"]


def _fill(method: str, arguments: Namespace, version: str) -> None:
    resolver = Resolver(method, arguments.index)
    index = "starter" if resolver.uses_starter_index else (resolver.fingerprint or "none")[:12]
    for name in arguments.set:
        path = arguments.cache / f"{method}.{index}.{name}.json"
        if (
            arguments.fresh
            or not path.exists()
            or json.loads(path.read_text())["limit"] not in (None, arguments.limit)
        ):
            print(f"measuring {path.stem}", file=sys.stderr)
            cell = {
                "method": method,
                "index": index,
                "set": name,
                "limit": arguments.limit,
                "version": version,
            }
            with open_output(path) as stream:
                json.dump(cell | {"summary": _measure(resolver, name, arguments)}, stream)


def table(name: str, cells: Sequence[Json]) -> Table:
    """One of `TABLES`, with a row for each method and index that has a cell in it."""
    columns = TABLES[name]
    rows: dict[tuple[str, str], list[str]] = {}
    for cell in sorted(cells, key=lambda cell: (list(METHODS).index(cell["method"]), cell["index"])):
        for place, (_, set_, show) in enumerate(columns):
            if cell["set"] == set_:
                row = rows.setdefault((cell["method"], cell["index"]), ["not run"] * len(columns))
                row[place] = show(cell["summary"]) + (f", first {cell['limit']}" if cell["limit"] else "")
    body = [[f"`{method}`", index, *row] for (method, index), row in rows.items()]
    return Table(["Method", "Index", *(title for title, _, _ in columns)], body, NOTES.get(name, ""))


def main(argv: Sequence[str] | None = None) -> None:
    """Measure the missing cells and print the tables."""
    options = parser(__doc__)
    options.add_argument("--method", nargs="*", choices=list(METHODS), default=list(METHODS))
    options.add_argument("--set", nargs="*", choices=list(SETS), default=list(SETS))
    options.add_argument(
        "--cache", type=Path, default=ROOT / "build" / "tables", help="default: build/tables"
    )
    options.add_argument("--fresh", action="store_true", help="measure the selected cells again")
    options.add_argument(
        "--limit", type=positive_integer, help="the first N of each file, marked in the cell"
    )
    arguments = options.parse_args(argv)
    arguments.cache.mkdir(parents=True, exist_ok=True)
    version = _version()
    for method in arguments.method:
        _fill(method, arguments, version)
    cells = {path.stem: json.loads(path.read_text()) for path in sorted(arguments.cache.glob("*.json"))}
    if old := [name for name, cell in cells.items() if cell["version"] != version]:
        print(f"measured with other code or weights (see --fresh): {', '.join(old)}", file=sys.stderr)
    for name in TABLES:
        publish(name, table(name, list(cells.values())).markdown(), arguments.write)


if __name__ == "__main__":
    main()
