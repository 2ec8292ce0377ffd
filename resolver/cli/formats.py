"""The output formats of `resolve`."""

import argparse
from collections.abc import Callable, Iterable
from typing import NamedTuple, TextIO

from resolver.cli.explain import write_text
from resolver.cli.output import harmless, json_line
from resolver.records import Record
from resolver.results import Resolution

Answers = Iterable[tuple[Record, Resolution]]


def _text(answers: Answers, arguments: argparse.Namespace, stream: TextIO) -> None:
    for record, resolution in answers:
        write_text(None if record.id is None else str(record.id), resolution, arguments.explain, stream)


def _json(answers: Answers, arguments: argparse.Namespace, stream: TextIO) -> None:
    for record, resolution in answers:
        print(json_line({"id": record.id, **record.fields, **resolution.to_json()}), file=stream)


def _resolved(answers: Answers, arguments: argparse.Namespace, stream: TextIO) -> None:
    """A text file comes out as it came in, but for its pronouns. Any other text ends its line."""
    pending = ""
    for record, resolution in answers:
        text = resolution.resolved
        stream.write(pending + (harmless(text) if stream.isatty() else text))
        pending = "" if text.endswith("\n") else "\n"
        if record.fields or record.document or arguments.text is not None or stream.isatty():
            stream.write(pending)
            pending = ""


def _title(record: Record) -> str:
    return "text" if record.id is None else str(record.id)


def _html(answers: Answers, arguments: argparse.Namespace, stream: TextIO) -> None:
    from resolver.pages import write_resolutions

    write_resolutions(((_title(record), resolution) for record, resolution in answers), stream)


def _conll(answers: Answers, arguments: argparse.Namespace, stream: TextIO) -> None:
    from resolver.evaluation.conll_writer import tokenised, write_document

    for record, resolution in answers:
        document = record.document or tokenised(_title(record), resolution)
        text = write_document(document, resolution, arguments.format, arguments.singletons)
        stream.write(harmless(text) if stream.isatty() else text)


class Format(NamedTuple):
    """How to write a format, and the extension of its files."""

    write: Callable[[Answers, argparse.Namespace, TextIO], None]
    suffix: str


FORMATS = {
    "text": Format(_text, ".txt"),
    "json": Format(_json, ".jsonl"),
    "resolved": Format(_resolved, ".txt"),
    "html": Format(_html, ".html"),
    "conll": Format(_conll, ".conll"),
    "conllu": Format(_conll, ".conllu"),
}
