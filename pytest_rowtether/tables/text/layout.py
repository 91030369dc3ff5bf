"""Finds a CSV file's separator and header, which may stand below a title."""

import re
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.tables.table import Remark
from pytest_rowtether.tables.text.records import Dialect, dialect
from pytest_rowtether.tables.text.sheet import Hints
from pytest_rowtether.unreal.paths import field_key

COMMENT = r"^\s*(#|//)(\s|$)"
_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "vertical bars"}
_TOP_RECORDS = 40
_HEADING = re.compile(r"[^\W\d][^,;\t|]*|---")
_FIRST_LINE = re.compile(rb"[^\r\n]*")


class _Record(NamedTuple):
    cells: list[str]
    line: int
    end: int

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def headings(self) -> int:
        return sum(bool(_HEADING.fullmatch(cell)) for cell in self.cells)

    @property
    def is_comment(self) -> bool:
        return bool(re.match(COMMENT, self.cells[0])) and (self.cells[0] != "#" or len(self.filled) == 1)


class Layout(NamedTuple):
    dialect: Dialect
    headers: list[str]
    header_line: int
    body_start: int
    remarks: list[Remark]


def find_layout(data: bytes, hints: Hints) -> Layout:
    first_line = re.match(_FIRST_LINE, data)
    # A first line that is a whole header by itself leaves nothing to look for.
    top = _top(data, ",", 1) if first_line and first_line[0].startswith((b"---,", b"Name,")) else []
    if top and top[0].headings == len(top[0].cells):
        return Layout(dialect(","), top[0].cells, top[0].line, top[0].end, [])
    tops = {separator: top for separator in _SEPARATORS if (top := _top(data, separator, _TOP_RECORDS))}
    headers = {separator: found for separator, top in tops.items() if (found := _header(top, hints))}
    if not headers:
        next(dialect(",").records(data), None)  # Names an unclosed quote, if that is the cause.
        raise Unavailable("it has no header, so the engine would import nothing")
    separator = max(headers, key=lambda mark: (headers[mark].headings, len(headers[mark].cells)))
    header = headers[separator]
    above = [record for record in tops[separator] if record.line < header.line and record.cells != [""]]
    return Layout(dialect(separator), header.cells, header.line, header.end, _remarks(separator, header, above))


def _top(data: bytes, separator: str, count: int) -> list[_Record]:
    reader, found = dialect(separator), []
    with suppress(Unavailable):
        for record, line, end in islice(reader.records(data), count):
            found.append(_Record([cell.strip() for cell in reader.cells(reader.unpad(record))], line, end))
    return found


def _header(top: list[_Record], hints: Hints) -> _Record | None:
    records = [record for record in top if record.filled and not record.is_comment]
    known = {field_key(name) for name in hints.fields}
    for record in records:
        if record.filled[0] == "---":
            return record
    if best := max(records, key=lambda record: len(known & set(map(field_key, record.filled))), default=None):
        if len(known & set(map(field_key, best.filled))) > 1:
            return best
        width = max(len(record.filled) for record in records)
        for record in records:
            if not _is_title(record, width):
                return record if record.headings >= len(record.filled) - 1 and record.headings else records[0]
    return records[0] if records else None


def _is_title(record: _Record, width: int) -> bool:
    """A title fills a cell or two of a table that is wider. An empty first header is the engine's own habit."""
    filled = record.filled
    if len(filled) == 1:
        return width > 2 or (width == 2 and bool(record.cells[0]))
    return len(filled) * 2 <= width and (record.headings < len(filled) or any(" " in cell for cell in filled))


def _remarks(separator: str, header: _Record, above: list[_Record]) -> list[Remark]:
    causes = []
    if separator != ",":
        causes.append(
            (
                f"cells are separated by {_SEPARATORS[separator]}, and the engine splits only at commas",
                "save it with commas",
            )
        )
    if above:
        cause = f"the header is on line {header.line}, and the engine takes line {above[0].line} for it (it knows no titles or comments)"
        causes.append((cause, "delete what stands above the header"))
    if not causes:
        return []
    why, remedy = (" and ".join(part) for part in zip(*causes, strict=True))
    message = f"The engine would import none of this file's data: {why}. To fix that, {remedy}."
    return [Remark("layout", message, True, line=above[0].line if above else header.line)]
