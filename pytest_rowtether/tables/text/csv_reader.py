"""Reads CSV into string columns."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from pytest_rowtether import limits
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.spelling import count_of
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array, text
from pytest_rowtether.tables.table import Remark
from pytest_rowtether.tables.text.encoding import to_utf8
from pytest_rowtether.tables.text.layout import COMMENT, Layout, find_layout
from pytest_rowtether.tables.text.sheet import Hints, Sheet
from pytest_rowtether.unreal.paths import field_key

_BLOCK_BYTES = limits.MIB
_PADDING_SAMPLE = 4096


@dataclass
class _Grid:
    """Columns of equal length, and the record of the file that each row came from."""

    columns: list[Array]
    records: Array
    line_of: Callable[[int], int]

    def lines(self, rows: Array) -> list[int]:
        return [self.line_of(record) for record in self.records.take(rows).to_pylist()]

    def take(self, rows: Array) -> None:
        self.columns, self.records = [column.take(rows) for column in self.columns], self.records.take(rows)

    def drop(self, rows: Array) -> None:
        if len(rows):
            self.take(arrays.where(pc.invert(arrays.marked(rows, len(self.records)))))


def read_csv(data: bytes, hints: Hints) -> Sheet:
    data, remarks = to_utf8(data)
    data = _unpadded(data, hints, remarks)
    layout = find_layout(data, hints)
    limits.check_column_count(len(layout.headers) - 1)
    remarks += layout.remarks
    grid, ragged = _parse(data, layout)
    _restore_ragged(grid, ragged, layout, remarks)
    headers = list(layout.headers)
    while len(headers) > 1 and not headers[0] and len(grid.records) and _is_blank(grid.columns[0]).false_count == 0:
        del headers[0], grid.columns[0]
        if not any(remark.kind == "layout" for remark in remarks):
            message = (
                "The first column is empty. The engine takes row names from it, and would drop every row. Delete it."
            )
            remarks.append(Remark("layout", message, True, line=layout.header_line))
    _drop_blanks_and_comments(grid, remarks)

    key = next((i for i, name in enumerate(headers) if name and field_key(name) == field_key(hints.key_field)), None)
    skipped = 1 if key is None else 0
    return Sheet(
        grid.columns[key or 0],
        headers[skipped:],
        grid.columns[skipped:].__getitem__,
        grid.lines,
        remarks,
        key_header="" if key is None else headers[key],
        blank_is_absent=True,
        decimal_commas=layout.dialect.separator == ";",
    )


def _unpadded(data: bytes, hints: Hints, remarks: list[Remark]) -> bytes:
    """In `a, "b, c"` the quotes protect nothing, though their author means them to."""
    if not re.search(rb'[,;\t] +"(?!")', data[:_PADDING_SAMPLE]):
        return data
    layout = find_layout(data, hints)
    header = data[: layout.body_start].rstrip().splitlines()[-1]
    if layout.dialect.separator.encode() + b" " not in header:
        return data
    message = (
        "A space stands before an opening quote, so the engine may not see the cell as quoted. Remove such spaces."
    )
    remarks.append(Remark("padding", message, line=layout.header_line))
    return layout.dialect.unpad(data)


def _parse(data: bytes, layout: Layout) -> tuple[_Grid, dict[int, str]]:
    """The rows that are as wide as the header, and the text of the others by record."""
    names = [str(index) for index in range(len(layout.headers))]
    ragged: dict[int, str] = {}

    def set_aside(row: Any) -> str:
        ragged[row.number - 1] = row.text
        return "skip"

    def parse(block_size: int) -> list[Array]:
        ragged.clear()
        table = csv.read_csv(
            pa.BufferReader(pa.py_buffer(data)[layout.body_start :]),
            # With threads, Arrow does not number the rows that it sets aside.
            csv.ReadOptions(column_names=names, use_threads=False, block_size=block_size),
            csv.ParseOptions(
                delimiter=layout.dialect.separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
        return [column.chunk(0) if column.num_chunks == 1 else column.combine_chunks() for column in table.columns]

    if layout.body_start == len(data):
        columns = [arrays.strings([]) for _ in names]
    else:
        try:
            columns = parse(_BLOCK_BYTES)
        except pa.ArrowInvalid:  # A record is longer than a block.
            _record_lines(data, layout)
            try:
                columns = parse(min(len(data) + 1, 2**31 - 1))
            except pa.ArrowInvalid:
                raise Unavailable("it cannot be parsed as CSV") from None
    total = len(columns[0]) + len(ragged)
    records = pa.arange(0, total)
    if ragged:
        records = records.filter(pc.invert(arrays.marked(arrays.integers(list(ragged)), total)))
    return _Grid(columns, records, _line_finder(data, layout, total)), ragged


def _first_body_line(data: bytes, layout: Layout) -> int:
    return len(data[: layout.body_start].splitlines()) + 1


def _record_lines(data: bytes, layout: Layout) -> list[int]:
    return [line for _, line, _ in layout.dialect.records(data, layout.body_start, _first_body_line(data, layout))]


def _line_finder(data: bytes, layout: Layout, records: int) -> Callable[[int], int]:
    """Also checks the quoting: Arrow lets a quote that is never closed swallow the rows after it."""
    lines = data.count(b"\n", layout.body_start) + (not data.endswith(b"\n"))
    if lines != records:
        return _record_lines(data, layout).__getitem__
    # No cell spans lines, so only the last line can be at fault.
    first = _first_body_line(data, layout)
    last_start = max(data.rfind(b"\n", 0, -1) + 1, layout.body_start)
    next(layout.dialect.records(data, last_start, first + records - 1), None)
    return lambda record: first + record


def _restore_ragged(grid: _Grid, ragged: dict[int, str], layout: Layout, remarks: list[Remark]) -> None:
    width, kept = len(layout.headers), {}
    for record, row_text in ragged.items():
        cells = layout.dialect.cells(row_text.encode())
        comment = re.match(COMMENT, cells[0])
        if comment or not any(cell.strip() for cell in cells[width:]):
            kept[record] = (cells + [""] * width)[:width]
        if not comment and any(cell.strip() for cell in cells):
            remarks.append(_ragged_remark(cells, width, record in kept, grid.line_of(record)))
    if kept:
        additions = (arrays.strings(cells) for cells in zip(*kept.values(), strict=True))
        grid.columns = [pa.concat_arrays(pair) for pair in zip(grid.columns, additions, strict=True)]
        grid.records = pa.concat_arrays([grid.records, arrays.integers(list(kept))])
        grid.take(pc.sort_indices(grid.records))


def _ragged_remark(cells: list[str], width: int, kept: bool, line: int) -> Remark:
    found = f"The row has {count_of(len(cells), 'cell')} under a header of {width}"
    if len(cells) < width:
        kind, message = "short-row", f"{found}, so the remaining fields keep their defaults. Add the missing commas."
    elif kept:
        kind, message = (
            "empty-surplus",
            f"{found}. The surplus is empty, but the engine may drop the row. Remove the final commas.",
        )
    else:
        kind, message = (
            "surplus",
            f'{found}, so the engine drops it. Put double quotes around each cell that holds a comma, as in "(A,B)".',
        )
    return Remark(kind, message, not kept, row=cells[0].strip(), line=line)


def _is_blank(column: Array) -> Array:
    return pc.equal(pc.ascii_trim_whitespace(column), text(""))


def _drop_blanks_and_comments(grid: _Grid, remarks: list[Remark]) -> None:
    first = arrays.content(grid.columns[0])
    if b"#" in first or b"//" in first:
        comments = arrays.where(pc.match_substring_regex(grid.columns[0], COMMENT))
        if len(comments):
            message = f"The engine knows no comments, and would take {count_of(len(comments), 'such line')} for rows. Delete them."
            remarks.append(Remark("comment", message, line=grid.lines(comments[:1])[0]))
            grid.drop(comments)
    blank = arrays.where(_is_blank(grid.columns[0]))
    for column in grid.columns[1:] if len(blank) else []:
        blank = blank.filter(_is_blank(column.take(blank)))
    grid.drop(blank)
