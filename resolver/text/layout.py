"""The one step that reads a text's structure, before any method reads its language."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from resolver.text.code import code_lines, front_matter, inline_literals, unmarked_code
from resolver.text.html import entities, is_page, read_html
from resolver.text.labels import Label
from resolver.text.lines import FUNCTION_WORDS, cell_edges, read_lines
from resolver.text.mapped import BREAK, OBJECT, Mapped, Offsets, Splice, disjoint
from resolver.text.markdown import read_markdown
from resolver.text.markup import Markup
from resolver.text.normalise import normalise

PLACEHOLDER = "Xcode"
"""The noun that stands for an object in the prose."""

_LINE_END = re.compile(r"[\r\x85\u2028]")
_GLUED = re.compile(
    r"""(?:[.!?;:,)\]]|(?<=\w)(?:--|—)(?=["'][A-Za-z]))(?<=[^ ].)
        (?P<marks>[.!?;,)\]"']{0,4}+)(?=(?P<word>[A-Za-z]++)(?![\w(/@]|\.[a-z]))""",
    re.VERBOSE,
)
_AFTER_FULL_STOP = frozenset("he she they we you his her their".split())


@dataclass(frozen=True)
class Layout:
    """A text's normalised prose, and its structure in offsets of the text as given.

    `blocks` has the start of each paragraph, heading, list item, cell or labelled line. `markup` is all that
    is not prose, in order. `objects` is the part of it that stands in a sentence as a noun, `PLACEHOLDER`.
    `quotes` are block quotations. `needs_retyping` says that a space was missing after punctuation, or that
    a character was written as a reference.
    """

    prose: Mapped
    blocks: list[int]
    labels: list[Label]
    headings: list[Offsets]
    quotes: list[Offsets]
    markup: list[Offsets]
    objects: list[Offsets]
    needs_retyping: bool


def _missing_spaces(text: str) -> Iterator[Splice]:
    """A space for "the raffle!She", but not for "example.it" or "U.S.A"."""
    for match in _GLUED.finditer(text):
        word, marks, place = match["word"], match[0], match.end()
        if word.lower() not in FUNCTION_WORDS and not (word.istitle() and len(word) > 2):
            continue
        if marks == "." and not (word in _AFTER_FULL_STOP or word.istitle()):
            continue
        if marks == "." and len(word) == 1 and not text[place - 2].islower():
            continue
        if marks[0] in "-—":
            yield Splice(match.start(), match.start(), " ")
        # After a comma, a colon or a dash, a quotation mark opens.
        place -= marks[-1] in "\"'" and marks[-2] in ",:-—"
        if marks[-1] != "'" or marks[-2] in ",:-—" or word.istitle():
            yield Splice(place, place, " ")


def _placeholders(text: str) -> Iterator[Splice]:
    for match in re.finditer(OBJECT, text):
        start, end = match.span()
        if text[start - 1 : start] not in ("", " ", OBJECT):
            yield Splice(start, start, " " * (text[start - 1] not in "(\"'"))
        yield Splice(start, end, PLACEHOLDER)
        if not re.match(r"$| |'s\b|[.,;:!?)\"']+(?: |$)", text[end : end + 5]):
            yield Splice(end, end, " ")


def _read_markup(text: str) -> Markup:
    markup = Markup()
    if is_page(text):
        read_html(text, markup, is_page=True)
        return markup
    if skipped := front_matter(text):
        markup.changes.append(Splice(0, skipped, BREAK))
    read_markdown("\n" * skipped + text[skipped:], markup)
    markup.changes += unmarked_code(text)
    return markup


def _merged(spans: list[Offsets]) -> list[Offsets]:
    merged: list[Offsets] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def read_layout(text: str) -> Layout:
    """The layout of plain text, Markdown or HTML."""
    # Line feeds stand in for other line ends and for a byte-order mark, and every offset stays.
    source = _LINE_END.sub("\n", text.replace("\r\n", " \n"))
    source = "\n" + source[1:] if source.startswith("\ufeff") else source
    markup, references = _read_markup(source), entities(source)
    changes = disjoint(markup.changes + references)
    removed = [
        (start, end)
        for start, end, new in changes
        if new in ("", "\n", "\n\n", BREAK, OBJECT) and source[start:end].strip()
    ]
    visible = Mapped.of(source).changed(changes)
    changes = disjoint([*code_lines(visible.text), *cell_edges(visible.text), *inline_literals(visible.text)])
    removed += [visible.source(start, end) for start, end, _ in changes]
    visible = visible.changed(changes)

    lines = read_lines(visible)
    labels = [
        Label(
            name,
            *visible.source(start, name_end),
            visible.source(start, end)[1],
            tuple(visible.source(*stamp) for stamp in stamps),
        )
        for name, start, name_end, end, stamps in lines.labels
    ]
    removed += [visible.source(start, end) for start, end, new in lines.changes if not new]
    prose = normalise(visible.changed(disjoint(lines.changes)))
    spaces = list(_missing_spaces(prose.text))
    prose = prose.changed(spaces)
    placeholders = list(_placeholders(prose.text))
    return Layout(
        prose.changed(placeholders),
        visible.starts[lines.blocks].tolist(),
        labels,
        _merged(markup.headings + [visible.source(*heading) for heading in lines.headings]),
        sorted(markup.quotes),
        _merged(removed),
        [prose.source(start, end) for start, end, _ in placeholders if end > start],
        bool(spaces or references),
    )
