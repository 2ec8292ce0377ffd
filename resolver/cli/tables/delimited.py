"""Read CSV and TSV as spreadsheets save them: any of the usual delimiters, titles, and empty rows."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from typing import Self

from indexing.errors import InputError
from indexing.records import missing_field
from indexing.textfiles import MARK, MAX_LINE, check_decoded, is_blank
from resolver.cli.tables.rows import NoTextColumn, TableHead, distinct_names, row_record, text_column
from resolver.records import Record, located

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"  # For a single column, whose commas a spreadsheet may have left unquoted.
_MOST_TITLE_LINES = 30
_SEPARATOR_LINE = re.compile(r'"?sep=.', re.IGNORECASE)


class _Lines:
    """Numbered lines, of which those of the last row can be put back."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines, self._back = lines, deque[str]()
        self.taken: list[str] = []
        self.count = 0

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        line = self._back.popleft() if self._back else next(self._lines)
        self.count += 1
        self.taken.append(line)
        return line if len(self.taken) > 1 else line.lstrip(MARK)

    def row(self, delimiter: str, padded: bool = False, strict: bool = True) -> list[str] | None:
        """The next row's cells, or None at the end."""
        self.taken = []
        return next(csv.reader(self, delimiter=delimiter, skipinitialspace=padded, strict=strict), None)

    def put_back(self, keep: int = 0) -> None:
        """Undo the reading of the last row, but for its first `keep` lines."""
        while len(self.taken) > keep:
            self._back.appendleft(self.taken.pop())
            self.count -= 1

    def peek(self, delimiter: str, padded: bool = False) -> list[str]:
        """The next row's cells, which stay unread."""
        try:
            return self.row(delimiter, padded, strict=False) or []
        except csv.Error:
            return []
        finally:
            self.put_back()


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


class DelimitedFile:
    """A file whose header is the first row that names the text's column."""

    def __init__(self, lines: Iterator[str], name: str, format_: str, text_field: str, encoding: str) -> None:
        csv.field_size_limit(MAX_LINE)
        self._lines, self._name, self._encoding = _Lines(lines), name, encoding
        self._marked = encoding.lower().replace("-", "").replace("_", "") != "utf8"
        self._titles = 0
        usual = "\t" if format_ == "tsv" else ","
        delimiter = self._find_header(usual + _DELIMITERS.replace(usual, ""), text_field)
        self._padded = all(cell.startswith(" ") for cell in self._lines.peek(delimiter)[1:] or [""])
        header = self._lines.row(delimiter, self._padded, strict=False) or []
        with located(name):
            check_decoded("".join(header), encoding)
            self._column = text_column([cell.strip() for cell in header], text_field) or 0
        self._delimiter = delimiter if len(header) > 1 else _NO_DELIMITER
        self.table = TableHead(header, delimiter, self._marked, self._titles)

    def _find_header(self, delimiters: str, text_field: str) -> str:
        """Pass over the rows above the header, and return its delimiter."""
        above: list[list[str]] = []
        while self._lines.count < _MOST_TITLE_LINES:
            rows = {delimiter: self._lines.peek(delimiter, padded=True) for delimiter in delimiters}
            widest = max(map(_filled, above), default=0)
            with located(self._name):
                # A row of data may hold the field's name too, but is no fuller than the header above it.
                headers = [
                    delimiter
                    for delimiter, cells in rows.items()
                    if (widest <= 1 or _filled(cells) > widest) and text_column(cells, text_field) is not None
                ]
            delimiter = max(headers or delimiters, key=lambda delimiter: len(rows[delimiter]))
            if (line := next(self._lines, None)) is None:
                break
            self._marked |= self._lines.taken[0].startswith(MARK)
            if headers:
                self._lines.put_back()
                self._titles = len(above)
                return delimiter
            if _filled(rows[delimiter]) and not _SEPARATOR_LINE.match(line):
                above.append(rows[delimiter])
        likeliest = max(above, key=_filled, default=[])
        with located(self._name):
            check_decoded("".join(likeliest), self._encoding)
        cause = missing_field(text_field, likeliest) if above else "the table has no header"
        raise NoTextColumn(f"{self._name}: {cause}")

    def _rows(self) -> Iterator[tuple[int, list[str] | csv.Error]]:
        """Each row that holds data, or why it cannot be cut into cells, with its first line."""
        while True:
            line = self._lines.count + 1
            try:
                cells = self._lines.row(self._delimiter, self._padded)
            except csv.Error as error:
                self._lines.put_back(keep=1)
                if self._delimiter not in ("\t", _NO_DELIMITER):
                    yield line, error
                    continue
                # Many programs write these with no quoting at all.
                cells = self._lines.taken[0].lstrip(MARK).rstrip("\r\n").split(self._delimiter)
            if cells is None:
                return
            if not is_blank("".join(cells)) and cells != self.table.header:  # Joined files repeat the header.
                yield line, cells

    def _checked(self, cells: list[str] | csv.Error) -> list[str]:
        if isinstance(cells, csv.Error):
            raise InputError(f"a quoted cell does not end properly ({cells}): double the quotes inside it")
        width = len(self.table.header)
        check_decoded("".join(cells).replace("\0", ""), self._encoding)  # The header has ruled out UTF-16.
        if _filled(cells[width:]):
            raise InputError(
                f"{len(cells)} cells under a header of {width}: "
                f"a cell that holds {self._delimiter!r} must be in quotation marks"
            )
        return cells[:width] + [""] * (width - len(cells))

    def records(self) -> Iterator[Record | InputError]:
        """Each row's record, or what is wrong with it. A row's number is its place among the rows of data."""
        header = self.table.header
        names = distinct_names(header)
        for number, (line, row) in enumerate(self._rows(), 1):
            where = f"{self._name}, line {line}"
            try:
                cells = self._checked(row)
            except InputError as error:
                yield InputError(f"{where}: {error}")
                continue
            fields = {
                name: cell
                for name, title, cell in zip(names, header, cells, strict=True)
                if cell or title.strip()
            }
            yield row_record(fields, cells, where, number, names[self._column])
