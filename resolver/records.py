"""JSON Lines records: a text, perhaps a question about it, and whatever other fields the user keeps."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from indexing.errors import InputError
from resolver.results import Question
from resolver.syntax.questions import check_text, make_question

if TYPE_CHECKING:
    from resolver.evaluation.documents import Document


@dataclass(frozen=True)
class Record:
    """One input. `where` names its file and line, and `fields` holds everything that it came with."""

    id: Any
    text: str
    where: str
    question: Question | None = None
    fields: Mapping[str, Any] = field(default_factory=dict)
    document: "Document | None" = None  # The tokens and columns of a text that was read from CoNLL.


@contextmanager
def located(where: str) -> Iterator[None]:
    """Put the place of the input before the message of any `InputError`."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from error


def _fields(line: str) -> dict[str, Any]:
    try:
        fields = json.loads(line)
    except json.JSONDecodeError as error:
        raise InputError(f"not one JSON object a line ({error.msg}, column {error.colno})") from error
    except (RecursionError, ValueError) as error:
        raise InputError("the JSON is nested too deeply or holds too long a number") from error
    if not isinstance(fields, dict):
        raise InputError(f"a record must be a JSON object, one a line, not a {type(fields).__name__}")
    return fields


def _question(text: str, fields: Mapping[str, Any]) -> Question | None:
    pronoun, candidates = fields.get("pronoun"), fields.get("candidates")
    if pronoun is None and candidates is None:
        return None
    if pronoun is None or candidates is None:
        raise InputError('give both "pronoun" and "candidates", or neither')
    allow_none = fields.get("allow_none")
    if not isinstance(allow_none, bool | None):
        raise InputError('"allow_none" must be true or false')
    return make_question(text, pronoun, candidates, bool(allow_none))


def _record(line: str, where: str, number: int, text_field: str) -> Record:
    fields = _fields(line)
    if text_field not in fields:
        raise InputError(
            f"no field {text_field!r} among {list(fields)!r:.200}: name the text's field with --text-field"
        )
    text = check_text(fields[text_field])
    return Record(fields.get("id", number), text, where, _question(text, fields), fields)


def read_records(lines: Iterable[str], name: str, text_field: str = "text") -> Iterator[Record]:
    """The records in the lines of a file. One without an `id` gets its line number."""
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        where = f"{name}, line {number}"
        with located(where):
            record = _record(line, where, number, text_field)
        yield record
