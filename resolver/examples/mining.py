"""`index mine`: parse the promising sentences once, and count their frames and arguments."""

import gzip
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import tee
from pathlib import Path
from typing import Any

import numpy as np

from resolver.examples import keys
from resolver.examples.events import Event, predicate_lemma, role_letter, side_of
from resolver.examples.frames import Actor, Frame, frames_in, may_hold_frame
from resolver.examples.tables import hashed, merge_tables, smallest, summed
from resolver.syntax.mentions import Mention, mentions_in
from resolver.syntax.parse import Parse
from resolver.syntax.parser import parse_sentences

VERSION = 3
# Each pair of predicates keeps a few example sentences, by which evaluation finds a counted copy of an item.
# An example's value is its rank, then its sentence's id; the smallest are kept, and are the likeliest copies.
ID_BITS = 48


def argument_keys(parse: Parse, mentions: list[Mention]) -> Iterator[str]:
    """Selectional preferences: who is a predicate's subject or object, or an adjective's bearer."""
    subjects = {}
    for mention in mentions:
        noun = parse.lemmas[mention.head] if mention.form in ("noun", "name") else ""
        slots = [(parse.lemmas[c], "s") for c in parse.children[mention.head] if parse.deps[c] == "amod"]
        if mention.role.category:
            side = side_of(role_letter(mention.role))
            slots.append((predicate_lemma(parse, mention.role.predicate), side))
            if noun and side == "s":
                subjects[mention.role.predicate] = noun
            elif noun and mention.role.predicate in subjects:
                yield keys.actors(subjects[mention.role.predicate], noun)
        for predicate, side in slots:
            for filler in filter(None, (noun, f"#{mention.being}", "*")):
                yield keys.argument(filler, predicate, side)
                yield keys.argument(filler, "*", "*")


def write_part(frames: list[tuple[int, Frame]], arguments: Counter[str], target: Path) -> None:
    """Write a part's counts, its examples, and the frames and arguments in words."""
    counts = Counter(arguments)
    examples = set()
    for sentence, frame in frames:
        counts.update(keys.of_frame(frame))
        rank = min(frame.pronoun.end // 16, 15) + 16 * (not frame.contested)
        examples.add((keys.pair_of(frame), rank << ID_BITS | sentence))
    tables = {
        "counts": summed(hashed(counts), np.array(list(counts.values()))),
        "examples": smallest(
            hashed(k for k, _ in examples), np.array([v for _, v in examples], dtype=np.uint64)
        ),
        "frames": np.frombuffer(
            gzip.compress(json.dumps([frames, arguments]).encode(), 3, mtime=0), dtype=np.uint8
        ),
    }
    with target.open("wb") as file:
        for table in tables.values():
            np.save(file, table)


def _read(number: int, part: Path) -> np.ndarray:
    with part.open("rb") as file:
        table: np.ndarray = [np.load(file) for _ in range(number + 1)][-1]
    return table


def _read_words(part: Path) -> Any:
    return json.loads(gzip.decompress(_read(2, part).tobytes()))


def read_arguments(part: Path) -> Counter[str]:
    """A part's counts of arguments, by key."""
    return Counter(_read_words(part)[1])


def read_frames(part: Path) -> Iterator[tuple[int, Frame]]:
    """A part's frames, each with its sentence's id."""

    def event(fields: list[Any]) -> Event:
        return Event._make([*fields[:-1], tuple(fields[-1])])

    for sentence, (relation, fronted, first, second, *actors, rival, theirs) in _read_words(part)[0]:
        antecedent, pronoun = map(Actor._make, actors)
        others = (Actor._make(rival), event(theirs)) if rival else (None, None)
        yield sentence, Frame(relation, fronted, event(first), event(second), antecedent, pronoun, *others)


def mine_shard(sentences: Iterable[tuple[int, str]], target: Path) -> None:
    """Mine some of an index's sentences into one file."""
    numbered, texts = tee(item for item in sentences if may_hold_frame(item[1]))
    frames: list[tuple[int, Frame]] = []
    arguments: Counter[str] = Counter()
    for (sentence, _), parse in zip(numbered, parse_sentences(text for _, text in texts), strict=True):
        mentions = mentions_in(parse)
        frames += [(sentence, frame) for frame in frames_in(parse, mentions)]
        arguments.update(argument_keys(parse, mentions))
    write_part(frames, arguments, target)


def merge(parts: list[Path], folder: Path) -> None:
    """Join the parts' tables."""
    merge_tables(partial(_read, 0), parts, summed, folder / "counts")
    merge_tables(partial(_read, 1), parts, smallest, folder / "examples")
