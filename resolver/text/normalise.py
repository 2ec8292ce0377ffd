"""The one normalisation, so that the way a text was saved or typed cannot change its links."""

import re
import unicodedata
from collections.abc import Iterator

from resolver.text.mapped import Mapped, Splice

_INVISIBLE = r"\u00ad\u200b-\u200f\u061c\u202a-\u202e\u2060\u2066-\u2069\ufe00-\ufe0f\ufeff"
_DECORATION = r"\x00-\x08\x0e-\x1f\x7f\u2600-\u27bf\ud800-\udfff\U0001f000-\U0001faff"
_MARKER = r"(?:[-*+•>]|\#{1,6}|\d{1,2}[.)])[ \t\u00a0]+"
# The first line passes quickly over what is plain already: most letters, and single spaces between words.
_UNTIDY = re.compile(
    rf"""(?!(?<=[!-~])(?:[a-z][ -~]|\ [A-Za-z]))
    (?: (?P<gap>(?:^\ufeff?{_MARKER}|^\ufeff|[\s{_DECORATION}]|(?<![\w*])\*{{1,3}}(?=\w))
                (?:(?<=[\r\n])[ \t]*{_MARKER}|[\s{_DECORATION}{_INVISIBLE}]|\*{{1,3}}(?=\w))*+)
       |(?P<drop>[{_INVISIBLE}]+|(?<![\s*])\*{{1,3}}(?![\w*]))
       |(?P<double>``|''|[“”„‟«»])
       |(?P<single>[‘’‛ʼ])
       |(?P<dots>…)
       |(?P<accent>[^\s\u0300-\u036f][\u0300-\u036f]{{1,30}})
       |(?P<long>(?<!\S)\S{{200,}}))""",
    re.VERBOSE,
)
_REPLACEMENTS = {"drop": "", "double": '"', "single": "'", "dots": "...", "long": "~"}
STRAIGHT_QUOTES = str.maketrans("“”„‟«»‘’‛ʼ", '"' * 6 + "'" * 4)


def _changes(text: str) -> Iterator[Splice]:
    written = done = 0
    for match in _UNTIDY.finditer(text):
        start, end = match.span()
        kind, found = match.lastgroup, match[0]
        written += start - done
        if kind == "gap":
            new = " " if found.strip("*") and written and end < len(text) else ""
        elif kind == "accent":
            new = unicodedata.normalize("NFC", found)
        else:
            new = _REPLACEMENTS[kind or ""]
        written, done = written + len(new), end
        if new != found:
            yield Splice(start, end, new)


def normalise(text: str | Mapped) -> Mapped:
    """Single spaces, straight quotes and composed accents, without emoji, list markers or asterisks."""
    mapped = Mapped.of(text) if isinstance(text, str) else text
    return mapped.changed(list(_changes(mapped.text)))


def plain(text: str) -> str:
    """The normalised text, for callers that need no offsets."""
    return normalise(text).text
