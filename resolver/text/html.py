"""Find the tags of HTML, and the elements that hold no prose."""

import re
from html import unescape
from html.entities import html5
from html.parser import HTMLParser
from itertools import pairwise
from typing import Any

from resolver.text.mapped import BREAK, OBJECT, Splice
from resolver.text.markup import Markup

_HEADINGS = frozenset("h1 h2 h3 h4 h5 h6 title th caption summary".split())
_HIDDEN = frozenset("script style pre textarea template svg select xmp listing iframe noscript".split())
_CODE = frozenset("code kbd samp tt var math".split())
_BLOCKS = _HEADINGS | frozenset(
    "address article aside blockquote body button center dd details dialog div dl dt fieldset figcaption "
    "figure footer form head header hgroup hr html legend li main menu nav ol option p section table tbody "
    "td tfoot thead tr ul".split()
)
_VOID = frozenset("area base br col embed hr img input link meta source track wbr".split())
_NEED_NO_END = _VOID | {"p", "li", "dd", "dt", "td", "th", "tr"}
_PAGE = re.compile(
    r"[\s\ufeff]*+(?:<(?:\?xml[^>]*+>|!--.*?-->)\s*+)*+<(?P<tag>!doctype\s+html|[a-z][a-z0-9]*+)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_MARKDOWN_LINE = re.compile(r"^(?:#{1,6} |```|[-*] |={3,}\s*$)|\]\(", re.MULTILINE)
_END_TAG = re.compile(r"</([A-Za-z][^\s<>/]*)")
_ENTITY = re.compile(r"&(?:#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|(\w{2,32};)|nbsp)")
_NOTE_NUMBER = re.compile(r"(?:<[^<>]*>|[\d\s,*†‡–-])*+")


def is_page(text: str) -> bool:
    """Whether a text is HTML throughout, and not Markdown or plain text with some tags in it."""
    opening = _PAGE.match(text)
    if not opening:
        return False
    tag = opening["tag"].lower()
    if tag in ("html", "head", "body", "meta", "title") or tag.startswith("!"):
        return True
    return tag in _BLOCKS | _HIDDEN and text.rstrip().endswith(">") and not _MARKDOWN_LINE.search(text)


def entities(text: str) -> list[Splice]:
    """The character references, decoded."""
    found = (match for match in _ENTITY.finditer(text) if not match[1] or match[1] in html5)
    return [Splice(*match.span(), unescape(match[0])) for match in found]


class _Scanner(HTMLParser):
    """Lists the start of each piece of the source, with its kind and its tag."""

    def __init__(self, source: str, is_page: bool) -> None:
        super().__init__()
        self.pieces: list[tuple[int, str, str]] = []
        self._is_page = is_page
        self._lines = [0, *(match.end() for match in re.finditer("\n", source))]
        self._last_end = {match[1].lower(): match.start() for match in _END_TAG.finditer(source)}
        # The parser waits at markup that never ends. Closing it would take quadratic time in some versions.
        self.feed(source.replace("<![", "<!-"))
        rest = source[self._offset() :]
        self._add("other" if rest.startswith("<") else "text")
        self.pieces.append((len(source), "text", ""))

    def _offset(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1] + column

    def _add(self, kind: str, tag: str = "") -> None:
        self.pieces.append((self._offset(), kind, tag))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        ended = self._last_end.get(tag, -1) > self._offset()
        if self._is_page or ended or (tag in _NEED_NO_END and not attrs):
            self._add("start", tag)
        elif any(value is not None for _, value in attrs):
            self._add("empty", tag)
        else:
            # Prose may name a tag ("the <script> tag") or compare things ("if a <b and c> d").
            self._add("text" if attrs else "named")

    def set_cdata_mode(self, elem: str, **options: Any) -> None:
        if self.pieces[-1][1] == "start":
            super().set_cdata_mode(elem, **options)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._add("empty", tag)

    def handle_endtag(self, tag: str) -> None:
        self._add("end", tag)

    def handle_data(self, data: str) -> None:
        self._add("text")

    def handle_comment(self, data: str) -> None:
        self._add("other")

    def handle_decl(self, decl: str) -> None:
        self._add("other")

    def handle_pi(self, data: str) -> None:
        self._add("other")


def read_html(source: str, markup: Markup, is_page: bool) -> None:
    """Add the markup of a page, or of the tags in a Markdown text whose other characters are blank."""
    changes = markup.changes
    opened: dict[str, list[int]] = {}
    for (start, kind, tag), (end, _, _) in pairwise(_Scanner(source, is_page).pieces):
        if kind == "text":
            if is_page and "\n" in (text := source[start:end]):
                changes += [
                    Splice(start + m.start(), start + m.end(), " ") for m in re.finditer(r"\n\s*", text)
                ]
            continue
        new = OBJECT if kind == "named" else BREAK if tag in _BLOCKS else "\n" if tag == "br" else ""
        changes.append(Splice(start, end, new))
        if kind == "start":
            opened.setdefault(tag, []).append(start)
        elif kind == "end" and opened.get(tag):
            first = opened[tag].pop()
            if tag in _HIDDEN:
                changes.append(Splice(first, end, BREAK if tag in ("pre", "xmp", "listing") else ""))
            elif tag in _CODE:
                changes.append(Splice(first, end, OBJECT))
            elif tag == "sup" and end - first < 400 and _NOTE_NUMBER.fullmatch(source, first, end):
                changes.append(Splice(first, end))
            elif tag in _HEADINGS:
                markup.headings.append((first, end))
            elif tag == "blockquote":
                markup.quotes.append((first, end))
    if is_page:
        changes += [
            Splice(opened[tag][0], len(source)) for tag in ("script", "style", "pre") if opened.get(tag)
        ]
