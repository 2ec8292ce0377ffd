"""What all tables share: how a row becomes a record, and the columns that an answer adds."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from indexing.errors import InputError
from resolver.records import Record, make_record
from resolver.results import Resolution

ANSWER_COLUMNS = ("resolved", "pronouns", "clusters", "edits")
CHUNKS_COLUMN = "resolved_chunks"
_PRONOUN_FIELDS = ("start", "end", "text", "antecedents", "kind", "confidence")
_QUESTION_COLUMNS = ("pronoun", "candidates", "allow_none")
_TRUTHS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


class NoTextColumn(InputError):
    """A table has no column of the name that `--text-field` gives."""


@dataclass(frozen=True)
class TableHead:
    """The header of a delimited file as it was saved. `marked` asks for a byte-order mark in the output."""

    header: list[str]
    delimiter: str
    marked: bool
    titles: int  # The rows above the header that are not empty.


def text_column(names: Sequence[str], text_field: str) -> int | None:
    """The place of the column with this name, or else of one that differs only in case or spacing."""
    exact = [place for place, name in enumerate(names) if name == text_field]
    wanted = text_field.casefold().split()
    found = exact or [place for place, name in enumerate(names) if name.casefold().split() == wanted]
    if len(found) > 1:
        raise InputError(f"{len(found)} columns are named {text_field!r}: rename all but one")
    return found[0] if found else None


def distinct_names(header: Sequence[str]) -> list[str]:
    """A different name for each column."""
    names: dict[str, None] = {}
    for place, cell in enumerate(header, 1):
        name = cell.strip() or f"column {place}"
        while name in names:
            name = f"{name} (column {place})"
        names[name] = None
    return list(names)


def _cell_value(name: str, cell: object) -> object:
    """A cell of a question, of chunks or of speakers. Text may hold JSON, or a list of candidates."""
    if not isinstance(cell, str):
        return cell
    if not (text := cell.strip()):
        return None
    with suppress(ValueError, RecursionError):
        if text.startswith("["):
            return json.loads(text)
    if name == "allow_none":
        return _TRUTHS.get(text.lower(), text)
    if name != "candidates" or text.startswith("["):
        return text
    return [part.strip() for part in re.split(r"\|" if "|" in text else "[,;]", text)]


def row_record(fields: dict[str, Any], row: Any, where: str, number: int, column: str) -> Record | InputError:
    """The record of a row whose text is in `column`, or what is wrong with it. An empty cell is no error."""
    known = {name.lower(): value for name, value in reversed(fields.items())}
    asks = "pronoun" in known and "candidates" in known
    read = ("chunks", "speakers", *(_QUESTION_COLUMNS if asks else ()))
    values = {name: _cell_value(name, known[name]) for name in read if name in known}
    values[column] = "" if fields[column] is None else fields[column]
    try:
        record = make_record(values, where, number, column)
    except InputError as error:
        return InputError(f"{where}: {error}")
    return replace(record, id=fields.get("id", known.get("id", number)), fields=fields, row=row)


def added_columns(names: Sequence[str]) -> list[str]:
    """The columns that are added to a table with these."""
    return [*ANSWER_COLUMNS, *[CHUNKS_COLUMN] * any(name.strip().lower() == "chunks" for name in names)]


def answer_cells(resolution: Resolution) -> dict[str, Any]:
    """The value of each added column. Candidates and precedents would overflow a spreadsheet's cell."""
    answer = resolution.to_json()
    return {
        **{name: answer[name] for name in ANSWER_COLUMNS},
        "pronouns": [{name: pronoun[name] for name in _PRONOUN_FIELDS} for pronoun in answer["pronouns"]],
        CHUNKS_COLUMN: [chunk.resolved for chunk in resolution.chunks],
    }
