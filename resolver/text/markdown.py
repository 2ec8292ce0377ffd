"""Find the markup of Markdown. Plain text is read as Markdown too, so no rule here may damage prose."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from resolver.text.code import has_code_signs, is_prose_chunk
from resolver.text.html import read_html
from resolver.text.mapped import BREAK, OBJECT, Offsets, Splice
from resolver.text.markup import Markup

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_SURELY_MARKDOWN = re.compile(r"^(?:#{1,6} \S| {0,3}```)|\]\((?:https?:|[#./])", re.MULTILINE)
# Tildes under a title, or alone between paragraphs, open no fence.
_TILDES = re.compile(r"(?:\A\n?|\n *\n)(?:(?P<title>[\w\"].*[^:\s]) *\n)?(?P<line>~{3,}+)(?= *\n *\n)")
_CHUNK = re.compile(r"(?:^[ \t]*\S.*\n?)+", re.MULTILINE)
_INDENT = re.compile(r"^[ \t]", re.MULTILINE)
_NUMBER_LINK = re.compile(r"(?:\[\d{1,3}\]){1,2}$|(?<=\S)\[\d{1,3}\]\(")
_NAME_BEFORE = re.compile(r'(?<=[ "])[A-Z][a-z]+"? $')
_YEAR = re.compile(r"^ *\d{3,}(?=[.)] )", re.MULTILINE)
_BLOCKS = frozenset({"Heading", "Item", "TableCell", "BlockQuote", "FootnoteDefinition", "CodeBlock"})


@cache
def _stand_in(character: str) -> str:
    return " " if character.isspace() or character == "\ufeff" else "x" if character.isalnum() else ","


def _overwrite(text: str, changes: list[Splice]) -> str:
    """`text` after changes that keep its length."""
    edges = [0, *(change.end for change in changes)]
    kept = (text[done : change.start] + change.text for done, change in zip(edges, changes, strict=False))
    return "".join(kept) + text[edges[-1] :]


def _shadow(text: str) -> str:
    """A text of the same length and structure in ASCII, because the parser counts bytes."""
    shadow = text if text.isascii() else _NOT_ASCII.sub(lambda match: _stand_in(match[0]), text)
    if "~~~" in shadow:
        lines = (m for m in _TILDES.finditer(shadow) if len(m["title"] or "") <= len(m["line"]))
        shadow = _overwrite(shadow, [Splice(*m.span("line"), "-" * len(m["line"])) for m in lines])
    return _YEAR.sub(lambda match: match[0][:-1] + "x", shadow)


def _events(shadow: str) -> Iterator[tuple[str, str, Any, int, int]]:
    """Each event's kind, its tag and that tag's details if it starts or ends one, and its offsets."""
    from pyromark import Options, events_with_range

    options = (
        Options.ENABLE_TABLES
        | Options.ENABLE_FOOTNOTES
        | Options.ENABLE_STRIKETHROUGH
        | Options.ENABLE_TASKLISTS
        | Options.ENABLE_GFM
    )
    events: Any = events_with_range(shadow, options=options)
    for event, place in events:
        if type(event) is dict:
            [(kind, tag)] = event.items()
            details = None
            if type(tag) is dict:
                [(tag, details)] = tag.items()
            yield kind, tag, details, place["start"], place["end"]
        elif event == "Rule":
            yield event, "", None, place["start"], place["end"]


def _unindent_prose(shadow: str) -> str:
    """Fill the indentation of prose, as in a novel or a letter, which Markdown would take for code."""
    if "    " not in shadow and "\t" not in shadow:
        return shadow
    filled = []
    for kind, tag, details, start, end in _events(shadow):
        if (kind, tag, details) == ("Start", "CodeBlock", "Indented"):
            for chunk in _CHUNK.finditer(shadow, shadow.rfind("\n", 0, start) + 1, end):
                if is_prose_chunk(chunk[0]):
                    filled += [Splice(*m.span(), ",") for m in _INDENT.finditer(shadow, *chunk.span())]
    return _overwrite(shadow, filled)


def _is_quoting(shadow: str, start: int, end: int) -> bool:
    """Whether the backticks of a code span are really apostrophes (don`t) or quotation marks (``so'')."""
    inner = shadow[start:end].strip("`")
    before, after = shadow[start - 1 : start], shadow[end : end + 1]
    if before.isalpha() and (after.isalpha() or inner[:1] == " "):
        return True
    if shadow.startswith("``", start) and not has_code_signs(inner):
        sentence_like = inner.count(" ") > (4 if inner.islower() else 1) or inner.endswith(
            (",", ".", "!", "?")
        )
        if sentence_like or "''" in inner or inner != inner.strip():
            return True
    opens_another = inner[-1:] in ' \n("-' and (after.isalnum() or "''" in inner)
    return opens_another and re.search(r"'(?!\w)", inner) is not None


def _between(text: str, start: int, end: int, ends_block: bool) -> Splice | None:
    """What becomes of the characters between two pieces of content."""
    gap = text[start:end]
    if ends_block:
        return Splice(start, end, BREAK)
    if not gap or gap.isspace():
        return None
    if "\n" not in gap:
        return Splice(start, end)
    return Splice(start, end, "\n\n" if re.search(r"\n[ \t>]*+\n", gap) else "\n")


def read_markdown(text: str, markup: Markup) -> None:
    """Add the markup of a text whose lines end in line feeds."""
    is_markdown = _SURELY_MARKDOWN.search(text) is not None
    shadow = _shadow(text) if is_markdown else _unindent_prose(_shadow(text))
    content: list[Offsets] = []
    tags: list[Offsets] = []
    block_edges: set[int] = set()
    skip_to = 0
    for kind, tag, details, start, end in _events(shadow):
        if kind in ("Start", "End") and tag in _BLOCKS:
            block_edges.add(len(content))
        if start < skip_to or kind == "End":
            continue
        is_link = kind == "Start" and tag == "Link"
        if kind in ("Text", "Html", "InlineHtml"):
            content.append((start, end))
            if kind != "Text":
                tags.append((start, end))
        elif kind == "Code" or (is_link and details["link_type"] in ("Autolink", "Email")):
            content.append((start, end))
            skip_to = end
            if (
                is_link
                and _NAME_BEFORE.search(shadow, max(start - 30, 0), start)
                and "@" in shadow[start:end]
            ):
                markup.changes.append(Splice(start - 1, end))
            elif is_link or is_markdown or not _is_quoting(shadow, start, end):
                markup.changes.append(Splice(start, end, OBJECT))
        elif kind == "Rule":
            block_edges.add(len(content))
        elif kind != "Start":
            continue
        elif tag in ("CodeBlock", "Image") or (is_link and _NUMBER_LINK.match(shadow, start, end)):
            skip_to = end
        elif tag == "Heading":
            markup.headings.append((start, end))
        elif tag == "BlockQuote" and details is None:
            markup.quotes.append((start, end))
    done = 0
    for number, (start, end) in enumerate([*content, (len(text), len(text))]):
        if start >= done and (change := _between(text, done, start, number in block_edges)):
            markup.changes.append(change)
        done = max(done, end)
    if tags:
        only_tags = _overwrite(" " * len(text), [Splice(start, end, text[start:end]) for start, end in tags])
        read_html(only_tags, markup, is_page=False)
