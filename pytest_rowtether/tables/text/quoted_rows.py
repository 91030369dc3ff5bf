"""Rows that are each quoted whole, as a spreadsheet saves them after it has opened a CSV file into one column."""

from dataclasses import dataclass

from pytest_rowtether.spelling import count_of
from pytest_rowtether.tables.table import Remark
from pytest_rowtether.tables.text.records import dialect


@dataclass(frozen=True)
class QuotedRows(Remark):
    pass


def is_quoted_whole(record: bytes, width: int | None = None) -> bool:
    """Whether the record is one cell that holds `width` cells or, with no width, several."""
    cells = dialect(",").cells(record) if record.startswith(b'"') else []
    if len(cells) != 1:
        return False
    inner = len(dialect(",").cells(cells[0].encode()))
    return inner > 1 and width in (None, inner)


def unquote_rows(data: bytes, width: int | None) -> tuple[bytes, list[int]]:
    """The file as its author meant it, with each row on the line where it was, and the lines of the mended rows."""
    parts: list[bytes] = []
    lines, start = [], 0
    for record, line, end in dialect(",").records(data):
        if is_quoted_whole(record, width):
            parts += dialect(",").cells(record)[0].encode(), data[start + len(record) : end]
            lines.append(line)
        else:
            parts.append(data[start:end])
        start = end
    return b"".join(parts), lines


def quoted_rows_remark(lines: list[int]) -> Remark:
    says = f"The file has {count_of(len(lines), 'line')} quoted whole, and the engine reads such a line as one cell."
    advice = "Split the text into columns in the spreadsheet, and save it again."
    return QuotedRows("layout", says, advice, True, line=lines[0])
