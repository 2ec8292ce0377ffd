"""The two formats in JSON Lines: WinoGrande (Sakaguchi and others 2020) and the project's own records."""

import json
from collections.abc import Callable, Iterable

from indexing.errors import InputError
from resolver.evaluation.items import Item
from resolver.records import Record, located, read_records
from resolver.results import Question
from resolver.syntax.questions import check_text, make_question
from resolver.text.normalise import plain


def _require(record: Record, *fields: str) -> None:
    if missing := [field for field in fields if field not in record.fields]:
        raise InputError(f"the record has no {' or '.join(map(json.dumps, missing))}")


def _winogrande(record: Record) -> Item:
    _require(record, "option1", "option2", "answer")
    fields = record.fields
    sentence, *options = (
        plain(check_text(text)) for text in (record.text, fields["option1"], fields["option2"])
    )
    if sentence.count("_") != 1:
        raise InputError("the sentence must have exactly one blank, _")
    if str(fields["answer"]) not in ("1", "2"):
        raise InputError(f'the answer must be "1" or "2", not {json.dumps(fields["answer"]):.60}')
    blank = sentence.index("_")
    question = make_question(sentence, (blank, blank + 1), options)
    id_ = str(fields.get("qID", record.id))
    group = id_[:-2] if id_.endswith(("-1", "-2")) else id_
    return Item(id_, question, int(fields["answer"]) - 1, group)


def _answer(answer: object, listed: list[object], question: Question) -> int | None:
    """An answer is a candidate's index, span or text, or null for none of them."""
    if answer is None and question.allow_none:
        return None
    if type(answer) is int and 0 <= answer < len(listed):
        return answer
    if answer in listed:
        return listed.index(answer)
    wanted = plain(answer).casefold() if isinstance(answer, str) else answer
    found = [
        index
        for index, span in enumerate(question.candidates)
        if answer is not None and wanted in (plain(span.text).casefold(), span.offsets())
    ]
    if len(found) != 1:
        raise InputError(
            f"the answer {json.dumps(answer):.60} must name one candidate, by its span, text or index "
            'from 0 (or be null, with "allow_none": true)'
        )
    return found[0]


def _own(record: Record) -> Item:
    _require(record, "answer")
    if not record.question:
        raise InputError('the record has no "pronoun" and "candidates"')
    answer = _answer(record.fields["answer"], record.fields["candidates"], record.question)
    group = record.fields.get("group")
    alone = record.where.rpartition(", ")[2]
    return Item(str(record.id), record.question, answer, alone if group is None else str(group))


def _items(records: Iterable[Record], item: Callable[[Record], Item]) -> list[Item]:
    items = []
    for record in records:
        with located(record.where):
            items.append(item(record))
    return items


def parse_winogrande(text: str, name: str) -> list[Item]:
    """The items. Twins have the same `qID` but for its last character."""
    return _items(read_records(text.split("\n"), name, "sentence"), _winogrande)


def parse(text: str, name: str, text_field: str = "text") -> list[Item]:
    """The items. Records with the same `group` are twins."""
    return _items(read_records(text.split("\n"), name, text_field), _own)
