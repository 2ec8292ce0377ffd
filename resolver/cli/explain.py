"""Answers as a person reads them in a terminal."""

import os
from collections.abc import Iterator
from typing import TextIO

from resolver.cli.output import printable
from resolver.output.description import describe, shortened
from resolver.results import Pronoun, Resolution

_CONTEXT = 60
_BOLD, _DIM, _RED, _GREEN = "1", "2", "31", "32"
_STANCES = {"for": ("for", _GREEN), "against": ("against", _RED), "neutral": ("", "")}

type Styled = tuple[str, str]  # A line, and its terminal style.


def _context(text: str, pronoun: Pronoun) -> str:
    """The words round the pronoun, with the pronoun in brackets."""
    start, end = max(0, pronoun.start - _CONTEXT), pronoun.end + _CONTEXT
    before, after = text[start : pronoun.start], text[pronoun.end : end]
    if start:
        before = "... " + before.partition(" ")[2]
    if end < len(text):
        after = after.rpartition(" ")[0] + " ..."
    return " ".join(f"{before}[{pronoun.text}]{after}".split())


def _explanation(text: str, pronoun: Pronoun) -> Iterator[Styled]:
    description = describe(pronoun)
    yield f"  {description.summary}", ""
    yield f"  {_context(text, pronoun)}", _DIM
    for sentence in description.why:
        yield f"  {sentence}", ""
    if pronoun.candidates:
        yield "  Candidates:", ""
    for span, score in sorted(pronoun.candidates, key=lambda candidate: -candidate.score):
        yield f"    {score:5.2f}  {shortened(span.text)}", ""
    if description.precedents:
        yield f"  {description.precedents}", ""
    for quote in description.quotes:
        label, style = _STANCES[quote.stance]
        yield f"    {label:9}{quote.marked}", style
        yield f"{'':13}{'; '.join(filter(None, [quote.caption, quote.evidence.url]))}", _DIM
    if description.detail:
        yield f"  {description.detail}", _DIM


def _lines(title: str | None, resolution: Resolution, explain: bool) -> Iterator[Styled]:
    if title is not None:
        yield f"# {title}", _DIM
    if not resolution.pronouns:
        yield "(no pronouns)", _DIM
    for number, pronoun in enumerate(resolution.pronouns):
        if explain and number:
            yield "", ""
        yield str(pronoun), _BOLD if explain else ""
        if explain:
            yield from _explanation(resolution.text, pronoun)


def write_text(title: str | None, resolution: Resolution, explain: bool, stream: TextIO) -> None:
    """A line for each pronoun and, with `explain`, what decided it. Only a terminal gets colour."""
    colour = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    for line, style in _lines(title, resolution, explain):
        print(f"\x1b[{style}m{printable(line)}\x1b[0m" if colour and style else printable(line), file=stream)
