"""A source's records. Reading one is cheap and parsing it is separate, so a worker can pass over some."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from indexing.errors import InputError
from indexing.sentences import paragraphs, split_paragraph, split_record, tidy
from indexing.sources import ReadOptions, Source
from indexing.streams import stream_lines
from indexing.textfiles import MARK, MAX_LINE, check_decoded, is_blank, read_lines

_URL_FIELD = "url"
_MAX_URL = 2_000
_SENTENCE_COMMENT = re.compile(r"#\s*text\s*=(.*)")
_TOKEN = re.compile(
    r"(?P<first>\d{1,9})(?:-(?P<last>\d{1,9})|(?P<empty>\.\d+))?\t(?P<word>[^\t]*)(?:\t[^\t]*){7}\t(?P<misc>.*)"
)
PARQUET_ROWS = 256

# A paragraph or sentence, a line of JSON, or a row.
type RawRecord = str | dict[str, Any]


class BadRecord(InputError):
    """One record cannot be used, though the rest of its file may be."""


def read_records(source: Source, options: ReadOptions) -> Iterator[tuple[int, RawRecord]]:
    """Each record with its line or row number."""
    if source.format == "text":
        return enumerate(paragraphs(read_lines(source.location, options.encoding)), 1)
    if source.format == "conllu":
        return enumerate(_treebank_sentences(source.location, options.encoding), 1)
    if source.format == "parquet":
        return enumerate(_parquet_rows(source.location, options.text_field), 1)
    if source.streamed:
        lines = stream_lines(source.location)
    else:
        lines = read_lines(source.location, options.encoding, strict=not options.skip_bad)
    return ((number, line) for number, line in enumerate(lines, 1) if not is_blank(line))


def record_size(record: RawRecord, options: ReadOptions) -> int:
    return len(record if isinstance(record, str) else str(record.get(options.text_field)))


def parse_record(
    source: Source, number: int, record: RawRecord, options: ReadOptions
) -> tuple[list[str], str]:
    """A record's sentences and its URL, which is the source's name and line if it has none."""
    if source.format == "text":
        return split_paragraph(str(record)), tidy(source.name)
    if source.format == "conllu":
        return split_record(str(record)), tidy(source.name)
    try:
        if options.skip_bad and isinstance(record, str):
            check_decoded(record, options.encoding)
        fields = json_object(record) if isinstance(record, str) else record
        text = _text(fields, options.text_field)
    except InputError as error:
        place = f"{source.location}, {'row' if source.format == 'parquet' else 'line'} {number}"
        raise BadRecord(f"{place}: {error}; --skip-bad skips such records") from None
    url = fields.get(_URL_FIELD)
    return split_record(text), tidy(
        url[:_MAX_URL] if url and isinstance(url, str) else f"{source.name}:{number}"
    )


def json_object(line: str) -> dict[str, Any]:
    """The fields of one line of JSON Lines."""
    line = line.lstrip(MARK)  # Joined files have a mark at each seam.
    if line.lstrip().startswith("["):
        raise InputError("a record must be a JSON object, one a line; `jq -c '.[]'` converts a JSON array")
    try:
        fields = json.loads(line)
    except json.JSONDecodeError as error:
        raise InputError(f"not one JSON object a line ({error.msg}, column {error.pos + 1})") from None
    except RecursionError, ValueError:
        raise InputError("the JSON is nested too deeply or holds too long a number") from None
    if not isinstance(fields, dict):
        raise InputError(f"a record must be a JSON object, one a line, not a {type(fields).__name__}")
    return fields


def missing_field(name: str, present: list[str]) -> str:
    """The complaint about a record or table that lacks the text's field."""
    return f"no field {name!r} among {present!r:.200}; name the right one with --text-field"


@contextmanager
def open_parquet(path: str | Path) -> Iterator[Any]:
    """A `ParquetFile` that is read in little memory. Whatever goes wrong with it is an `InputError`."""
    import pyarrow
    from pyarrow import parquet

    try:
        with parquet.ParquetFile(
            path, buffer_size=1 << 20, pre_buffer=False, page_checksum_verification=True
        ) as file:
            yield file
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        raise InputError(f"{path}: not a readable Parquet file ({tidy(str(error))})") from None


def _text(fields: dict[str, Any], name: str) -> str:
    if name not in fields:
        raise InputError(missing_field(name, list(fields)))
    text = fields[name]
    if not isinstance(text, str):
        raise InputError(f"the field {name!r} is not a string")
    if len(text) > MAX_LINE:
        raise InputError(f"the text is longer than the limit of {MAX_LINE:,} characters")
    return text


def _parquet_rows(path: str, text_field: str) -> Iterator[dict[str, Any]]:
    with open_parquet(path) as file:
        names = file.schema_arrow.names
        if text_field not in names:
            raise InputError(f"{path}: {missing_field(text_field, names)}")
        columns = [name for name in names if name in (text_field, _URL_FIELD)]
        for batch in file.iter_batches(PARQUET_ROWS, columns=columns, use_threads=False):
            yield from batch.to_pylist()


def _treebank_sentences(path: str, encoding: str) -> Iterator[str]:
    """Each sentence of a CoNLL-U file: its `# text`, or else its words."""
    stated, words, covered = "", "", 0
    for number, line in enumerate(chain(read_lines(path, encoding), [""]), 1):
        if is_blank(line):
            if stated or words:
                yield stated or words
            stated, words, covered = "", "", 0
        elif line.lstrip(MARK).startswith("#"):
            comment = _SENTENCE_COMMENT.match(line.lstrip(MARK))
            stated = comment[1].strip() if comment else stated
        elif token := _TOKEN.match(line):
            if not token["empty"] and int(token["first"]) > covered:
                words += token["word"] + ("" if "SpaceAfter=No" in token["misc"] else " ")
                covered = int(token["last"] or token["first"])
        else:
            raise InputError(f"{path}, line {number}: not a CoNLL-U line of ten columns between tabs")
