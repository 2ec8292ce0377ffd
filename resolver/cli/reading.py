"""Turn the inputs into one stream of records, in which whatever is wrong has its place too."""

import argparse
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain

from indexing.errors import InputError
from indexing.sources import format_by_opening
from indexing.textfiles import STANDARD_INPUT, check_decoded, display_name, is_blank, read_lines
from resolver.cli.inputs import TABLES, Input
from resolver.cli.output import warn
from resolver.cli.tables.reading import open_table
from resolver.records import Record, located, scan_records
from resolver.syntax.questions import MAX_CHARACTERS, check_text

type Scanned = Input | Record | InputError
"""An input that begins here, one of its records, or what is wrong with a record or the rest of the file."""

_COUNTING_SECONDS = 1


def _whole(lines: Iterator[str], name: str, encoding: str, limit: int) -> str:
    kept, size = [], 0
    for line in lines:
        kept.append(line)
        if (size := size + len(line)) > limit:
            raise InputError(f"{name}: longer than the limit of {limit:,} characters: split it")
    with located(name):
        check_decoded(text := "".join(kept), encoding)
    return text


def _conll_records(text: str, name: str) -> Iterator[Record]:
    from resolver.evaluation.conll import parse_documents

    for document in parse_documents(text, name):
        yield Record(document.title, document.text, name, speakers=document.speakers, document=document)


def _records(source: Input, arguments: argparse.Namespace) -> Iterator[Record | InputError]:
    source.check()
    name, encoding = display_name(source.path), arguments.encoding
    if source.format in TABLES:
        records, source.table = open_table(source.path, source.format, arguments.text_field, encoding)
        yield from records
        return
    # To skip one bad line, the others must still be read.
    lines: Iterator[str] = read_lines(source.path, encoding, strict=not arguments.skip_bad)
    head = []
    for line in lines:
        head.append(line)
        if not is_blank(line) or len(head) > MAX_CHARACTERS:
            break
    format_ = source.format or format_by_opening(head[-1] if head else "")
    lines = chain(head, lines)
    if format_ == "jsonl":
        yield from scan_records(lines, name, arguments.text_field, encoding)
    elif format_ == "text":
        text = _whole(lines, name, encoding, MAX_CHARACTERS)
        yield Record(None if source.path == STANDARD_INPUT else name, text, name)
    else:
        yield from _conll_records(_whole(lines, name, encoding, sys.maxsize), name)


def scan_inputs(inputs: list[Input], arguments: argparse.Namespace) -> Iterator[Scanned]:
    """The record of TEXT, or else each input followed by what it holds."""
    if arguments.text is not None:
        yield Record(None, check_text(arguments.text), "TEXT")
    for source in inputs:
        yield source
        try:
            yield from _records(source, arguments)
        except InputError as error:
            yield error


class Tally:
    """Stops at the first bad record or file, or with `--skip-bad` lists each one.

    Its user counts the `good` records.
    """

    def __init__(self, arguments: argparse.Namespace) -> None:
        self._skip = arguments.skip_bad
        self.good = self.skipped = 0

    def meet(self, error: InputError) -> None:
        """Raise the error, or list it."""
        if not self._skip:
            raise InputError(f"{error}; --skip-bad goes on past this") if self.good else error
        self.skipped += 1
        warn(f"skipped {error}")

    def conclude(self) -> None:
        """Say how much was skipped. Skipping everything is a failure."""
        if self.skipped and not self.good:
            raise InputError(f"nothing is left after skipping {self.skipped:,} bad record(s) or file(s)")
        if self.skipped:
            warn(f"skipped {self.skipped:,} bad record(s) or file(s) in all")


@contextmanager
def counting(
    inputs: list[Input], arguments: argparse.Namespace, tell: Callable[[int], None]
) -> Iterator[bool]:
    """Read files once through to `tell` how many records they hold, which takes far less than resolving them.

    Yields whether that is done. What takes more than a second is left to a thread.
    """
    found, over = scan_inputs(inputs, arguments), threading.Event()
    total = 0

    def count(seconds: float) -> bool:
        nonlocal total
        start = time.thread_time()
        for item in found:
            total += not isinstance(item, Input)
            if total <= 1:  # The first record includes imports.
                start = time.thread_time()
            if over.is_set() or time.thread_time() - start > seconds:
                return False
        tell(total)
        return True

    if count(_COUNTING_SECONDS):
        yield True
        return
    thread = threading.Thread(target=count, args=[float("inf")], daemon=True)
    thread.start()
    try:
        yield False
    finally:
        over.set()
        thread.join()
