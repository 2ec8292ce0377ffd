"""What a command is given to read: TEXT, files, folders or standard input."""

import argparse
import os
import re
from dataclasses import dataclass
from pathlib import Path

from indexing.errors import InputError
from indexing.sources import FORMATS, NOT_TEXT, walk
from indexing.textfiles import STANDARD_INPUT, content_suffix, display_name
from resolver.cli import options
from resolver.cli.output import warn
from resolver.cli.tables.reading import open_table
from resolver.cli.tables.rows import NoTextColumn, TableHead

MARKUP = (".md", ".markdown", ".rst", ".html", ".htm", ".xhtml")
TABLES = ("csv", "tsv", "parquet")
_FORMATS = {
    **FORMATS,
    **dict.fromkeys(MARKUP, "text"),
    **dict.fromkeys((".conll", ".conllu"), "conll"),
    **dict.fromkeys((".tsv", ".tab"), "tsv"),
    ".csv": "csv",
}
_ACCEPTED = "text (.txt, .md, .html), JSON Lines (.jsonl, .json), a table (.csv, .tsv, .parquet) or CoNLL"
_PATH = re.compile(r"(?:~|\.{1,2})?/\S+")
_ADDRESS = re.compile(r"[a-z][a-z0-9+]*://\S+")


@dataclass
class Input:
    """A file or standard input. `name` is its place within the folder given, or else its own name.

    `format` is None where only the content can tell. `table` is set once a header has been read.
    """

    path: Path | str
    name: Path
    format: str | None
    table: TableHead | None = None

    @property
    def is_file(self) -> bool:
        """Whether it can be read more than once, and never keeps its reader waiting."""
        return isinstance(self.path, Path) and (self.path.is_file() or not self.path.exists())

    def check(self) -> None:
        """Refuse what cannot be read at all."""
        if self.format == "parquet" and not self.is_file:
            raise InputError(f"{display_name(self.path)}: Parquet cannot be read from a pipe; name a file")
        if isinstance(self.path, Path) and not self.path.exists():
            raise InputError(f"{self.path}: no such file or folder")
        if not self.format and (suffix := content_suffix(self.path)) in NOT_TEXT - set(_FORMATS):
            raise InputError(f"{self.path}: cannot read {suffix} files; convert it to {_ACCEPTED}")


def add_inputs(parser: argparse.ArgumentParser) -> None:
    """TEXT, `--input` and the options on how to read it."""
    parser.add_argument("text", nargs="?", metavar="TEXT", help="the text itself (default: standard input)")
    parser.add_argument(
        "--input",
        nargs="+",
        action="extend",
        metavar="PATH",
        help=f"files or folders of {_ACCEPTED}, also as .gz or .zst; - is standard input",
    )
    parser.add_argument(
        "--input-format",
        choices=("text", "jsonl", "conll", *TABLES),
        help="default: by a file's extension and first line",
    )
    options.add_text_field(parser)
    options.add_encoding(parser)
    parser.add_argument("--skip-bad", action="store_true", help="list bad records and files, and go on")


def check_not_path(text: str, cure: str = "read it with --input") -> None:
    """Refuse a TEXT that is the name of a file, or looks like one, and would be answered as a sentence."""
    if _ADDRESS.fullmatch(text):
        raise InputError(f"{text} is an address, not a text: save what is there, and {cure}")
    # Unlike `Path.exists`, this accepts a text that is too long for a name.
    exists = os.path.lexists(text) and any(character.isalnum() for character in text)
    named = len(text.split()) == 1 and content_suffix(text) in {*_FORMATS, *NOT_TEXT}
    if exists or named or text in (STANDARD_INPUT, ".") or _PATH.fullmatch(text):
        raise InputError(f"{text} names a file or folder, and TEXT is the text itself: {cure}")


def _input(path: Path | str, name: Path, chosen: str | None) -> Input:
    by_name = _FORMATS.get(content_suffix(path))
    return Input(path, name, chosen or (None if by_name == "text" else by_name))


def _in_folder(folder: Path, arguments: argparse.Namespace) -> list[Input]:
    files = list(walk(folder))
    known = [
        _input(file, file.relative_to(folder), arguments.input_format)
        for file in files
        if content_suffix(file) in _FORMATS
    ]
    if not known:
        raise InputError(f"{folder} holds no {_ACCEPTED}")
    if others := [file for file in files if content_suffix(file) not in _FORMATS]:
        warn(f"passed over {len(others):,} file(s) of other types, such as {others[0]}")
    # Beside texts, a table that has none describes them. Among tables alone it is a mistake to report.
    mixed = any(source.format not in TABLES for source in known)
    return [source for source in known if not (mixed and _describes_others(source, arguments))]


def _describes_others(source: Input, arguments: argparse.Namespace) -> bool:
    if source.format not in TABLES:
        return False
    try:
        next(open_table(source.path, source.format, arguments.text_field, arguments.encoding).records, None)
    except NoTextColumn as error:
        warn(f"passed over {error}")
        return True
    except InputError:
        return False
    return False


def _named(name: str, arguments: argparse.Namespace) -> list[Input]:
    path = Path(name)
    if name == STANDARD_INPUT:
        return [_input(name, Path("standard-input"), arguments.input_format)]
    if not name:
        raise InputError("--input has an empty name")
    if path.is_dir():
        return _in_folder(path, arguments)
    return [_input(path, Path(path.name), arguments.input_format)]


def find_inputs(arguments: argparse.Namespace) -> list[Input]:
    """The files to read, in order; none if TEXT was given."""
    if arguments.text is not None:
        if arguments.input:
            raise InputError("give either TEXT or --input, not both")
        check_not_path(arguments.text)
        return []
    inputs = [found for name in arguments.input or [STANDARD_INPUT] for found in _named(name, arguments)]
    for source in () if arguments.skip_bad else inputs:
        source.check()
    return inputs
