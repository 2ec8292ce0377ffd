"""The reader's labelled items, split by twin group into those it trains on and those held out."""

import json
import random
import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from indexing.textfiles import read_lines
from resolver.evaluation.benchmarks import Item, read_questions, twin_groups

BENCHMARKS = Path(__file__).resolve().parents[3] / "shared" / "benchmarks"

SOURCES = {
    "dpr": ("dpr/train.c.txt",),
    "winogrande": ("winogrande/train_l.jsonl.gz", "winogrande/train_debiased.jsonl.gz"),
    "gap": ("gap/gap-development.tsv.gz",),
}
HELD_OUT_ITEMS = {"dpr": 160, "winogrande": 400, "gap": 250}
PRECEDENTS_SHOWN = 2
EVALUATION_FILES = (
    "dpr/test.c.txt",
    "wsc/WSCollection.xml",
    "winogrande/dev.jsonl",
    "gap/gap-validation.tsv",
    "winobias/*.dev",
)


class Split(NamedTuple):
    """Twin groups to train on, items never trained on, and how many items overlapped an evaluation set."""

    train: list[list[Item]]
    held_out: list[Item]
    dropped: int


def _sketches(item: Item) -> set[int]:
    """Hashes that two texts share if they differ by at most a word each, case and punctuation aside."""
    words = tuple(re.findall(r"\w+", item.question.text.lower()))
    return {hash(words[:gap] + words[gap + 1 :]) for gap in range(len(words) + 1)}


@cache
def _evaluation_sketches(benchmarks: Path) -> set[int]:
    files = [file for pattern in EVALUATION_FILES for file in benchmarks.glob(pattern)]
    return {sketch for file in files for item in read_questions(file) for sketch in _sketches(item)}


def without_overlaps(groups: list[list[Item]], benchmarks: Path = BENCHMARKS) -> list[list[Item]]:
    """The groups in which no item is a near copy of an evaluation item."""
    seen = _evaluation_sketches(benchmarks)
    return [group for group in groups if all(seen.isdisjoint(_sketches(item)) for item in group)]


def split(source: str, benchmarks: Path = BENCHMARKS) -> Split:
    """The fixed split of "dpr", "winogrande" or "gap"."""
    items = {item.question: item for file in SOURCES[source] for item in read_questions(benchmarks / file)}
    groups = without_overlaps(list(twin_groups(list(items.values())).values()), benchmarks)
    dropped = len(items) - sum(map(len, groups))
    random.Random(0).shuffle(groups)
    held: list[Item] = []
    while len(held) < HELD_OUT_ITEMS[source]:
        held += groups.pop()
    return Split(groups, held, dropped)


def held_out(benchmarks: Path = BENCHMARKS) -> dict[str, list[Item]]:
    """By source, the items that no adapter was trained on: for choosing settings and fitting the hybrid."""
    return {source: split(source, benchmarks).held_out for source in SOURCES}


def with_none(groups: list[list[Item]]) -> list[list[Item]]:
    """Teach "none of these" outside GAP: allowed in every third group, and right in a fifth of those."""

    def opened(item: Item, remove: bool) -> Item:
        if item.question.allow_none:
            return item
        kept = tuple(c for n, c in enumerate(item.question.candidates) if not (remove and n == item.answer))
        question = replace(item.question, candidates=kept, allow_none=True)
        return replace(item, question=question, answer=None if remove else item.answer)

    return [group if n % 3 else [opened(i, n % 15 == 0) for i in group] for n, group in enumerate(groups)]


def mined(file: Path, benchmarks: Path = BENCHMARKS) -> list[list[Item]]:
    """Mined sentences with the giveaway hidden, in the JSON Lines form that `evaluate` reads."""
    return without_overlaps(list(twin_groups(read_questions(file)).values()), benchmarks)


def read_precedents(file: Path) -> dict[str, list[tuple[str, int]]]:
    """For each question's text, its precedents, best first, and the number of the candidate each supports."""
    records = map(json.loads, read_lines(file))
    return {r["text"]: [(p["text"], p["supports"]) for p in r["precedents"]] for r in records}


def with_precedents(item: Item, precedents: dict[str, list[tuple[str, int]]]) -> Item:
    """The item with its best precedents after the text, each naming the candidate that it supports."""
    question = item.question
    shown = precedents.get(question.text, [])[:PRECEDENTS_SHOWN]
    notes = [f' "{text}" suggests {question.candidates[supports].text}.' for text, supports in shown]
    return replace(item, question=replace(question, text=question.text + "".join(notes)))
