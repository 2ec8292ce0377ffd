"""The two formats in JSON Lines: WinoGrande (Sakaguchi and others 2020) and the project's own records."""

import json
from typing import Any

from indexing.errors import InputError
from resolver.evaluation.files import at_line, numbered_lines
from resolver.evaluation.items import Item
from resolver.results import Question
from resolver.syntax.questions import check_text, make_question


def _require(record: dict[str, Any], *fields: str) -> None:
    if missing := [field for field in fields if field not in record]:
        raise InputError(f"the record has no {' or '.join(map(repr, missing))}")


def _winogrande(record: dict[str, Any], number: int) -> Item:
    _require(record, "sentence", "option1", "option2", "answer")
    sentence = check_text(record["sentence"])
    if sentence.count("_") != 1:
        raise InputError("the sentence must have exactly one blank, _")
    if str(record["answer"]) not in ("1", "2"):
        raise InputError(f'the answer must be "1" or "2", not {record["answer"]!r:.60}')
    blank = sentence.index("_")
    question = make_question(sentence, (blank, blank + 1), [record["option1"], record["option2"]])
    id_ = str(record.get("qID", number))
    return Item(id_, question, int(record["answer"]) - 1, id_.rpartition("-")[0] or id_)


def _answer(answer: object, listed: list[Any], question: Question) -> int | None:
    """An answer is a candidate's index, span or text, or null for none of them."""
    if answer is None and question.allow_none:
        return None
    if type(answer) is int and 0 <= answer < len(listed):
        return answer
    if answer in listed:
        return listed.index(answer)
    wanted = answer.casefold() if isinstance(answer, str) else answer
    found = [
        index
        for index, span in enumerate(question.candidates)
        if answer is not None and wanted in (span.text.casefold(), span.offsets())
    ]
    if len(found) != 1:
        raise InputError(
            f"the answer {json.dumps(answer):.60} must name one candidate, by its span, text or index "
            'from 0 (or be null, with "allow_none": true)'
        )
    return found[0]


def _own(record: dict[str, Any], number: int) -> Item:
    _require(record, "text", "pronoun", "candidates", "answer")
    question = make_question(
        record["text"], record["pronoun"], record["candidates"], record.get("allow_none") is True
    )
    answer = _answer(record["answer"], record["candidates"], question)
    group = f"line {number}" if record.get("group") is None else str(record["group"])
    return Item(str(record.get("id", number)), question, answer, group)


def parse(text: str, name: str) -> list[Item]:
    """The items. Records with the same `group`, or WinoGrande's `qID` up to its last hyphen, are twins."""
    items = []
    for number, line in numbered_lines(text):
        if line.strip():
            with at_line(name, number):
                try:
                    record = json.loads(line)
                except ValueError as error:
                    raise InputError(f"not JSON ({error})") from None
                if not isinstance(record, dict):
                    raise InputError("a record must be a JSON object")
                items.append((_winogrande if "option1" in record else _own)(record, number))
    return items
