"""Open a table of any of the three kinds."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from indexing.errors import InputError
from indexing.textfiles import display_name, read_lines
from resolver.cli.tables.delimited import DelimitedFile
from resolver.cli.tables.parquet import parquet_records
from resolver.cli.tables.rows import TableHead
from resolver.records import Record


class Opened(NamedTuple):
    """A table's records, and for a delimited file its header."""

    records: Iterator[Record | InputError]
    table: TableHead | None = None


def open_table(path: Path | str, format_: str, text_field: str, encoding: str) -> Opened:
    """Begin to read a file as "csv", "tsv" or "parquet"."""
    if format_ == "parquet":
        return Opened(parquet_records(Path(path), text_field))
    lines = read_lines(path, encoding, strict=False, keep_mark=True)
    file = DelimitedFile(lines, display_name(path), format_, text_field, encoding)
    return Opened(file.records(), file.table)
