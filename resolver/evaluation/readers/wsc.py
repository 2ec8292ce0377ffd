"""The Winograd Schema Challenge collection (Levesque, Davis and Morgenstern 2012), in XML."""

import re
from dataclasses import replace
from itertools import combinations, dropwhile
from xml.etree import ElementTree

from indexing.errors import InputError
from resolver.evaluation.files import at_line, numbered_lines
from resolver.evaluation.items import Item
from resolver.syntax.questions import make_question
from resolver.text.normalise import plain

WSC273 = 273
_CHANCE_LIKENESS = 0.3


def _words(text: str | None) -> str:
    return plain(text or "")


def _item(schema: ElementTree.Element, id_: str) -> Item:
    before, pronoun, after = (_words(schema.findtext(f"text/{tag}")) for tag in ("txt1", "pron", "txt2"))
    if not pronoun:
        raise InputError("the schema has no <pron> under <text>")
    before += " " if before else ""
    after = after if not after or after[0] in ".,;:!?)" else " " + after
    candidates = [_words(answer.text) for answer in schema.findall("answers/answer")]
    question = make_question(before + pronoun + after, (len(before), len(before + pronoun)), candidates)
    letter = _words(schema.findtext("correctAnswer")).rstrip(".").upper()
    if len(letter) != 1 or not 0 <= ord(letter) - ord("A") < len(candidates):
        raise InputError(f"<correctAnswer> must be the letter of an answer, not {letter!r:.60}")
    return Item(id_, question, ord(letter) - ord("A"), id_)


def _likeness(first: Item, second: Item) -> float:
    """The share of words in common. Twins differ in a word, so one text asked about twice has none."""
    if first.question.text == second.question.text:
        return 0.0
    a, b = (set(re.findall(r"\w+", item.question.text.lower())) for item in (first, second))
    return len(a & b) / len(a | b)


def _gain(group: list[Item]) -> float:
    if len(group) == 1:
        return 0.0
    if len({item.answer for item in group}) == 1:
        return -1.0
    return len(group) * (min(_likeness(*pair) for pair in combinations(group, 2)) - _CHANCE_LIKENESS)


def _with_twins(items: list[Item]) -> list[Item]:
    """The file marks no twins, so cut it into the runs of up to three that are most alike."""
    best = [(0.0, 0)]
    for end in range(1, len(items) + 1):
        starts = range(max(0, end - 3), end)
        best.append(max((best[start][0] + _gain(items[start:end]), start) for start in starts))
    end = len(items)
    while end:
        start = best[end][1]
        items[start:end] = [replace(item, group=items[start].id) for item in items[start:end]]
        end = start
    return items


def parse(text: str, name: str) -> list[Item]:
    """The items. In the full collection the first 273 form the subset "WSC273"."""
    parser: ElementTree.XMLPullParser[ElementTree.Element] = ElementTree.XMLPullParser(["start"])
    schemas: list[tuple[int, ElementTree.Element]] = []
    number = 0
    try:
        for number, line in dropwhile(lambda numbered: not numbered[1].strip(), numbered_lines(text)):
            parser.feed(line.strip() + "\n")
            for event in parser.read_events():
                if isinstance(element := event[-1], ElementTree.Element) and element.tag == "schema":
                    schemas.append((number, element))
        parser.close()
    except ElementTree.ParseError as error:
        raise InputError(f"{name}, line {number}: not well-formed XML ({str(error).split(':')[0]})") from None
    items: list[Item] = []
    for number, schema in schemas:
        with at_line(name, number):
            items.append(_item(schema, str(len(items))))
    if len(items) > WSC273:
        items[:WSC273] = [replace(item, subsets=("WSC273",)) for item in items[:WSC273]]
    return _with_twins(items)
