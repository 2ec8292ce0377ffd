"""Which words stand for a candidate, and how a noun phrase would sit in the pronoun's place."""

import re
from collections import Counter
from collections.abc import Sequence

MAX_WORDS = 8
WORD = re.compile(r"(?!(?<=\w')s\b)[^\W_]+")  # not the "s" of a possessive


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


DETERMINERS = _set("the a an this that these those my your his her its our their")
_ARTICLES = _set("the a an")
_AFTER_HEAD = _set(
    """about above across after against along among around as at before behind below beneath beside between
    by during for from in inside into near of off on onto outside over through to toward towards under until
    upon with within without who whom whose which that where when named called"""
)


def _ends_with_article(text: str) -> bool:
    return text.rpartition(" ")[2].lower() in _ARTICLES


def needs_article(phrases: Sequence[str], preceding: str) -> bool:
    """Whether "the" belongs before the mask: every candidate has a determiner and the text has none there."""
    starts = [phrase.lower().split()[:-1][:1] for phrase in phrases]
    return not _ends_with_article(preceding) and all(DETERMINERS.intersection(start) for start in starts)


def filler(phrase: str, preceding: str) -> str:
    """The phrase as it would be written after `preceding`, which may end with an article of its own."""
    first, _, rest = phrase.partition(" ")
    if not rest or first.lower() not in DETERMINERS:
        return phrase
    if _ends_with_article(preceding):
        return rest
    first = "the" if first.lower() in _ARTICLES else first.lower()
    return f"{first.title() if preceding[-1:] in '.!?' else first} {rest}"


def _content(phrase: str, start: int, end: int) -> list[re.Match[str]]:
    return [word for word in WORD.finditer(phrase, start, end) if word[0].lower() not in DETERMINERS]


def _head(phrase: str) -> list[re.Match[str]]:
    """The words up to the first modifier that follows the noun, less any possessor."""
    stops = [word.start() for word in _content(phrase, 0, len(phrase))[1:] if word[0] in _AFTER_HEAD]
    stops += [mark.start() for mark in re.finditer(r"(?<=\w), | \(| that ", phrase)]
    end = min(stops, default=len(phrase))
    start = max((mark.end() for mark in re.finditer(r"('s|s') (?=\w)", phrase[:end])), default=0)
    return (
        _content(phrase, start, end) or list(WORD.finditer(phrase)) or list(re.finditer(r"\S+|$", phrase))[:1]
    )


def key_words(phrases: Sequence[str]) -> list[list[re.Match[str]]]:
    """For each phrase, at least one word; where there are any, those that no other phrase has."""
    heads = [_head(phrase) for phrase in phrases]
    wholes = [_content(phrase, 0, len(phrase)) for phrase in phrases]
    return [
        (own_head or own_whole or head)[-MAX_WORDS:]
        for head, own_head, own_whole in zip(heads, _unshared(heads), _unshared(wholes), strict=True)
    ]


def _unshared(phrases: list[list[re.Match[str]]]) -> list[list[re.Match[str]]]:
    counts = Counter(word for phrase in phrases for word in {match[0].lower() for match in phrase})
    return [[match for match in phrase if counts[match[0].lower()] == 1] for phrase in phrases]
