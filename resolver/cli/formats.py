"""The output formats of `resolve`.

Each has two steps. A worker renders one resolution as a JSON value, which the journal can keep. The writer
then joins these with their records, in order.
"""

import io
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from resolver.cli.explain import write_text
from resolver.cli.fields import merged, own_fields
from resolver.cli.output import json_line
from resolver.cli.sink import Answers, Sink
from resolver.cli.tables.rows import answer_cells
from resolver.cli.tables.writing import write_delimited, write_parquet
from resolver.results import Resolution

if TYPE_CHECKING:
    from resolver.evaluation.documents import Document


class Style(NamedTuple):
    """The options that rendering depends on."""

    format: str
    explain: bool
    singletons: bool
    terminal: bool


class Subject(NamedTuple):
    """What some formats need to know of a record besides its resolution."""

    title: str | None = None
    document: Document | None = None


class _Terminal(io.StringIO):
    def isatty(self) -> bool:
        return True


def _render_text(resolution: Resolution, subject: Subject, style: Style) -> str:
    lines = _Terminal() if style.terminal else io.StringIO()
    write_text(subject.title, resolution, style.explain, lines)
    return lines.getvalue()


def _write_text(answers: Answers, sink: Sink) -> None:
    for _, lines in answers:
        sink.stream.write(lines)


def _render_json(resolution: Resolution, *_: object) -> dict[str, Any]:
    return {name: value for name, value in resolution.to_json().items() if name != "text"}


def _write_json(answers: Answers, sink: Sink) -> None:
    for record, answer in answers:
        own = own_fields(record, sink.arguments.text_field)
        if "chunks" in answer and own.get("chunks") == [list(chunk) for chunk in record.chunks]:
            del own["chunks"]  # The answer repeats them.
        print(json_line(merged(own, answer, sink.notices)), file=sink.stream)


def _write_resolved(answers: Answers, sink: Sink) -> None:
    """A text file comes out as it came in, but for its pronouns. Any other text ends its line."""
    pending = ""
    for record, text in answers:
        sink.write(pending + text)
        pending = "" if text.endswith("\n") else "\n"
        if record.fields or record.document or not sink.sources or sink.stream.isatty():
            sink.write(pending)
            pending = ""


def _render_html(resolution: Resolution, subject: Subject, _: Style) -> str:
    from resolver.pages import render_article

    return render_article(subject.title or "text", resolution)


def _write_html(answers: Answers, sink: Sink) -> None:
    from resolver.pages import write_articles

    write_articles((article for _, article in answers), sink.stream, sink.resolver.uses_starter_index)


def _render_conll(resolution: Resolution, subject: Subject, style: Style) -> str:
    from resolver.evaluation.conll_writer import tokenised, write_document

    document = subject.document or tokenised(subject.title or "text", resolution)
    return write_document(document, resolution, style.format, style.singletons)


def _write_conll(answers: Answers, sink: Sink) -> None:
    for _, document in answers:
        sink.write(document)


class Format(NamedTuple):
    """A format's two steps and the extension of its files; whether it shows titles, and precedents."""

    render: Callable[[Resolution, Subject, Style], Any]
    write: Callable[[Answers, Sink], None]
    suffix: str
    titled: bool = False
    evidence: bool = False


FORMATS = {
    "text": Format(_render_text, _write_text, ".txt", titled=True),
    "json": Format(_render_json, _write_json, ".jsonl", evidence=True),
    "resolved": Format(lambda resolution, *_: resolution.resolved, _write_resolved, ".txt"),
    "html": Format(_render_html, _write_html, ".html", titled=True, evidence=True),
    "conll": Format(_render_conll, _write_conll, ".conll", titled=True),
    "conllu": Format(_render_conll, _write_conll, ".conllu", titled=True),
    "csv": Format(lambda resolution, *_: answer_cells(resolution), write_delimited, ".csv"),
    "tsv": Format(lambda resolution, *_: answer_cells(resolution), write_delimited, ".tsv"),
    "parquet": Format(lambda resolution, *_: answer_cells(resolution), write_parquet, ".parquet"),
}
