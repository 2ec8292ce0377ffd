"""Which cells each table of the results shows, and how."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from resolver.evaluation.comparison import compare
from resolver.evaluation.comparison_tables import comparison_tables
from resolver.evaluation.judging import FAMILIES
from resolver.evaluation.statistics import Json
from resolver.evaluation.tables import Table, interval, percent
from resolver.methods import METHODS
from scripts.tables.sets import Cell, Cells

type Show = Callable[[Json], str]
DOCUMENT_METHODS = ("hybrid", "evidence", "centering", "classifier")
TABLE_3 = ("paper", "evidence", "sieve", "surface", "mention-ranker")
_WITHOUT_INDEX = ("sieve", "surface")


class TablePlan(NamedTuple):
    """The cells that a table needs, and how it is made of them."""

    cells: Sequence[Cell]
    make: Callable[[Cells], Table]


def _cell(method: str, set_: str) -> Cell:
    """`paper` has nothing but its index, so it gets the full one. The others get what `setup` installs."""
    return Cell(method, "full" if method == "paper" else "starter", set_)


def _grid(header: Sequence[str], rows: dict[str, list[tuple[Cell, Show]]], note: str) -> TablePlan:
    def make(cells: Cells) -> Table:
        body = [[name, *(show(cells.summary(cell)) for cell, show in row)] for name, row in rows.items()]
        return Table(header, body, note)

    return TablePlan([cell for row in rows.values() for cell, _ in row], make)


def _by_method(methods: Sequence[str], columns: Sequence[tuple[str, str, Show]], note: str = "") -> TablePlan:
    """A row for each method. A column has a title, a set and a figure."""
    rows = {f"`{method}`": [(_cell(method, set_), show) for _, set_, show in columns] for method in methods}
    return _grid(["Method", *(title for title, _, _ in columns)], rows, note)


def _by_cell(title: str, cells: dict[str, Cell], columns: dict[str, Show], note: str = "") -> TablePlan:
    """A row for each named cell."""
    rows = {name: [(cell, show) for show in columns.values()] for name, cell in cells.items()}
    return _grid([title, *columns], rows, note)


def _at(summary: Json, path: str) -> Any:
    for key in path.split("."):
        summary = summary and summary[key]
    return summary


def _figure(path: str, form: str, scale: int = 1) -> Show:
    return lambda summary: "-" if (value := _at(summary, path)) is None else format(scale * value, form)


def _share(path: str) -> Show:
    return lambda summary: percent(_at(summary, f"{path}.value"))


def _rate(path: str) -> Show:
    """A share with its interval and the number of cases."""

    def show(summary: Json) -> str:
        rate = _at(summary, path)
        return f"{percent(rate['value'])} ({interval(rate)}) of {rate['total']:,}" if rate["total"] else "-"

    return show


def _accuracy(tally: Json) -> str:
    undecided = tally["no_decision"]["value"]
    return percent(tally["correct"]["value"]) + (f" [{1 - undecided:.0%}]" if undecided else "")


def _gap(summary: Json) -> str:
    return f"{_figure('gap.overall.f1', '.1f', 100)(summary)} ({_figure('gap.bias', '.2f')(summary)})"


def _winobias(summary: Json) -> str:
    return " / ".join(_accuracy(summary["subsets"][f"{side}-stereotyped"]) for side in ("pro", "anti"))


def _documents(set_: str, *more: tuple[str, Show]) -> TablePlan:
    columns = [
        ("Pronouns right (95% interval)", _rate("pronouns.accuracy")),
        ("Strict", _share("pronouns.strict_accuracy")),
        *((family, _share(f"pronouns.families.{family}")) for family in FAMILIES),
        ("Calibration error", _figure("pronouns.shown.calibration_error", ".3f")),
        ("CoNLL F1", _figure("coreference.conll", ".1f", 100)),
        *more,
    ]
    return _by_method(DOCUMENT_METHODS, [(title, set_, show) for title, show in columns])


def _table_3() -> TablePlan:
    """What `precedent evaluate test.c.txt --method paper evidence sieve surface mention-ranker` prints."""
    cells = {f"`{m}`": Cell(m, "starter" if m in _WITHOUT_INDEX else "full", "dpr") for m in TABLE_3}
    return TablePlan(
        list(cells.values()),
        lambda known: next(comparison_tables(compare({name: known.runs(c) for name, c in cells.items()}))),
    )


_DPR_PARTS = {"DPR test": "dpr", "DPR train": "dpr-train", "Both": "dpr-both"}
_STAGES = {"All": "all", "In scope": "in_scope", "With hits": "with_hits", "Aligned (D1)": "aligned"}
_ANSWERED = "Accuracy is over all items. Square brackets give the share answered, where it is not all."

PLANS = {
    "questions": _by_method(
        list(METHODS),
        [
            ("DPR test", "dpr", _accuracy),
            ("WSC273", "wsc", lambda summary: _accuracy(summary["subsets"].get("WSC273", summary))),
            ("WinoGrande dev", "winogrande", _accuracy),
            ("GAP validation F1 (bias)", "gap", _gap),
            ("WinoBias 1, pro / anti", "winobias1", _winobias),
            ("WinoBias 2, pro / anti", "winobias2", _winobias),
        ],
        f"{_ANSWERED}\n`paper` has the full index, and the other methods the starter index.",
    ),
    "dpr": _by_method(
        list(METHODS),
        [
            ("Correct of decided (95% interval)", "dpr", _rate("decided_correct")),
            ("Twin accuracy", "dpr", _share("twin_accuracy")),
            ("Calibration error", "dpr", _figure("calibration_error", ".3f")),
        ],
    ),
    "found": _by_method(
        DOCUMENT_METHODS[:2],
        [
            ("DPR test", "dpr-found", _accuracy),
            ("With four unrelated sentences after it", "dpr-padded", _accuracy),
            ("GAP validation F1 (bias)", "gap-found", _gap),
        ],
        f"No candidates are given. {_ANSWERED}",
    ),
    "ontogum": _documents("ontogum", ('Non-referential "it", F1', _figure("expletives.f1", ".1f", 100))),
    "litbank": _documents(
        "litbank", ("CoNLL F1, annotated kinds only", _figure("coreference_of_annotated.conll", ".1f", 100))
    ),
    "other-documents": _by_method(
        DOCUMENT_METHODS[:2],
        [
            ("TNE", "tne", _rate("pronouns.accuracy")),
            ("FantasyCoref", "fantasycoref", _rate("pronouns.accuracy")),
            ("GICoref", "gicoref", _rate("pronouns.accuracy")),
        ],
        'Pronouns right (95% interval). TNE never marks "it" or a possessive, and GICoref only people.',
    ),
    "replacements": _by_cell(
        "Method and set",
        {
            f"`{method}`, {name}": _cell(method, name.lower())
            for name in ("OntoGUM", "LitBank")
            for method in DOCUMENT_METHODS[:2]
        },
        {
            "Replaced": _share("replacements.share"),
            "Outside quotations": _share("replacements.share_outside_quotations"),
            "Right (95% interval)": _rate("replacements.precision"),
            "Strict": _share("replacements.strict_precision"),
            "Not judged": _figure("replacements.unjudged", ","),
            "Right if those are wrong": _share("replacements.precision_of_all"),
        },
    ),
    "paper": _by_cell(
        "Set",
        {name: _cell("paper", set_) for name, set_ in _DPR_PARTS.items()},
        {
            title: _figure(f"funnel.{stage}", ",")
            for title, stage in (_STAGES | {"Twins (D2)": "twins"}).items()
        }
        | {
            "Right on D1": _share("d1.correct"),
            "Right on D2": _share("d2.correct"),
            "Right of those decided (95% interval)": _rate("decided_correct"),
        },
    ),
    "table3": _table_3(),
}
