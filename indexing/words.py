"""How sentences and patterns alike are split into words."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_APOSTROPHES = "’‘ʼ´′"
_OTHER_THAN_ASCII = re.compile(r"[^\x00-\x7f]")
_APOSTROPHE = re.compile(f"[{_APOSTROPHES}]")
_ASCII = bytes(
    ord(chr(code).lower()) if chr(code).isalnum() or chr(code) in "'\n" else ord(" ") for code in range(128)
) + bytes(range(128, 256))
# An apostrophe stays only in n't and before a clitic; in 's' the letter is quoted.
_STRAY_APOSTROPHE = re.compile(rb"'(?!(?<=n')t[ ']|(?:s|re|m|ve|ll|d) |(?<! ')(?:s|re|m|ve|ll|d)')")
_IRREGULAR_STEMS = {b"ca": b"can", b"wo": b"will", b"sha": b"shall", b"ai": b"is"}
_CANNOT = re.compile(rb"cannot(?<= cannot)(?=[ '])")


def word_lines(texts: Iterable[str]) -> list[bytes]:
    """For each one-line text, its words in UTF-8 with spaces before, between and after them.

    A word is a run of letters and digits, case-folded and in Unicode's NFKC form. "Didn't" is "did not",
    and 's, 're, 'm, 've, 'll and 'd are words of their own. All the texts go through each step together,
    which is several times faster than one by one.
    """
    lines = [text if text.isascii() else _fold(text) for text in texts]
    if not lines:
        return []
    joined = _STRAY_APOSTROPHE.sub(b" ", (" " + " \n ".join(lines) + " ").encode().translate(_ASCII))
    joined = _CANNOT.sub(b"can not", joined)
    *negated, rest = joined.split(b"n't")
    joined = b" not".join([*map(_spell_stem, negated), rest]).replace(b"'", b" '")
    return joined.split(b"\n")


def split_words(text: str) -> list[str]:
    """The words of any text, as the index sees them."""
    return word_lines([" ".join(text.split())])[0].decode().split()


def _spell_stem(text: bytes) -> bytes:
    """The text before an n't, with its last word in full: "wo" is "will"."""
    head, space, stem = text.rpartition(b" ")
    return head + space + _IRREGULAR_STEMS[stem] if space and stem in _IRREGULAR_STEMS else text


def _fold(text: str) -> str:
    folded = unicodedata.normalize("NFKC", _APOSTROPHE.sub("'", text)).casefold()
    return _OTHER_THAN_ASCII.sub(lambda found: _letter_or_space(found[0]), folded)


@lru_cache(maxsize=4096)
def _letter_or_space(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf":  # Invisible, such as a soft hyphen.
        return ""
    return character if category[0] in "LNM" else " "
