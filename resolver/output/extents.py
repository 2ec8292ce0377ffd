"""Where a name or a noun starts and ends, and which words of a person's name are worth repeating."""

import re

from resolver.syntax.mentions import Mention, is_office
from resolver.syntax.parse import Parse
from resolver.syntax.words import FEMININE, MASCULINE, TITLES, feminine_share

_PARTICLES = frozenset("al bin da de del della der di du la le van von".split())
_KEPT_TITLES = MASCULINE | FEMININE | {"dr", "saint", "st"}
_SUFFIX = re.compile(r"[IVX]{2,4}|[JS]r\.?")
_SHORT_TITLE = re.compile(r"[A-Z][a-z]{1,4}\.")


def word_count(parse: Parse, tokens: range) -> int:
    """How many words white space makes of some tokens."""
    return 1 + sum(parse.spaced[token] for token in tokens[1:])


def is_named(parse: Parse, token: int) -> bool:
    """Whether a token has a capital or is a number, as the words of a name do."""
    return not parse.words[token].islower() and parse.words[token][0].isalnum()


def whole_words(parse: Parse, first: int, end: int) -> range:
    """Tokens with the rest of any word that the tokeniser cut, such as "node-fetch" or "C#"."""
    sentence = parse.sentence(first)

    def joins(mark: int) -> bool:
        inside = sentence.start < mark < sentence.stop - 1 and parse.words[mark] in ("-", "/", "_", "&")
        return inside and not parse.spaced[mark] and not parse.spaced[mark + 1]

    while joins(first - 1):
        first -= 2
    while joins(end):
        end += 2
    return range(first, end + (end < len(parse) and parse.words[end] in ("#", "+") and not parse.spaced[end]))


def label_end(parse: Parse, head: int) -> int:
    """The end of a noun with the number or letters that follow it: "page 5", "Windows XP"."""
    end = head + 1
    while (
        end < len(parse)
        and parse.heads[end] == head
        and parse.deps[end] in ("nummod", "appos", "npadvmod")
        and (parse.tags[end] == "CD" or (is_named(parse, end) and is_named(parse, head)))
    ):
        end += 1
    return end


def _name_start(parse: Parse, mention: Mention) -> int:
    first = mention.head
    while first > mention.first and (
        (is_named(parse, first - 1) and parse.tags[first - 1] not in ("DT", "PRP$", "POS", "CD"))
        or parse.tags[first - 1].startswith("NNP")
        or parse.lower[first - 1] in _PARTICLES
    ):
        first = whole_words(parse, first - 1, first).start
    return first


def personal_name(parse: Parse, mention: Mention) -> range:
    """A person's name without offices. A courtesy title stays before one word, as it tells people apart."""
    head = mention.head
    first = written = _name_start(parse, mention)
    for token in range(written, head):
        word = parse.lower[token].rstrip(".")
        outside = parse.entity_types[head] == "PERSON" and parse.entity_types[token] != "PERSON"
        titled = word in TITLES or _SHORT_TITLE.fullmatch(parse.words[token]) or parse.words[token] == "."
        lettered = (
            len(word) > 2 and parse.words[token].isupper() and parse.words[head].istitle() and word.isalpha()
        )
        if titled or lettered or is_office(word) or (outside and parse.tags[token] != "NNP"):
            first = token + 1
        elif feminine_share(word) is not None and not outside:
            break
    title = first - 1 - (parse.words[first - 1] == ".")
    word = parse.lower[title].rstrip(".") if title >= written else ""
    if word == "mrs" or (first == head and word in _KEPT_TITLES):
        first = title
    suffixed = head + 1 < len(parse) and _SUFFIX.fullmatch(parse.words[head + 1]) is not None
    return whole_words(parse, first, head + 1 + suffixed)
