"""The pages of `evaluate`: one resolver's figures and errors, or several resolvers and where they differ."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TextIO

from resolver.pages.rendering import write_page

if TYPE_CHECKING:
    from resolver.evaluation.rows import JudgedPronoun


def write_evaluation(report: dict[str, Any], rows: Iterable[JudgedPronoun], stream: TextIO) -> None:
    """Write the page of a report, with those of its rows that are not correct."""
    from resolver.evaluation import tables

    errors = [row for row in rows if row.verdict != "correct"]
    write_page("evaluation", "evaluation", stream, report=report, errors=errors, tables=tables)


def write_comparison(
    figures: dict[str, Any], differences: Iterable[Mapping[str, JudgedPronoun]], stream: TextIO
) -> None:
    """Write the page of several `reports` and their `comparison`, with the items on which they differ."""
    from resolver.evaluation import tables
    from resolver.evaluation.comparison_tables import comparison_tables

    write_page(
        "comparison",
        "evaluation",
        stream,
        reports=figures["reports"],
        compared=comparison_tables(figures["comparison"]),
        differences=list(differences),
        tables=tables,
    )
