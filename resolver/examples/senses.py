"""WordNet's senses and path similarity, read straight from the database files.

The files are made to be read so: an index is sorted by word, and a sense is named by its line's byte offset.
NLTK's reader gives the same numbers, but takes seconds to load.
"""

import mmap
from bisect import bisect_left
from functools import cache, lru_cache

from resolver.syntax import wordnet
from resolver.syntax.lexicon import COMMON_SENSES

_NAMES = {"n": "noun", "v": "verb", "a": "adj"}
# NLTK joins the verbs' many hierarchies under one root.
_ROOT = -1


@cache
def _file(name: str) -> mmap.mmap:
    with (wordnet.files() / name).open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def _fields(data: mmap.mmap, place: int) -> list[bytes]:
    """The line that holds a byte, without its gloss."""
    return data[data.rfind(b"\n", 0, place) + 1 : data.find(b"\n", place)].partition(b"|")[0].split(b" ")


@lru_cache(maxsize=20_000)
def senses(lemma: str, pos: str) -> tuple[int, ...]:
    """A lower-case lemma's senses, commonest first."""
    if pos not in _NAMES or not lemma:
        return ()
    index, word = _file(f"index.{_NAMES[pos]}"), lemma.encode("utf-8", "replace")
    place = bisect_left(range(len(index) - 1), word, key=lambda place: _fields(index, place)[0])
    fields = [field for field in _fields(index, place) if field]
    return tuple(map(int, fields[-int(fields[2]) :])) if fields[:1] == [word] else ()


def _pointed_to(sense: int, pos: str, *symbols: bytes) -> list[int]:
    """The senses that a sense's line points to with one of these symbols."""
    fields = _fields(_file(f"data.{_NAMES[pos]}"), sense)
    count = 4 + 2 * int(fields[3], 16)
    pointers = fields[count + 1 : count + 1 + 4 * int(fields[count])]
    return [int(to) for symbol, to in zip(pointers[::4], pointers[1::4], strict=True) if symbol in symbols]


def share_a_sense(first: str, second: str, pos: str) -> bool:
    """Whether two lemmas have a common sense of each in common or, for adjectives, similar ones."""
    one, two = (set(senses(lemma, pos)[:COMMON_SENSES]) for lemma in (first, second))
    return any(two.intersection([sense, *_pointed_to(sense, pos, b"&")]) for sense in one)


def _above(sense: int, pos: str) -> dict[int, int]:
    """A sense and each of its hypernyms, with the fewest steps up to it."""
    steps, queue = {sense: 0}, [sense]
    for lower in queue:
        for target in _pointed_to(lower, pos, b"@", b"@i"):
            if target not in steps:
                steps[target] = steps[lower] + 1
                queue.append(target)
    return {**steps, _ROOT: max(steps.values()) + 1} if pos == "v" else steps


@lru_cache(maxsize=5_000)
def _reach(lemma: str, pos: str) -> dict[int, int]:
    """The fewest steps from any sense of a lemma to each sense above it."""
    pairs = (pair for sense in senses(lemma, pos) for pair in _above(sense, pos).items())
    return dict(sorted(pairs, key=lambda pair: -pair[1]))


def path_similarity(first: str, second: str, pos: str = "n") -> float:
    """The best path similarity between two lemmas' noun or verb senses, or 0 if either has none."""
    one, two = _reach(first, pos), _reach(second, pos)
    return max((1 / (one[sense] + two[sense] + 1) for sense in one.keys() & two.keys()), default=0.0)
