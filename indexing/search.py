"""Wildcard search: Lucene ranks the candidates, and each is then checked exactly."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from indexing.patterns import Pattern, PatternTooBroad
from indexing.search_client import RemotePostings
from indexing.store import Sentence
from indexing.words import word_lines

MAX_POSTINGS = 100_000_000
MAX_CANDIDATES = 250_000
FREQUENT = 50_000

type Fetch = Callable[[Iterable[int]], list[Sentence]]


class Hit(NamedTuple):
    text: str
    url: str
    score: float
    id: int


def best_matches(pattern: Pattern, limit: int, postings: RemotePostings, fetch: Fetch) -> list[Hit]:
    """The first `limit` matches by score and then id."""
    rarest = _rarest(pattern, postings)
    if not rarest:
        return []
    checked: dict[int, Hit | None] = {}

    def attempt(count: int, in_order: bool) -> list[Hit] | None:
        """The result, if the best `count` candidates settle it."""
        count = min(count, rarest + 1, MAX_CANDIDATES)
        candidates = postings.best(pattern, count, in_order=in_order)
        hits: list[Hit] = []
        place = 0
        while place < len(candidates) and len(hits) < limit:
            batch = candidates[place : place + limit - len(hits)]
            checked.update(_check(pattern, [found for found in batch if found[0] not in checked], fetch))
            hits += filter(None, (checked[number] for number, _ in batch))
            place += len(batch)
        return hits if len(hits) == limit or len(candidates) < count else None

    # Lucene ranks frequent words several times faster when it need not look at their positions.
    hits = attempt(4 * limit, in_order=False) if rarest > FREQUENT else None
    count = limit + limit // 2 + 4
    while hits is None:
        hits = attempt(count, in_order=True)
        if hits is None and count >= MAX_CANDIDATES:
            raise PatternTooBroad(
                f"the search would read over {MAX_CANDIDATES:,} sentences; add a word or lower the limit"
            )
        count *= 8
    return hits


def _rarest(pattern: Pattern, postings: RemotePostings) -> int:
    """How many sentences have the rarest word. It leads the search, so it bounds the work for the others."""
    frequencies = dict(zip(pattern.slots, postings.frequencies(pattern.slots), strict=True))
    rarest = min(frequencies.values())
    places = [slot for phrase in pattern.phrases for slot in phrase]
    if sum(min(frequencies[slot], rarest * len(slot)) for slot in places) > MAX_POSTINGS:
        raise PatternTooBroad(
            f"the pattern is too broad for this index: even its rarest word is in {rarest:,} sentences; "
            "add a rarer word"
        )
    return rarest


def _check(pattern: Pattern, candidates: list[tuple[int, float]], fetch: Fetch) -> dict[int, Hit | None]:
    sentences = fetch(number for number, _ in candidates)
    lines = word_lines(sentence.text for sentence in sentences)
    return {
        number: Hit(*sentence, score, number) if pattern.matches(line.decode().split()) else None
        for (number, score), sentence, line in zip(candidates, sentences, lines, strict=True)
    }
