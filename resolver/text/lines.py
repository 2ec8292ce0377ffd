"""Tell the line breaks that end a block from those of wrapped prose."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from resolver.text.labels import ONLY_TIME, Label, label_at
from resolver.text.mapped import BREAK, Mapped, Offsets, Splice

WIDEST_WRAP = 130
# No heading or sentence ends in one of these.
_LEADING = frozenset(
    "a an and as at because between but by for from if into its my nor of onto or our than that the their "
    "to upon when where whether which while who whom whose with your".split()
)
_BEFORE_NAMES = frozenset("& mr. mrs. ms. dr. prof. st.".split())
FUNCTION_WORDS = _LEADING | frozenset(
    "about after all also although am any are be been before being both can could did do does each every "
    "had has have he her here hers herself him himself his how however i in is it itself me mine must no "
    "not now on once one ours out over please she should since so some them themselves then there these "
    "they this those though through under until up us was we were what why would yes yet you yours".split()
)
_HEADER_FIELDS = frozenset("from to cc bcc subject re date sent title author by".split())
_LINE = re.compile(r"[^\n\u2029\f]*")
_VISIBLE = re.compile(r"[^\s\ufeff\u200b]")
_FINISHED = re.compile(r"[.!?…:][\"'”’)\]*]*$")
_SENTENCE_INSIDE = re.compile(r"[a-z]{2}[.!?][\"'”’]? ")
_BULLET = re.compile(r"[•◦▪▫‣●○■□·➢►▶✓✔]\s*")
_NUMBER = re.compile(r"(?:[-*+]|\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})\)|\d{1,2}\.)\s+")
_BAR = re.compile(r"(?<!\S)\|(?!\S)")
_TABS = re.compile(r"\t+|\n")
_TABBED_ROWS = re.compile(r"(?:^[^\t\n]*?\S ?\t++(?![^\t\n]{130})[^\n]*+(?:\n|\Z)){2,}", re.MULTILINE)
_UNDERLINE = re.compile(r"([-=~^*_#+.])(?: ?\1){2,}+")


class _Line(NamedTuple):
    """A line without its outer white space. `gap` lies before it, and `width` is counted in the source."""

    text: str
    start: int
    end: int
    gap: str
    width: int
    label: Label | None


@dataclass
class Lines:
    """Where blocks start, what to change so that wrapped lines join, and the labels and headings."""

    blocks: list[int] = field(default_factory=list)
    changes: list[Splice] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    headings: list[Offsets] = field(default_factory=list)


def _lines(visible: Mapped, changes: list[Splice]) -> list[_Line]:
    text, lines = visible.text, []
    done = position = 0
    ruled = False
    while first := _VISIBLE.search(text, position):
        start = first.start()
        words = _LINE.match(text, start)[0].rstrip()  # type: ignore[index]
        position = end = start + len(words)
        if _UNDERLINE.fullmatch(words) or (done and ONLY_TIME.fullmatch(words) and "-->" in words):
            changes.append(Splice(start, end))
            ruled = True
            continue
        width = int(visible.ends[end - 1] - visible.starts[start])
        gap = "\u2029" if ruled else text[done:start]
        lines.append(_Line(words, start, end, gap, width, label_at(text, start, end)))
        done, ruled = end, False
    return lines


def _indent(line: _Line) -> int:
    return len(line.gap.rpartition("\n")[2].expandtabs())


def _is_title(text: str) -> bool:
    """Whether every word but the small ones has a capital."""
    small = (word for word in text.split() if word[0].islower())
    return all(word in FUNCTION_WORDS and len(word) < 5 for word in small) and not _SENTENCE_INSIDE.search(
        text
    )


def _goes_on(above: _Line, line: _Line) -> bool:
    """Whether a line starts in lower case in the middle of a sentence."""
    return (
        line.text[0].islower()
        and line.text[1:2].lower() == line.text[1:2]
        and not _FINISHED.search(above.text[-6:])
    )


def _joins(above: _Line, line: _Line, wrap: int, opens: bool, is_wrapped: bool) -> bool:
    """Whether a line continues the one above, which `opens` its block or not.

    `wrap` is the widest of the lines round them, and `is_wrapped` says that the text wraps elsewhere.
    """
    if "\u2029" in line.gap or _BULLET.match(line.text):
        return False
    if above.label and above.label.name.lower() in _HEADER_FIELDS and opens:
        return _indent(line) > _indent(above) and line.gap.count("\n") == 1
    if above.label and above.label.end == above.end and opens:
        return not line.label and not _NUMBER.match(line.text)
    last, first = above.text.rsplit(None, 1)[-1], line.text.split(None, 1)[0]
    dangles = last in _LEADING or last.lower() in _BEFORE_NAMES
    finished = not dangles and _FINISHED.search(last[-6:]) is not None
    marked = line.label is not None or _NUMBER.match(line.text) is not None
    if line.gap.count("\n") != 1:
        return _goes_on(above, line) and not marked and not (opens and _is_title(above.text) and not dangles)
    full = above.width <= WIDEST_WRAP >= wrap and above.width + 1 + len(first) > 0.8 * wrap
    if marked:
        starts_turn = line.label is not None and (above.label is not None or bool(line.label.stamps))
        return not starts_turn and (dangles or (full and is_wrapped and not finished and not opens))
    if dangles or _goes_on(above, line):
        return True
    if finished:
        quoting = first[0].islower() and last[-1] in "\"'”’"
        return quoting or (full and is_wrapped and _indent(line) <= _indent(above))
    starts_sentence = first.istitle() and first != "I" and first.rstrip(",").lower() in FUNCTION_WORDS
    if starts_sentence or (opens and _is_title(above.text) and above.text.split()[0].lower() != "the"):
        # Text in capitals has no titles to go by.
        shouts = above.text.isupper() and line.text.isupper()
        return full and ((wrap >= 40 and shouts) or (is_wrapped and not opens))
    in_sentence = (
        is_wrapped
        or not opens
        or last.endswith(",")
        or first == "I"
        or last in FUNCTION_WORDS
        or above.text.split()[0].lower() in FUNCTION_WORDS
        or _SENTENCE_INSIDE.search(above.text) is not None
    )
    return full and wrap >= (20 if is_wrapped else 30 if in_sentence else 60)


def cell_edges(text: str) -> list[Splice]:
    """The bars and tabs between the cells of a table that is not Markdown's."""
    edges = [Splice(*match.span(), BREAK) for match in _BAR.finditer(text)] if "|" in text else []
    for rows in _TABBED_ROWS.finditer(text) if "\t" in text else ():
        edges += [Splice(*match.span(), BREAK) for match in _TABS.finditer(text, *rows.span())]
    return edges


def read_lines(visible: Mapped) -> Lines:
    """The blocks of a text without markup. A heading, byline, label or list item ends at its line."""
    found = Lines()
    lines = _lines(visible, found.changes)
    pairs = [pair for pair in pairwise(lines) if pair[1].gap.strip(" \t") == "\n"]
    is_wrapped = sum(_goes_on(above, line) and not line.label for above, line in pairs) > 0.15 * len(pairs)
    opens = True
    for number, line in enumerate(lines):
        if number:
            above = lines[number - 1]
            near = [above, line] if opens else [lines[number - 2], above, line]
            if _joins(above, line, max(len(other.text) for other in near), opens, is_wrapped):
                found.changes.append(Splice(above.end, line.start, " "))
                opens = False
                continue
            if opens and len(above.text) < 100 and not above.label and _is_title(above.text):
                found.headings += [] if above.text[-1] in '.,"”' else [(above.start, above.end)]
        opens = True
        found.blocks.append(line.start)
        if line.label:
            found.labels.append(line.label)
            found.changes += [Splice(*stamp) for stamp in line.label.stamps]
        elif bullet := _BULLET.match(line.text):
            found.changes.append(Splice(line.start, line.start + bullet.end()))
    return found
