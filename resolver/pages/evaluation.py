"""The page of an evaluation: funnel, intervals, accuracy against coverage, and errors to browse."""

from collections.abc import Iterable, Mapping
from typing import Any, TextIO

from resolver.pages.rendering import write_page


def write_evaluation(report: dict[str, Any], records: Iterable[Mapping[str, Any]], stream: TextIO) -> None:
    """Write the page of a report, with those of its records that are not correct."""
    from resolver.evaluation import tables

    errors = [record for record in records if record["verdict"] != "correct"]
    write_page("evaluation", stream, report=report, errors=errors, tables=tables)
