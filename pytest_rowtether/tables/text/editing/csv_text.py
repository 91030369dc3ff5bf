"""The text of a CSV table, by record and cell."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property

from pytest_rowtether import limits
from pytest_rowtether.tables.table import ROW_NAME
from pytest_rowtether.tables.text.editing.part import Inside, Part, split_compound
from pytest_rowtether.tables.text.editing.table_text import KEEP_BYTES, Row, TableText
from pytest_rowtether.tables.text.layout import find_layout
from pytest_rowtether.tables.text.sheet import Hints
from pytest_rowtether.unreal.paths import field_key

HEADER = "\0"
"""The key of the header among a table's `members`."""

_BEYOND = "\n\n"
_QUOTED = r'"[^"]*+(?:""[^"]*+)*+"'


class CsvCell(Part):
    def __init__(self, written: str, name: str, label: str, separator: str) -> None:
        super().__init__(written, name, label)
        self._separator = separator

    @property
    def is_quoted(self) -> bool:
        return self.written.startswith('"')

    @property
    def needs_quotes(self) -> bool:
        return self._needs_quotes(self.text)

    @property
    def text(self) -> str:
        quoted, _, rest = self.written[1:].rpartition('"')
        return quoted.replace('""', '"') + rest if self.is_quoted else self.written

    @property
    def is_blank(self) -> bool:
        return not self.text

    def set(self, text: str, *, quoted: bool | None = None) -> None:
        is_quoted = (self.is_quoted if quoted is None else quoted) or self._needs_quotes(text)
        self.rewrite(_in_quotes(text) if is_quoted else text)

    @cached_property
    def inside(self) -> Inside | None:
        return split_compound(self.text)

    def _needs_quotes(self, text: str) -> bool:
        return any(mark in text for mark in ('"', "\r", "\n", self._separator))

    def _wrapped(self, inside: str) -> str:
        if inside == self.text:
            return self.written
        return _in_quotes(inside) if self.is_quoted or self._needs_quotes(inside) else inside


class CsvRow(Row):
    def __init__(self, written: str, table: "CsvText") -> None:
        super().__init__(written)
        self._table = table

    @cached_property
    def inside(self) -> Inside:
        table = self._table
        found = table.cell_pattern.findall(table.separator + self.written)
        names = [*table.headers, *[""] * (len(found) - len(table.headers))]
        cells: list[Part] = [
            CsvCell(written, name, padding, table.separator)
            for (padding, written), name in zip(found, names, strict=False)
        ]
        return Inside("", cells, "", table.separator)

    @cached_property
    def cells(self) -> Mapping[str, Part]:
        """The cell that names the row is under `$row`, and a cell with no header under a key that no field can be."""
        beyond = (f"{_BEYOND}{index}" for index in range(len(self.items) - len(self._table.fields)))
        return dict(zip([*self._table.fields, *beyond], self.items, strict=False))

    def put(self, key: str, member: Part | None) -> None:
        """Replaces the cell under a key of `cells`, if the table has that column. A short row is filled up."""
        fields = self._table.fields
        if key in fields or key.startswith(_BEYOND):
            position = fields.index(key) if key in fields else len(fields) + int(key)
            self.items.extend(self._table.blank_cell() for _ in range(len(self.items), position + 1))
            self.items[position] = member or self._table.blank_cell()

    def equals(self, other: Part) -> bool:
        assert isinstance(other, CsvRow)
        if self.written == other.written and self._table.form == other._table.form:
            return True
        return self._values() == other._values()

    def _values(self) -> dict[str, str]:
        return {field: text.replace("\r\n", "\n") for field, cell in self.cells.items() if (text := cell.text)}


class CsvText(TableText):
    """Its rows are all of its records, so the header, titles, comments and blank lines are among them."""

    def __init__(self, data: bytes, hints: Hints) -> None:
        super().__init__(data, "CSV")
        utf8 = self.written.encode(errors=KEEP_BYTES)
        layout = find_layout(utf8, hints)
        limits.check_column_count(len(layout.headers) - layout.headers.count("") - 1)
        self.separator, self.headers = layout.dialect.separator, layout.headers
        mark = re.escape(self.separator)
        padding = ' *(?=")' if f"{self.separator} " in self.written[: layout.body_start] else ""
        self.cell_pattern = re.compile(rf"{mark}({padding}|)((?:{_QUOTED})?[^{mark}]*)")
        self.fields = _field_keys(self.headers, hints.key_field)
        """The key of each column."""
        rows, start = [], 0
        for record, line, end in layout.dialect.records(_padded_inside(utf8, mark) if padding else utf8):
            rows.append(row := self.new_row(utf8[start : start + len(record)].decode(errors=KEEP_BYTES)))
            row.gap, start = utf8[start + len(record) : end].decode(), end
            row.is_ambiguous = line < layout.header_line
            if line == layout.header_line:
                self.header = row
        self.line_end = self.header.gap or "\n"
        closing = ""
        while not rows[-1].written:
            closing = rows.pop().gap + closing
        self.inside = Inside("", [*rows], rows[-1].gap + closing, self.line_end)

    @cached_property
    def form(self) -> str:
        """The same for two files in which the same record means the same."""
        return "\0".join([self.separator, *self.fields])

    def new_row(self, written: str) -> CsvRow:
        row, position = CsvRow(written, self), self.fields.index(ROW_NAME)
        for index, cell in enumerate(self.cell_pattern.finditer(self.separator + written)):
            if index == position:
                row.name = CsvCell(cell[2], "", "", self.separator).text
                break
        return row

    def blank_cell(self) -> CsvCell:
        return CsvCell("", "", "", self.separator)

    def key_of(self, row: Row) -> str:
        return HEADER if row is self.header else super().key_of(row)

    def set_columns(self, fields: Sequence[str]) -> None:
        """Adds, deletes and moves columns. A new one is blank, in the header too."""
        start = self.rows.index(self.header)
        for row in self.rows[start:]:
            cells = row.cells
            if len(cells) > 1 or row is self.header:  # A comment or a blank line has no columns.
                kept = [cells.get(field) or self.blank_cell() for field in fields]
                row.items[:] = kept + row.items[len(self.fields) :]
        self.fields = list(fields)

    def adopt(self, part: Part, source: TableText, replaced: Part | None) -> Part:
        assert isinstance(source, CsvText)
        if isinstance(part, CsvRow):
            return self._adopt_row(part, source, replaced)
        if not isinstance(part, CsvCell):
            return super().adopt(part, source, replaced)
        is_quoted = part.is_quoted
        if isinstance(replaced, CsvCell) and replaced.written and not replaced.needs_quotes:
            is_quoted = replaced.is_quoted
        elif source._quotes_all != self._quotes_all:
            is_quoted = self._quotes_all
        cell = CsvCell("", part.name, (replaced or part).label, self.separator)
        cell.set(part.text.replace(source.line_end, self.line_end), quoted=is_quoted)
        return cell

    def _adopt_row(self, row: CsvRow, source: "CsvText", replaced: Part | None) -> CsvRow:
        cells, old = row.cells, replaced.cells if isinstance(replaced, CsvRow) else {}
        is_alike = self.fields == source.fields or len(cells) == 1
        fields = [*cells] if is_alike else [*self.fields, *[*cells][len(source.fields) :]]
        copy = self.new_row("")
        copy.name = row.name
        copy.items[:] = [self.adopt(cells.get(field) or self.blank_cell(), source, old.get(field)) for field in fields]
        return copy

    @cached_property
    def _quotes_all(self) -> bool:
        return self.header.written.startswith('"') and self.header.written.endswith('"')


def _field_keys(headers: list[str], key_field: str) -> list[str]:
    keys = [field_key(header) for header in headers]
    named = (keys.index(key) for key in (field_key(key_field), "---") if key and key in keys)
    keys[next(named, 0)] = ROW_NAME
    seen: Counter[str] = Counter()
    for index, key in enumerate(keys):
        seen[key] += 1
        keys[index] = key if seen[key] == 1 else f"{key}\n{seen[key]}"
    return keys


def _padded_inside(data: bytes, separator: str) -> bytes:
    """Moves the spaces before an opening quote behind it, so that the cell reads as quoted and no offset changes."""
    cell = rf"(?<![^\r\n{separator}])( *)({_QUOTED})".encode()
    return re.sub(cell, lambda found: b'"' + found[1] + found[2][1:], data)


def _in_quotes(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
