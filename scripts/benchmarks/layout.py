"""The layout step: what it costs, how it grows on hostile input, and whether an edit ever touches markup.

The files are a seeded sample of the Markdown and HTML that this machine's packages have installed.
"""

import random
import re
import sys
from collections.abc import Iterator
from functools import partial
from html.parser import HTMLParser
from pathlib import Path
from time import process_time
from timeit import timeit

from markdown_it import MarkdownIt

from resolver import Resolver
from resolver.text.layout import read_layout
from scripts.benchmarks.timing import Row, measure

FOLDERS = (sys.prefix, "/usr/share/doc", "/usr/lib/node_modules")
FILES = 200
SIZE = 25_000
HOSTILE = [
    *(
        "> ",
        "- ",
        "[",
        "![",
        "[a](",
        "*a ",
        "**_",
        "`a``",
        "<div>",
        "<a ",
        "<!--",
        "<code>",
        "<sup>",
        "</a",
        "&",
    ),
    *(
        "(",
        "a/",
        "a.",
        "a@",
        "{{",
        "$$",
        "'a ",
        '"',
        "|a",
        "|a\n|-\n",
        "\n",
        " ",
        "\t",
        "a::\n ",
        ">>> a\n",
        "#",
    ),
    *(
        "Ann: ",
        "Ann: I\n",
        "1:11 ",
        "\u0301",
        "\u200b",
        "\x1b]",
        "\x1b[",
        "a(",
        "~~~\n\n",
        "    a\n\n",
        "[1]",
    ),
]


class _Markup(HTMLParser):
    """What a page holds besides prose: its tags, its comments, its code and its URLs."""

    def __init__(self, page: str) -> None:
        super().__init__()
        self.found: list[object] = []
        self._depth = 0
        self.feed(page)

    def _is_code(self, tag: str) -> bool:
        return tag in ("code", "pre", "script", "style", "kbd", "samp", "tt")

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.found.append((tag, attrs))
        self._depth += self._is_code(tag)

    def handle_endtag(self, tag: str) -> None:
        self.found.append(tag)
        self._depth = max(0, self._depth - self._is_code(tag))

    def handle_comment(self, data: str) -> None:
        self.found.append(data)

    def handle_data(self, data: str) -> None:
        self.found += [data] if self._depth else re.findall(r"\w+://\S+", data)


def markup_of(text: str, suffix: str) -> list[object]:
    """A text's markup, by another Markdown parser than the product's."""
    return _Markup(MarkdownIt().enable("table").render(text) if suffix == ".md" else text).found


def sample(suffix: str, seed: int = 0) -> list[str]:
    """Different texts of 2 to 30 kB."""
    paths = (path for folder in FOLDERS for path in Path(folder).rglob(f"*{suffix}") if path.is_file())
    texts = sorted({p.read_text("utf-8", "replace") for p in paths if 2_000 < p.stat().st_size < 30_000})
    return random.Random(seed).sample(texts, min(FILES // 2, len(texts)))


def growth(unit: str, opening: str = "") -> float:
    """The time for four times the text, over four times the time. It is 1 if linear and 4 if quadratic."""
    small, large = (opening + unit * (size // len(unit)) + "a" for size in (SIZE, 4 * SIZE))
    # `timeit` pauses the garbage collector, whose passes over the loaded models would swamp the figure.
    short, long = (
        timeit(partial(read_layout, text), timer=process_time, number=1) for text in (small, large)
    )
    return long / (4 * short)


def run() -> Iterator[Row]:
    """Every pronoun with an antecedent is replaced, and each edit is tried alone with a word in its place."""
    resolver = Resolver("evidence", evidence=False, replace_confidence=0.0, replace_in_quotations=True)
    resolver.resolve("Ann read the *page*, and she liked it.")
    for suffix in (".md", ".html"):
        edits = harmed = 0
        layout = whole = 0.0
        for text in (texts := sample(suffix)):
            results = []
            whole += measure(lambda: results.append(resolver.resolve(text))).cpu  # noqa: B023
            layout += measure(partial(read_layout, text)).cpu
            before = markup_of(text, suffix)
            for edit in results[0].edits:
                edits += 1
                harmed += markup_of(f"{text[: edit.start]}word{text[edit.end :]}", suffix) != before
        yield Row(
            f"edits in code, URLs or tags, {len(texts)} {suffix} files", harmed, "edits", edits, "all edits"
        )
        yield Row(f"layout's share of `evidence`, {suffix} files", 100 * layout / whole, "%")
    worst = max(growth(unit, opening) for unit in HOSTILE for opening in ("", "<html>"))
    yield Row("layout on hostile input, worst growth over linear", worst, "times")
