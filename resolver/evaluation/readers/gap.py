"""Gendered Ambiguous Pronouns (Webster, Recasens, Axelrod and Baldridge 2018), as a table."""

import csv
import io
import re
from collections.abc import Iterator

from indexing.errors import InputError
from resolver.evaluation.files import at_line
from resolver.evaluation.items import Item
from resolver.syntax.questions import make_question
from resolver.text.normalise import plain

COLUMNS = ("ID", "Text", "Pronoun", "Pronoun-offset", "A", "A-offset", "A-coref", "B", "B-offset", "B-coref")
HEADER = re.compile(r"([\t,;]) *\"? *Pronoun.offset", re.IGNORECASE)
GENDERS = dict.fromkeys(("he", "him", "his"), "masculine") | dict.fromkeys(("she", "her", "hers"), "feminine")


def _place(row: dict[str, str], column: str) -> tuple[int, int]:
    offset, words = row[f"{column}-offset"].strip(), row[column].strip()
    if not re.fullmatch(r"\d{1,9}([.,]0+)?", offset):
        raise InputError(f"{column}-offset must be a whole number, not {offset!r:.20}")
    start = int(re.split("[.,]", offset)[0])
    if not words or plain(row["Text"][start : start + len(words)]) != plain(words):
        raise InputError(f"{column} {words!r:.60} is not at offset {start} of the text")
    return start, start + len(words)


def _item(row: dict[str, str]) -> Item:
    labels = [row[f"{name}-coref"].strip().upper() for name in "AB"]
    if not set(labels) <= {"TRUE", "FALSE"} or labels == ["TRUE", "TRUE"]:
        raise InputError("A-coref and B-coref must each be TRUE or FALSE, and not both TRUE")
    question = make_question(row["Text"], _place(row, "Pronoun"), [_place(row, "A"), _place(row, "B")], True)
    gender = GENDERS.get(question.pronoun.lower())
    answer = labels.index("TRUE") if "TRUE" in labels else None
    return Item(row["ID"], question, answer, row["ID"], (gender,) if gender else ())


def _rows(text: str, name: str) -> Iterator[tuple[int, list[str]]]:
    """The header and the rows under it, with the separator and the quotes that a spreadsheet may add."""
    header = HEADER.search(text)
    start = text.rfind("\n", 0, header.start()) + 1 if header else 0
    above = text.count("\n", 0, start)
    reader = csv.reader(io.StringIO(text[start:]), delimiter=header[1] if header else "\t")
    number = above + 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield number, cells
            number = above + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{name}, line {number}: {error}; is a quotation mark left open?") from None


def parse(text: str, name: str) -> list[Item]:
    """The items, each in the subset "masculine" or "feminine". Neither name may be right."""
    rows = _rows(text, name)
    number, header = next(rows)
    titles = [re.sub(r"[ _]", "-", title.strip().lower()) for title in header]
    with at_line(name, number):
        if wrong := [column for column in COLUMNS if titles.count(column.lower()) != 1]:
            raise InputError(f"the header must have one column for each of {', '.join(wrong)}")
    places = {column: titles.index(column.lower()) for column in COLUMNS}
    items = []
    for number, cells in rows:
        with at_line(name, number):
            if missing := [column for column, place in places.items() if place >= len(cells)]:
                raise InputError(f"no value for {', '.join(missing)}")
            items.append(_item({column: cells[place] for column, place in places.items()}))
    return items
