"""Read a benchmark file, whose format is recognised from its content."""

import re
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from indexing.errors import InputError
from indexing.textfiles import display_name
from resolver.evaluation.conll import document_format, parse_documents
from resolver.evaluation.documents import Document
from resolver.evaluation.files import read_text
from resolver.evaluation.items import Item, twin_groups
from resolver.evaluation.labelled import parse_labelled
from resolver.evaluation.readers import dpr, gap, json_lines, winobias, wsc

__all__ = ["Benchmark", "Item", "read_benchmark", "read_labelled_documents", "read_questions", "twin_groups"]

# How each question format begins, tried in this order, and its parser.
QUESTION_FORMATS = {
    "wsc": (r"<[?!\w]", wsc.parse),
    "winogrande": (r'\{.*"option1"', json_lines.parse_winogrande),
    "jsonl": (r"(\[\s*)?\{", json_lines.parse),
    "gap": (r"(?i)(.*\n){0,10}?.*Pronoun.offset", gap.parse),
    "winobias": (r"\d+\s.*\[", winobias.parse),
    "dpr": (r".*\n\s*\S.{0,60}\n\s*\S.*,", dpr.parse),
}
_OPENING = 1_000_000
# The first record has the key "clusters", and is not a question with its "answer".
_LABELLED = re.compile(r'\s*\{(?=.*(?<!\\)"clusters"\s*:)(?!(?=.*(?<!\\)"answer"\s*:).*(?<!\\)"pronoun"\s*:)')


@dataclass(frozen=True)
class Benchmark:
    """A file's questions or its documents. `name` has no folder, so that reports are the same anywhere.

    `skipped` names, with file and line, each label that was left out because it cuts a word.
    """

    name: str
    format: str
    items: tuple[Item, ...] = ()
    documents: tuple[Document, ...] = ()
    skipped: tuple[str, ...] = ()

    @property
    def size(self) -> int:
        """How many items or documents it has."""
        return len(self.items) + len(self.documents)

    def mentions(self, asked: str | None) -> str:
        """Whether they are "given" or "found": by default, given for questions and found for documents."""
        return asked or ("given" if self.items else "found")

    def first(self, count: int | None) -> Benchmark:
        """Only the first items or documents, or all of them for None."""
        return replace(self, items=self.items[:count], documents=self.documents[:count])


def parse_benchmark(text: str, name: str, text_field: str = "text") -> Benchmark:
    """The content of a file's text. Complaints call the file `name`."""
    if _LABELLED.match(text):
        documents, skipped = parse_labelled(text, name, text_field)
        return Benchmark(Path(name).name, "jsonl", documents=tuple(documents), skipped=tuple(skipped))
    if format_ := document_format(text):
        return Benchmark(Path(name).name, format_, documents=tuple(parse_documents(text, name)))
    for format_, (opening, parse) in QUESTION_FORMATS.items():
        if re.match(opening, text[:_OPENING].lstrip()):
            parser = partial(json_lines.parse, text_field=text_field) if format_ == "jsonl" else parse
            if items := parser(text, name):
                return Benchmark(Path(name).name, format_, items=tuple(items))
            raise InputError(f"{name} has no items")
    raise InputError(
        f"{name}, line 1: not the start of a DPR, WSC, WinoGrande, GAP, WinoBias, JSON Lines, CoNLL-2012 or "
        "CoNLL-U file"
        if text.strip()
        else f"{name} is empty"
    )


def read_benchmark(path: str | Path, encoding: str | None = None, text_field: str = "text") -> Benchmark:
    """The questions or documents of a file in any of the formats."""
    return parse_benchmark(read_text(path, encoding), display_name(path), text_field)


def read_labelled_documents(path: str | Path) -> list[Document]:
    """The documents of a CoNLL-2012, CoNLL-U or JSON Lines file, in its order."""
    benchmark = read_benchmark(path)
    if not benchmark.documents:
        raise InputError(f"{path} holds questions, not documents")
    return list(benchmark.documents)


def read_questions(path: str | Path, encoding: str | None = None) -> list[Item]:
    """The items of a DPR, WSC, WinoGrande, GAP, WinoBias or JSON Lines file, in its order."""
    benchmark = read_benchmark(path, encoding)
    if not benchmark.items:
        raise InputError(f"{path} holds documents, not questions")
    return list(benchmark.items)
