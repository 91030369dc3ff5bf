"""Finds a CSV file's separator and header.

The engine takes the first line, split at commas. Any other reading needs evidence, since taking a row for the header
would hide the rows above it.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Set
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.tables.cells.scalars import NUMBER
from pytest_rowtether.tables.table import Remark
from pytest_rowtether.tables.text.records import Dialect, dialect
from pytest_rowtether.tables.text.sheet import Hints
from pytest_rowtether.unreal.paths import field_key

COMMENT = r"^\s*(#|//)(\s|$)"
_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "vertical bars"}
TOP_RECORDS = 40
KEY_HEADERS = {"---", "name", "rowname", "id", "key"}
_LONGEST_HEADING = 100
_WORDS = re.compile(r"[^,;\t|]*[^\W\d][^,;\t|]*|---|#")
_VALUE = re.compile(rf"{NUMBER}|true|false|[(/].*", re.IGNORECASE)


def _is_heading(cell: str) -> bool:
    return len(cell) <= _LONGEST_HEADING and bool(_WORDS.fullmatch(cell)) and not _VALUE.fullmatch(cell)


class _Record(NamedTuple):
    cells: list[str]
    line: int
    end: int
    spellings: list[str]
    """The cells with their padding."""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def width(self) -> int:
        """Up to the last cell that is filled."""
        return max(index for index, cell in enumerate(self.cells) if cell) + 1

    @property
    def is_comment(self) -> bool:
        return bool(re.match(COMMENT, self.cells[0]))

    @property
    def is_headings(self) -> bool:
        return all(map(_is_heading, self.filled))

    @property
    def has_key_header(self) -> bool:
        return field_key(self.filled[0][:_LONGEST_HEADING]) in KEY_HEADERS and self.is_headings

    @property
    def is_whole_header(self) -> bool:
        """Headings with no gap. An empty first one is the engine's own habit."""
        return self.width > 1 and all(self.cells[1 : self.width]) and self.is_headings

    def fields_named(self, fields: Set[str]) -> int:
        return len(fields & {field_key(cell[:_LONGEST_HEADING]) for cell in self.filled})


class SheetLayout(NamedTuple):
    dialect: Dialect
    headers: list[str]
    spellings: list[str]
    """The headers with their padding, which the engine does not always overlook."""
    header_line: int
    body_start: int
    remarks: list[Remark]


class _Reading(NamedTuple):
    """The top of the file as one separator splits it."""

    separator: str
    above: list[_Record]
    header: _Record
    below: list[_Record]

    def fit(self) -> tuple[bool, int, float]:
        cells = self.header.cells
        alike = [len(record.cells) == len(cells) for record in self.below] or [True]
        share = sum(alike) / len(alike) if len(cells) > 1 else 0
        return share >= 0.5, sum(map(_is_heading, cells)), share


def find_layout(data: bytes, hints: Hints) -> SheetLayout:
    reading = _usual_reading(data) or _best_reading(data, {field_key(name) for name in hints.fields})
    header, body_start = reading.header, reading.header.end
    while data.startswith(BOM_UTF8, body_start):  # Left by joining two files. Arrow would skip it without a word.
        body_start += len(BOM_UTF8)
    return SheetLayout(
        dialect(reading.separator), header.cells, header.spellings, header.line, body_start, _remarks(reading)
    )


def header_among(rows: list[list[str]], hints: Hints) -> int:
    """Which of the first rows of a workbook's sheet is its header. None of them is blank."""
    records = [_Record(cells, index, 0, cells) for index, cells in enumerate(rows)]
    by_fields = _header_by_fields(records, {field_key(name) for name in hints.fields})
    return (by_fields or _header_by_shape(records)).line


def _usual_reading(data: bytes) -> _Reading | None:
    """The reading of a file whose first line is plainly its header, such as `Name,Price`."""
    for first in _top(data, ",", 1):
        if first.filled and first.width > 1 and first.has_key_header:
            return _Reading(",", [], first, [])
    return None


def _best_reading(data: bytes, fields: Set[str]) -> _Reading:
    readings = []
    for separator in _SEPARATORS:
        top = _top(data, separator, TOP_RECORDS)
        if records := [record for record in top if record.filled]:
            header = _header_by_fields(records, fields) or _header_by_shape(records)
            above = [record for record in top if record.line < header.line and record.cells != [""]]
            below = [record for record in records if record.line > header.line and not record.is_comment]
            if separator == "," or len(header.cells) > 1:
                readings.append(_Reading(separator, above, header, below))
    if not readings:
        dialect(",").check_quotes(data)
        raise Unavailable("it has no header, so the engine would import nothing")
    return max(readings, key=_Reading.fit)


def _top(data: bytes, separator: str, count: int) -> list[_Record]:
    reader, found = dialect(separator), []
    with suppress(Unavailable):  # A quote may look unclosed only because this is the wrong separator.
        for record, line, end in islice(reader.records(data), count):
            cells = reader.cells(reader.unpad(record))
            found.append(_Record([cell.strip() for cell in cells], line, end, cells))
    return found


def _header_by_fields(records: list[_Record], fields: Set[str]) -> _Record | None:
    """The record that names most of the asset's fields, if that is what its cells mostly do."""
    if not fields:
        return None
    best = max(records, key=lambda record: (record.fields_named(fields), not record.is_comment))
    named = best.fields_named(fields)
    return best if named and named * 2 >= len(best.filled) - 1 else None


def _header_by_shape(records: list[_Record]) -> _Record:
    if _is_numbered_header(records):
        return records[0]
    records = [record for record in records if not record.is_comment] or records
    for index, record in enumerate(records[1:], 1):
        if _stands_below_title(record, records[:index], records[index + 1 :]):
            return record
    return records[0]


def _is_numbered_header(records: list[_Record]) -> bool:
    """Whether the first line is a header such as `#,Item,Price`, which only looks like a comment."""
    first, *rest = records
    if not (first.is_comment and first.is_whole_header):
        return False
    return not rest or (len(rest[0].cells) == len(first.cells) and not rest[0].has_key_header)


def _stands_below_title(record: _Record, above: list[_Record], below: list[_Record]) -> bool:
    if not record.is_headings or any(title.has_key_header for title in above):
        return False
    # `---` is the engine's own mark of a header. A row of that name would have as many cells as the line above it.
    is_marked = record.cells[0] == "---" and record.is_whole_header
    if is_marked and all(len(title.cells) != len(record.cells) for title in above):
        return True
    if not all(_is_narrower(title, record) for title in above):
        return False
    if record.has_key_header:
        return True
    if any(title.is_whole_header for title in above):
        return False
    return all(len(title.filled) == 1 for title in above) or _heads_values(record, below)


def _is_narrower(title: _Record, header: _Record) -> bool:
    """Words must leave half of the columns free. A line such as `Version,3` need only leave one."""
    filled = len(title.filled)
    return filled * 2 <= header.width if title.is_headings else filled < header.width


def _heads_values(record: _Record, below: list[_Record]) -> bool:
    """Whether a column holds only values, such as numbers, under one of the record's words."""
    for index in range(1, record.width):
        column = [row.cells[index] for row in below if index < len(row.cells) and row.cells[index]]
        if record.cells[index] and column and not any(map(_is_heading, column)):
            return True
    return False


def _remarks(reading: _Reading) -> list[Remark]:
    causes, remedies, line = [], [], reading.header.line
    if reading.separator != ",":
        causes.append(f"cells are separated by {_SEPARATORS[reading.separator]}, and the engine splits only at commas")
        remedies.append("save it with commas")
    if reading.above:
        line = reading.above[0].line
        causes.append(
            f"the header is on line {reading.header.line}, "
            f"and the engine, which knows no titles or comments, takes line {line} for it"
        )
        remedies.append("delete what stands above the header")
    if not causes:
        return []
    says = f"The engine would import none of this file's data: {'; '.join(causes)}."
    return [Remark("layout", says, f"To fix that, {' and '.join(remedies)}.", True, line=line)]
