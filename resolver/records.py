"""Records: a text, perhaps a question about it, and whatever other fields the user keeps."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from indexing.errors import InputError
from indexing.records import json_object, missing_field
from indexing.textfiles import check_decoded, is_blank
from resolver.results import Question, Text
from resolver.syntax.questions import check_text, make_question

if TYPE_CHECKING:
    from resolver.evaluation.documents import Document

_CHUNK_KEYS = {"start", "end", "resolved", "edits"}


@dataclass(frozen=True)
class Record:
    """One input. `where` names its file and line, and `fields` holds everything that it came with."""

    id: Any
    text: str
    where: str
    question: Question | None = None
    fields: Mapping[str, Any] = field(default_factory=dict)
    speakers: tuple[tuple[int, int, str], ...] = ()
    chunks: tuple[tuple[int, int], ...] = ()
    document: Document | None = None  # The tokens and columns of a text that was read from CoNLL.
    row: Any = None  # A table's row as it was saved: a list of cells, or an Arrow batch of one row.

    @property
    def item(self) -> Question | Text:
        """What a `Resolver` is asked."""
        return self.question or Text(self.text, self.speakers, self.chunks)


@contextmanager
def located(where: str) -> Iterator[None]:
    """Put the place of the input before the message of any `InputError`."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from error


def _whole(value: Any, depth: int = 2) -> Any:
    """Offsets with 18 for 18.0, which is how a data frame saves them."""
    if isinstance(value, list) and depth:
        return [_whole(item, depth - 1) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _question(text: str, fields: Mapping[str, Any]) -> Question | None:
    pronoun, candidates = _whole(fields.get("pronoun")), _whole(fields.get("candidates"))
    if pronoun is None and candidates is None:
        return None
    if pronoun is None or candidates is None:
        raise InputError('give both "pronoun" and "candidates", or neither')
    allow_none = fields.get("allow_none")
    if not isinstance(allow_none, bool | None):
        raise InputError('"allow_none" must be true or false')
    return make_question(text, pronoun, candidates, bool(allow_none))


def _spans(value: object, *types: type) -> tuple[Any, ...]:
    """`value` if it is a list of lists of these types. Anything else is the user's own field of that name."""
    if not isinstance(value, list):
        return ()
    spans = [
        [span.get("start"), span.get("end")]
        if isinstance(span, dict) and set(span) <= _CHUNK_KEYS
        else _whole(span)
        for span in value
    ]
    fits = all(isinstance(span, list) and tuple(map(type, span)) == types for span in spans)
    return tuple(map(tuple, spans)) if fits else ()


def make_record(fields: Mapping[str, Any], where: str, number: int, text_field: str) -> Record:
    """The checked record with these fields. One without an `id` gets its number."""
    if text_field not in fields:
        raise InputError(missing_field(text_field, list(fields)))
    text = check_text(fields[text_field])
    speakers, chunks = _spans(fields.get("speakers"), int, int, str), _spans(fields.get("chunks"), int, int)
    return Record(fields.get("id", number), text, where, _question(text, fields), fields, speakers, chunks)


def scan_records(
    lines: Iterable[str], name: str, text_field: str = "text", unchecked_encoding: str | None = None
) -> Iterator[Record | InputError]:
    """The record on each line of JSON Lines, or what is wrong with it.

    `unchecked_encoding` names the encoding of lines that were read without `strict`.
    """
    for number, line in enumerate(lines, 1):
        if is_blank(line):
            continue
        where = f"{name}, line {number}"
        try:
            if unchecked_encoding:
                check_decoded(line, unchecked_encoding)
            yield make_record(json_object(line), where, number, text_field)
        except InputError as error:
            yield InputError(f"{where}: {error}")


def read_records(lines: Iterable[str], name: str, text_field: str = "text") -> Iterator[Record]:
    """The records of JSON Lines, up to the first bad one."""
    for found in scan_records(lines, name, text_field):
        if isinstance(found, InputError):
            raise found
        yield found
