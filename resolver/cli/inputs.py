"""Turn what a command is given (TEXT, files, folders or standard input) into a stream of records."""

import argparse
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from indexing.errors import InputError
from indexing.sources import FORMATS, NOT_TEXT, walk
from indexing.textfiles import STANDARD_INPUT, content_suffix, display_name, read_lines
from resolver.cli import options
from resolver.cli.output import warn
from resolver.records import Record, read_records
from resolver.syntax.questions import MAX_CHARACTERS, check_text

_FORMATS = {
    **{suffix: format_ for suffix, format_ in FORMATS.items() if format_ != "parquet"},
    ".md": "text",
    ".conll": "conll",
    ".conllu": "conll",
}
_ACCEPTED = "plain text (.txt, .md), JSON Lines (.jsonl, .json) or CoNLL (.conll, .conllu)"
_FIRST_LINES = {
    "jsonl": re.compile(r'\s*\{\s*"'),
    "conll": re.compile(r"#\s*(begin document|newdoc|sent_id|global\.)|1(\t[^\t]*){9}$"),
}


class Input(NamedTuple):
    """A file or standard input. `name` is its place within the folder given, or else its own name."""

    path: Path | str
    name: Path


def add_inputs(parser: argparse.ArgumentParser) -> None:
    """TEXT, `--input` and the options on how to read it."""
    parser.add_argument("text", nargs="?", metavar="TEXT", help="default: standard input")
    parser.add_argument(
        "--input",
        nargs="+",
        action="extend",
        metavar="PATH",
        help=f"files or folders of {_ACCEPTED}, also as .gz or .zst; - is standard input",
    )
    parser.add_argument(
        "--input-format",
        choices=("text", "jsonl", "conll"),
        help="default: by a file's extension and first line",
    )
    options.add_text_field(parser)
    options.add_encoding(parser)


def _in_folder(folder: Path) -> list[Input]:
    files = list(walk(folder))
    known = [Input(file, file.relative_to(folder)) for file in files if content_suffix(file) in _FORMATS]
    if not known:
        raise InputError(f"{folder} holds no {_ACCEPTED}")
    if others := [file for file in files if content_suffix(file) not in _FORMATS]:
        warn(f"passed over {len(others):,} file(s) of other types, such as {others[0]}")
    return known


def _named(name: str, format_: str | None) -> list[Input]:
    path = Path(name)
    if name == STANDARD_INPUT:
        return [Input(name, Path("standard-input"))]
    if not name or not path.exists():
        raise InputError(f"{name}: no such file or folder")
    if path.is_dir():
        return _in_folder(path)
    if not format_ and (suffix := content_suffix(path)) in {*NOT_TEXT, ".parquet"}:
        raise InputError(f"{path}: cannot read {suffix} files; convert it to {_ACCEPTED}")
    return [Input(path, Path(path.name))]


def find_inputs(arguments: argparse.Namespace) -> list[Input]:
    """The files to read, in order; none if TEXT was given."""
    if arguments.text is None:
        names = arguments.input or [STANDARD_INPUT]
        return [found for name in names for found in _named(name, arguments.input_format)]
    if arguments.input:
        raise InputError("give either TEXT or --input, not both")
    return []


def _whole(lines: Iterator[str], name: str) -> str:
    kept, size = [], 0
    for line in lines:
        kept.append(line)
        if (size := size + len(line)) > MAX_CHARACTERS:
            raise InputError(f"{name}: longer than the limit of {MAX_CHARACTERS:,} characters: split it")
    return "".join(kept)


def _conll_records(text: str, name: str) -> Iterator[Record]:
    from resolver.evaluation.conll import parse_documents

    for document in parse_documents(text, name):
        yield Record(document.title, document.text, name, document=document)


def _read(source: Input, arguments: argparse.Namespace) -> Iterator[Record]:
    name = display_name(source.path)
    lines = read_lines(source.path, arguments.encoding)
    head = []
    for line in lines:
        head.append(line)
        if line.strip() or len(head) > MAX_CHARACTERS:
            break
    format_ = arguments.input_format or _FORMATS.get(content_suffix(source.path), "text")
    if format_ == "text" and head and not arguments.input_format:
        format_ = next((found for found, start in _FIRST_LINES.items() if start.match(head[-1])), "text")
    lines = chain(head, lines)
    if format_ == "jsonl":
        yield from read_records(lines, name, arguments.text_field)
    elif format_ == "conll":
        yield from _conll_records("".join(lines), name)
    else:
        yield Record(None if source.path == STANDARD_INPUT else name, _whole(lines, name), name)


def read_inputs(inputs: list[Input], arguments: argparse.Namespace) -> Iterator[Record]:
    """The record of TEXT, or else those of each input."""
    if arguments.text is not None:
        yield Record(None, check_text(arguments.text), "TEXT")
    for source in inputs:
        yield from _read(source, arguments)
