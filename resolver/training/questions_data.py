"""Split labelled questions by twin group, and keep copies of evaluation items out of training."""

import random
import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from resolver.evaluation.benchmarks import Item, read_questions, twin_groups

type Twins = list[Item]

BENCHMARKS = Path("../shared/benchmarks")  # As in the recipes, from the root of a checkout.
SOURCES = {
    "dpr": ("dpr/train.c.txt",),
    "winogrande": ("winogrande/train_l.jsonl.gz", "winogrande/train_debiased.jsonl.gz"),
    "gap": ("gap/gap-development.tsv.gz",),
}
HELD_OUT_ITEMS = {"dpr": 160, "winogrande": 400, "gap": 250}
EVALUATION_FILES = (
    "dpr/test.c.txt",
    "wsc/WSCollection.xml",
    "winogrande/dev.jsonl",
    "gap/gap-validation.tsv",
    "winobias/*.dev",
)


class Split(NamedTuple):
    """Twin groups to train on, and items never trained on."""

    train: list[Twins]
    held_out: list[Item]


def twins_of(items: Iterable[Item]) -> list[Twins]:
    """One file's twin groups. Ungrouped neighbours with the same candidates and other answers are twins."""

    def choices(item: Item) -> list[str]:
        return [candidate.text for candidate in item.question.candidates]

    groups: list[Twins] = []
    for group in twin_groups(items).values():
        last = groups[-1] if groups else []
        lone = len(last) == len(group) == 1
        if lone and choices(last[0]) == choices(group[0]) and last[0].answer != group[0].answer:
            last += group
        else:
            groups.append(group)
    return groups


def _sketches(item: Item) -> set[int]:
    """Hashes that two texts share if they differ by at most a word each, case and punctuation aside."""
    words = tuple(re.findall(r"\w+", item.question.text.lower()))
    return {hash(words[:gap] + words[gap + 1 :]) for gap in range(len(words) + 1)}


def without_copies(groups: Iterable[Twins], items: Iterable[Item]) -> list[Twins]:
    """The groups in which no text is a near copy of one of `items`."""
    seen = {sketch for item in items for sketch in _sketches(item)}
    return [group for group in groups if all(seen.isdisjoint(_sketches(item)) for item in group)]


def hold_out(groups: Sequence[Twins], count: int, seed: int = 0) -> Split:
    """Set aside whole groups at random until there are at least `count` items."""
    rest = list(groups)
    random.Random(seed).shuffle(rest)
    held: list[Item] = []
    while rest and len(held) < count:
        held += rest.pop()
    return Split(rest, held)


@cache
def evaluation_items(benchmarks: Path = BENCHMARKS) -> list[Item]:
    """The items on which results are reported."""
    files = [file for pattern in EVALUATION_FILES for file in sorted(benchmarks.glob(pattern))]
    return [item for file in files for item in read_questions(file)]


def split(source: str, benchmarks: Path = BENCHMARKS) -> Split:
    """The fixed split of "dpr", "winogrande" or "gap" that all the shipped weights respect."""
    items = {item.question: item for file in SOURCES[source] for item in read_questions(benchmarks / file)}
    groups = without_copies(twin_groups(items.values()).values(), evaluation_items(benchmarks))
    return hold_out(groups, HELD_OUT_ITEMS[source])


def held_out(benchmarks: Path = BENCHMARKS) -> dict[str, list[Item]]:
    """By source, the items that no adapter was trained on: for choosing settings and fitting the hybrid."""
    return {source: split(source, benchmarks).held_out for source in SOURCES}
