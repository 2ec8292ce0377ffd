"""Which words stand for a candidate, and how a noun phrase would sit in the pronoun's place."""

import re
from collections import Counter
from collections.abc import Sequence

MAX_WORDS = 8
WORD = re.compile(r"(?!(?<=\w')s\b)[^\W_]+")  # not the "s" of a possessive


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


DETERMINERS = _set("the a an this that these those my your his her its our their")
_POSSESSIVES = _set("his hers its their theirs my mine our ours your yours")
_AFTER_HEAD = _set(
    """about above across after against along among around as at before behind below beneath beside between
    by during for from in inside into near of off on onto outside over through to toward towards under until
    upon with within without who whom whose which that where when named called"""
)
_AFTER_OBJECT = (DETERMINERS | _AFTER_HEAD) | _set(
    """and or but nor so because since while though although if unless whether than how what why up down out
    away again too there here now then today yesterday tomorrow anymore alone some any no not something
    anything nothing everything i you he she it we they him them is was are were has had have would could
    should did does be do go get feel know"""
)


def is_possessive(pronoun: str, following: str) -> bool:
    """Whether a name in the pronoun's place needs "'s". "her" does before what can start a noun phrase."""
    pronoun = pronoun.strip().lower()
    if pronoun != "her":
        return pronoun in _POSSESSIVES
    word = re.match(r' "?([\w-]+)', following)
    return word is not None and word[1].lower() not in _AFTER_OBJECT


def needs_article(phrases: Sequence[str], preceding: str) -> bool:
    """Whether "the" belongs before the mask: every candidate has a determiner and the text has none there."""
    last = preceding.rpartition(" ")[2].lower()
    starts = [phrase.lower().split()[:-1][:1] for phrase in phrases]
    return last not in {"the", "a", "an"} and all(DETERMINERS.intersection(start) for start in starts)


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
