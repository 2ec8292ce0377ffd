"""Gendered Ambiguous Pronouns (Webster, Recasens, Axelrod and Baldridge 2018), tab-separated."""

from indexing.errors import InputError
from resolver.evaluation.files import at_line, numbered_lines
from resolver.evaluation.items import Item
from resolver.syntax.questions import make_question

COLUMNS = ("ID", "Text", "Pronoun", "Pronoun-offset", "A", "A-offset", "A-coref", "B", "B-offset", "B-coref")
GENDERS = dict.fromkeys(("he", "him", "his"), "masculine") | dict.fromkeys(("she", "her", "hers"), "feminine")


def _place(row: dict[str, str], column: str) -> tuple[int, int]:
    offset = row[f"{column}-offset"].strip()
    if not offset.isdecimal() or not row["Text"].startswith(row[column], int(offset)):
        raise InputError(f"{column} {row[column]!r:.60} is not at offset {offset:.20} of the text")
    return int(offset), int(offset) + len(row[column])


def _item(row: dict[str, str]) -> Item:
    labels = [row[f"{name}-coref"].strip().upper() for name in "AB"]
    if not set(labels) <= {"TRUE", "FALSE"} or labels == ["TRUE", "TRUE"]:
        raise InputError("A-coref and B-coref must each be TRUE or FALSE, and not both TRUE")
    question = make_question(row["Text"], _place(row, "Pronoun"), [_place(row, "A"), _place(row, "B")], True)
    gender = GENDERS.get(question.pronoun.lower())
    answer = labels.index("TRUE") if "TRUE" in labels else None
    return Item(row["ID"], question, answer, row["ID"], (gender,) if gender else ())


def parse(text: str, name: str) -> list[Item]:
    """The items, each in the subset "masculine" or "feminine". Neither name may be right."""
    rows = [(number, line.split("\t")) for number, line in numbered_lines(text) if line.strip()]
    items = []
    for number, cells in rows[1:]:
        with at_line(name, number):
            row = dict(zip(rows[0][1], cells, strict=False))
            if missing := [column for column in COLUMNS if column not in row]:
                raise InputError(f"no value for {', '.join(missing)}")
            items.append(_item(row))
    return items
