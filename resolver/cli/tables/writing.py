"""Write records and their answers as CSV, TSV or Parquet."""

import csv
import io
import json
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from indexing.errors import InputError
from indexing.textfiles import MARK
from resolver.cli.fields import own_fields, renamed
from resolver.cli.sink import Answers, Sink
from resolver.cli.tables.parquet import schema_of
from resolver.cli.tables.rows import CHUNKS_COLUMN, added_columns

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_GROUP_ROWS, _GROUP_CHARACTERS = 5_000, 2_000_000


class _Row(NamedTuple):
    """The user's values, the added ones, and whether the former were a spreadsheet's cells already."""

    own: Any
    added: dict[str, Any]
    from_sheet: bool = False


def _kind(value: object) -> str:
    if type(value) is int:
        return "int64" if abs(value) <= 2**53 else "large" if abs(value) < 2**63 else "string"
    return "bool" if isinstance(value, bool) else "double" if isinstance(value, float) else "string"


@contextmanager
def _gathered(answers: Answers, sink: Sink) -> Iterator[tuple[dict[str, set[str]], Iterator[_Row]]]:
    """Every column with the kinds of its values, and the rows. These wait on disk until all have come."""
    kinds: dict[str, set[str]] = {}
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n") as spool:
        for record, added in answers:
            own = own_fields(record, sink.arguments.text_field) if record.row is None else record.fields
            for name, value in own.items():
                kinds.setdefault(_SURROGATE.sub("\ufffd", name), set()).update(
                    () if value is None else [_kind(value)]
                )
            line = json.dumps(_Row(own, added, isinstance(record.row, list)), ensure_ascii=False)
            print(_SURROGATE.sub("\ufffd", line), file=spool)
        spool.seek(0)
        rows = (_Row(*json.loads(line)) for line in spool)
        yield kinds, (row._replace(own=[row.own.get(name) for name in kinds]) for row in rows)


def _as_text(value: object) -> str | None:
    return value if value is None or isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _inert(value: object) -> str | None:
    """A cell that no spreadsheet takes for a formula."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else _as_text(value)


def _write_rows(header: list[Any], rows: Iterable[_Row], sink: Sink, delimiter: str) -> None:
    def write(cells: list[str | None]) -> None:
        line = io.StringIO(newline="")
        csv.writer(line, delimiter=delimiter).writerow(cells)
        sink.write(line.getvalue())

    added = added_columns(header)
    if any(source.table and source.table.marked for source in sink.sources) and not sink.stream.isatty():
        sink.write(MARK)
    write([*renamed(header, added, sink.notices), *added])
    for row in rows:
        own = row.own if row.from_sheet else map(_inert, row.own)
        write([*own, *(_inert(row.added[name]) for name in added)])


def write_delimited(answers: Answers, sink: Sink) -> None:
    """A single CSV or TSV file is answered row by row, with its own header, cells and delimiter."""
    answers = iter(answers)
    answers = chain(list(islice(answers, 1)), answers)  # Now the first file's header has been read.
    table = sink.sources[0].table if sink.sources else None
    delimiter = "\t" if sink.arguments.format == "tsv" else ","
    if table and "\t" not in (delimiter, table.delimiter):
        delimiter = table.delimiter
    if table and len(sink.sources) == 1:
        _write_rows(
            table.header, (_Row(record.row, added, True) for record, added in answers), sink, delimiter
        )
        return
    with _gathered(answers, sink) as (kinds, rows):
        _write_rows([_inert(name) for name in kinds], rows, sink, delimiter)


def _added_types() -> dict[str, Any]:
    import pyarrow as arrow

    span = [("start", arrow.int64()), ("end", arrow.int64()), ("text", arrow.string())]
    spans = arrow.list_(arrow.struct(span))
    pronoun = [*span, ("antecedents", spans), ("kind", arrow.string()), ("confidence", arrow.float64())]
    return {
        "resolved": arrow.string(),
        "pronouns": arrow.list_(arrow.struct(pronoun)),
        "clusters": arrow.list_(arrow.list_(arrow.list_(arrow.int64()))),
        "edits": spans,
        CHUNKS_COLUMN: arrow.list_(arrow.string()),
    }


def _groups(rows: Iterable[_Row]) -> Iterator[list[_Row]]:
    group, size = [], 0
    for row in rows:
        group.append(row)
        size += len(row.added["resolved"])
        if len(group) >= _GROUP_ROWS or size >= _GROUP_CHARACTERS:
            yield group
            group, size = [], 0
    if group:
        yield group


def _own_columns(group: list[_Row], own: Any) -> list[Any]:
    import pyarrow as arrow

    if not isinstance(group[0].own, list):
        return list(arrow.Table.from_batches([row.own for row in group]).combine_chunks().columns)
    return [
        arrow.array([_as_text(value) for value in values] if kind == arrow.string() else values, kind)
        for kind, values in zip(own.types, zip(*(row.own for row in group), strict=True), strict=True)
    ]


def _write_groups(own: Any, rows: Iterable[_Row], sink: Sink) -> None:
    import pyarrow as arrow
    from pyarrow import parquet

    added = {name: _added_types()[name] for name in added_columns(own.names)}
    names = renamed(own.names, added, sink.notices)
    fields = [*(field.with_name(name) for field, name in zip(own, names, strict=True)), *added.items()]
    # What pandas and `datasets` note about the columns holds only under their old names.
    schema = arrow.schema(fields, own.metadata if names == own.names else None)
    with parquet.ParquetWriter(sink.stream.buffer, schema) as writer:
        for group in _groups(rows):
            answers = [arrow.array([row.added[name] for row in group], kind) for name, kind in added.items()]
            writer.write_table(arrow.Table.from_arrays([*_own_columns(group, own), *answers], schema=schema))


def _shared_schema(sink: Sink) -> Any:
    """The schema of the inputs, if all are Parquet files with the same one."""
    paths = [source.path for source in sink.sources if source.format == "parquet"]
    schemas = []
    for path in paths if len(paths) == len(sink.sources) else ():
        with suppress(InputError):  # Reading its rows reports this.
            schemas.append(schema_of(Path(path)))
    return schemas[0] if schemas and all(schema == schemas[0] for schema in schemas) else None


def _column_type(kinds: set[str]) -> str:
    """The type that holds all of a column's values exactly. A mixed or nested column is JSON text."""
    for name, held in (("bool", {"bool"}), ("int64", {"int64", "large"}), ("double", {"int64", "double"})):
        if kinds and kinds <= held:
            return name
    return "string"


def write_parquet(answers: Answers, sink: Sink) -> None:
    """Parquet's own columns keep their types. Those of other inputs get the type of their values."""
    import pyarrow as arrow

    if (schema := _shared_schema(sink)) is not None:
        _write_groups(schema, (_Row(record.row, added) for record, added in answers), sink)
        return
    with _gathered(answers, sink) as (kinds, rows):
        _write_groups(arrow.schema({name: _column_type(found) for name, found in kinds.items()}), rows, sink)
