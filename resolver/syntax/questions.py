"""Check a caller's text, pronoun and candidates, and turn them into a `Question`."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from indexing.errors import InputError
from resolver.results import Question, Span

MAX_CHARACTERS = 5_000_000
MAX_CANDIDATES = 100
MAX_CANDIDATE_CHARACTERS = 1_000

type Place = Sequence[int] | str


def check_text(text: object) -> str:
    """Return `text` if it is a string within the size limit."""
    if not isinstance(text, str):
        raise InputError(f"the text must be a string, not {type(text).__name__}")
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"the text has {len(text):,} characters and the limit is {MAX_CHARACTERS:,}: split it"
        )
    return text


def _finder(text: str) -> Callable[[str], list[Span]]:
    """Looks words up in a text, however the quotes, accents and spaces of either were typed."""
    from resolver.text.normalise import normalise, plain

    normal = cache(lambda: normalise(text))

    def find(words: str) -> list[Span]:
        if not (wanted := plain(words)):
            return []
        pattern, mapped = rf"(?<!\w){re.escape(wanted)}(?!\w)", normal()
        matches = list(re.finditer(pattern, mapped.text)) or re.finditer(pattern, mapped.text, re.IGNORECASE)
        return [Span.of(text, *mapped.source(*match.span())) for match in matches]

    return find


def occurrences(text: str, words: str) -> list[Span]:
    """Where `words` stand in `text` as whole words: with their own case if anywhere, else with any."""
    return _finder(text)(words)


def is_inside_word(text: str, offset: int) -> bool:
    """Whether an offset lies between two letters or digits."""
    return 0 < offset < len(text) and text[offset - 1 : offset + 1].isalnum()


def _span(text: str, place: object, what: str) -> tuple[int, int]:
    if not (isinstance(place, Sequence) and len(place) == 2 and all(type(n) is int for n in place)):
        raise InputError(f"{what} must be a string or two offsets [start, end], not {place!r:.60}")
    start, end = place
    if not 0 <= start < end <= len(text):
        raise InputError(f"{what} [{start}, {end}] is not a span of the text ({len(text)} characters)")
    if text[start:end].isspace():
        raise InputError(f"{what} [{start}, {end}] holds only white space")
    if is_inside_word(text, start) or is_inside_word(text, end):
        raise InputError(
            f"{what} [{start}, {end}] cuts a word ({text[start:end]!r:.60}): "
            "offsets count characters from 0, and the end is exclusive"
        )
    return start, end


def locate_pronoun(text: str, pronoun: Place) -> tuple[int, int]:
    """The offsets of a pronoun given as a span, or as a word that the text has exactly once."""
    if not isinstance(pronoun, str):
        return _span(text, pronoun, "the pronoun")
    found = [span.offsets() for span in occurrences(text, pronoun)]
    if not found:
        raise InputError(f"the pronoun {pronoun!r:.60} is not a word of the text")
    if len(found) > 1:
        places = ", ".join(map(str, found[:5]))
        raise InputError(
            f"the pronoun {pronoun!r:.60} occurs {len(found)} times: give its offsets ({places})"
        )
    return _span(text, found[0], "the pronoun")


def _candidate(text: str, place: Place, start: int, end: int, find: Callable[[str], list[Span]]) -> Span:
    if not isinstance(place, str):
        span = Span.of(text, *_span(text, place, "a candidate"))
    elif not place.strip():
        raise InputError("a candidate is empty")
    else:
        span = Span(None, None, place)
    if len(span.text) > MAX_CANDIDATE_CHARACTERS:
        raise InputError(f"a candidate is longer than the limit of {MAX_CANDIDATE_CHARACTERS:,} characters")
    if span.start is not None:
        return span
    found = find(span.text)
    before = [other for other in found if (other.end or 0) <= start]
    after = [other for other in found if (other.start or 0) >= end]
    return before[-1] if before else after[0] if after else span


def make_question(
    text: str, pronoun: Place, candidates: Sequence[Place], allow_none: bool = False
) -> Question:
    """A checked question. A string candidate is placed at its nearest mention, preferably an earlier one."""
    start, end = locate_pronoun(check_text(text), pronoun)
    if isinstance(candidates, str) or not isinstance(candidates, Sequence) or len(candidates) < 2:
        raise InputError("the candidates must be a list of two or more spans or strings")
    if len(candidates) > MAX_CANDIDATES:
        raise InputError(f"there are {len(candidates):,} candidates and the limit is {MAX_CANDIDATES}")
    find = _finder(text)
    spans = tuple(_candidate(text, place, start, end, find) for place in candidates)
    return Question(text, start, end, spans, allow_none)
