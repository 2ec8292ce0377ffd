"""Answers as a person reads them in a terminal."""

import os
import textwrap
from collections.abc import Iterator
from typing import TextIO

from resolver.cli.output import printable
from resolver.results import Evidence, Pronoun, Resolution

_CONTEXT = 60
_BOLD, _DIM, _RED, _GREEN = "1", "2", "31", "32"

Line = tuple[str, str]  # The text, and its terminal style.


def _context(text: str, pronoun: Pronoun) -> str:
    """The words round the pronoun, with the pronoun in brackets."""
    start, end = max(0, pronoun.start - _CONTEXT), pronoun.end + _CONTEXT
    before, after = text[start : pronoun.start], text[pronoun.end : end]
    if start:
        before = "... " + before.partition(" ")[2]
    if end < len(text):
        after = after.rpartition(" ")[0] + " ..."
    return " ".join(f"{before}[{pronoun.text}]{after}".split())


def _precedents(heading: str, style: str, found: list[Evidence]) -> Iterator[Line]:
    if found:
        yield f"  {heading}:", style
    for evidence in found:
        yield f"    {evidence.score:5.2f}  {evidence.text}", ""
        detail = f": {evidence.detail}" if evidence.detail else ""
        yield f"           supports {evidence.supports.text}{detail}", _DIM
        yield f"           {evidence.url}", _DIM


def _explanation(text: str, pronoun: Pronoun) -> Iterator[Line]:
    yield f"  {_context(text, pronoun)}", _DIM
    for reason in pronoun.reasons:
        yield f"  {reason}", ""
    if pronoun.candidates:
        yield "  Candidates:", ""
    ranked = sorted(pronoun.candidates, key=lambda candidate: -candidate.score)
    for span, score in ranked:
        yield f"    {score:5.2f}  {textwrap.shorten(span.text, 100, placeholder=' ...')}", ""
    if not pronoun.antecedents:
        yield from _precedents("Precedents", "", list(pronoun.evidence))
        return
    # The antecedent is its entity's best mention, which need not be the candidate that won.
    chosen = set(pronoun.antecedents)
    if ranked and chosen.isdisjoint(span for span, _ in ranked):
        chosen.add(ranked[0].span)
    yield from _precedents("Precedents for", _GREEN, [e for e in pronoun.evidence if e.supports in chosen])
    yield from _precedents(
        "Precedents against", _RED, [e for e in pronoun.evidence if e.supports not in chosen]
    )


def _lines(title: str | None, resolution: Resolution, explain: bool) -> Iterator[Line]:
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
