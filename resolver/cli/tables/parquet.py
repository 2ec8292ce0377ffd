"""Read a Parquet file's rows as records."""

import base64
import math
from collections.abc import Iterator
from datetime import date, time
from pathlib import Path
from typing import Any

from indexing.errors import InputError
from indexing.records import PARQUET_ROWS, missing_field, open_parquet
from resolver.cli.tables.rows import NoTextColumn, distinct_names, row_record, text_column
from resolver.records import Record, located


def schema_of(path: Path) -> Any:
    """The file's Arrow schema."""
    with open_parquet(path) as file:
        return file.schema_arrow


def _plain(value: object) -> object:
    """A value that JSON can hold."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None if math.isnan(value) else str(value)
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return value.isoformat() if isinstance(value, date | time) else str(value)


def _values(column: Any) -> list[object]:
    import pyarrow

    # Python's own times have no nanoseconds, nor years after 9999.
    exact = column.cast(pyarrow.string()) if pyarrow.types.is_temporal(column.type) else column
    return [_plain(value) for value in exact.to_pylist()]


def parquet_records(path: Path, text_field: str) -> Iterator[Record | InputError]:
    """Each row's record, or what is wrong with it."""
    import pyarrow

    with open_parquet(path) as file:
        names = distinct_names(file.schema_arrow.names)
        with located(str(path)):
            column = text_column(names, text_field)
        if column is None:
            raise NoTextColumn(f"{path}: {missing_field(text_field, names)}")
        number = 0
        for batch in file.iter_batches(PARQUET_ROWS, use_threads=False):
            columns = list(batch.columns)
            if columns[column].type in (pyarrow.binary(), pyarrow.large_binary()):  # Text that is not marked.
                columns[column] = columns[column].cast(pyarrow.string())
            for place, values in enumerate(zip(*map(_values, columns), strict=True)):
                number += 1
                fields = dict(zip(names, values, strict=True))
                yield row_record(
                    fields, batch.slice(place, 1), f"{path}, row {number}", number, names[column]
                )
