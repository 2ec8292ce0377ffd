"""A source's records. Reading one is cheap and parsing it is separate, so a worker can pass over some."""

import json
from collections.abc import Iterator
from typing import Any

from indexing.errors import InputError
from indexing.sentences import paragraphs, split_paragraph, split_record, tidy
from indexing.sources import Reading, Source
from indexing.streams import stream_lines
from indexing.textfiles import MAX_LINE, read_lines

_URL_FIELD = "url"
_MAX_URL = 2_000

# A paragraph, a line of JSON, or a row.
Record = str | dict[str, Any]


class BadRecord(InputError):
    """One record cannot be used, though the rest of its file may be."""


def read_records(source: Source, reading: Reading) -> Iterator[tuple[int, Record]]:
    """Each record with its line or row number."""
    if source.format == "text":
        return enumerate(paragraphs(read_lines(source.location, reading.encoding)), 1)
    if source.format == "parquet":
        return enumerate(_parquet_rows(source.location, reading.text_field), 1)
    if source.streamed:
        lines = stream_lines(source.location)
    else:
        lines = read_lines(source.location, reading.encoding, strict=not reading.skip_bad)
    return ((number, line) for number, line in enumerate(lines, 1) if line and not line.isspace())


def record_size(record: Record, reading: Reading) -> int:
    return len(record if isinstance(record, str) else str(record.get(reading.text_field)))


def parse_record(source: Source, number: int, record: Record, reading: Reading) -> tuple[list[str], str]:
    """A record's sentences and its URL, which is the source's name and line if it has none."""
    if source.format == "text":
        return split_paragraph(str(record)), tidy(source.name)
    try:
        fields = _json_object(record, reading) if isinstance(record, str) else record
        text = _text(fields, reading.text_field)
    except ValueError as error:
        place = f"{source.location}, {'row' if source.format == 'parquet' else 'line'} {number}"
        raise BadRecord(f"{place}: {error}; --skip-bad skips such records") from None
    url = fields.get(_URL_FIELD)
    return split_record(text), tidy(
        url[:_MAX_URL] if url and isinstance(url, str) else f"{source.name}:{number}"
    )


def _json_object(line: str, reading: Reading) -> dict[str, Any]:
    try:
        if reading.skip_bad:
            line.encode()  # Fails on the bytes that could not be decoded.
        fields = json.loads(line.removeprefix("\ufeff"))  # Joined files have a mark at each seam.
    except json.JSONDecodeError as error:
        raise ValueError(f"not one JSON object on a line ({error.msg}: column {error.pos + 1})") from None
    except RecursionError:
        raise ValueError("the JSON is nested too deeply") from None
    if not isinstance(fields, dict):
        raise ValueError("not a JSON object; JSON Lines has one object on each line")
    return fields


def _text(fields: dict[str, Any], name: str) -> str:
    if name not in fields:
        raise ValueError(_no_field(name, list(fields)))
    text = fields[name]
    if not isinstance(text, str):
        raise ValueError(f"the field {name!r} is not a string")
    if len(text) > MAX_LINE:
        raise ValueError(f"the text is longer than the limit of {MAX_LINE:,} characters")
    return text


def _no_field(name: str, present: list[str]) -> str:
    return f"no field {name!r} among {str(present)[:200]}; name the right one with --text-field"


def _parquet_rows(path: str, text_field: str) -> Iterator[dict[str, Any]]:
    import pyarrow
    from pyarrow import parquet

    try:
        with parquet.ParquetFile(
            path, buffer_size=1 << 20, pre_buffer=False, page_checksum_verification=True
        ) as file:
            names = file.schema_arrow.names
            if text_field not in names:
                raise InputError(f"{path}: {_no_field(text_field, names)}")
            columns = [name for name in names if name in (text_field, _URL_FIELD)]
            for batch in file.iter_batches(256, columns=columns, use_threads=False):
                yield from batch.to_pylist()
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        raise InputError(f"{path}: not a readable Parquet file ({tidy(str(error))})") from None
