"""Reads CSV into string columns."""

from collections.abc import Iterable

import pyarrow.compute as pc

from pytest_rowtether import limits
from pytest_rowtether.spelling import count_of
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.table import Remark
from pytest_rowtether.tables.text.conflicts import check_merged
from pytest_rowtether.tables.text.decimals import has_decimal_commas
from pytest_rowtether.tables.text.encoding import to_utf8
from pytest_rowtether.tables.text.grid import Grid, read_grid
from pytest_rowtether.tables.text.layout import COMMENT, SheetLayout, find_layout
from pytest_rowtether.tables.text.quoted_rows import is_quoted_whole, quoted_rows_remark, unquote_rows
from pytest_rowtether.tables.text.ragged import restore_ragged
from pytest_rowtether.tables.text.sheet import Hints, Importer, Sheet, is_blank
from pytest_rowtether.tables.text.totals import take_totals
from pytest_rowtether.unreal.paths import field_key

_HEADER_SAMPLE = 4096
_SHEET_WIDTH = 16_384
_PADDED_QUOTE = "A space stands before an opening quote, so the engine may not see the cell as quoted."
_EMPTY_COLUMN = "The first column is empty. The engine takes row names from it, and would drop every row."
_ONE_COLUMN = "The file has only one column, and the engine imports nothing from such a file."


def read_csv(data: bytes, hints: Hints) -> Sheet:
    data, remarks = to_utf8(data)
    check_merged(data, "CSV")
    layout = find_layout(data, hints)
    if len(unpadded := _unpadded(data, layout)) < len(data):
        data, layout = unpadded, find_layout(unpadded, hints)
        remarks.append(Remark("padding", _PADDED_QUOTE, "Remove it.", line=layout.header_line))
    grid, ragged = _read_body(data, layout)
    if mended := _without_quoted_rows(data, layout, ragged.values(), hints):
        data, layout, lines = mended
        grid, ragged = _read_body(data, layout)
        remarks.append(quoted_rows_remark(lines))
    remarks += layout.remarks

    remarks += restore_ragged(grid, ragged, layout, _key_column(layout.headers, hints))
    sheet = sheet_of_grid(grid, layout, hints)
    sheet.remarks[:0] = remarks
    sheet.decimal_commas = layout.dialect.separator == ";" and has_decimal_commas(data)
    return sheet


def sheet_of_grid(grid: Grid, layout: SheetLayout, hints: Hints) -> Sheet:
    """Sets the keys apart, and drops what is no data: comments, blank rows, an empty margin and totals."""
    remarks = _drop_comments(grid)
    grid.drop(_blank_among(arrays.where(is_blank(grid.columns[0])), grid.columns[1:]))
    margin = _empty_margin(grid, layout.headers)
    if margin and not layout.remarks:
        remarks.append(Remark("layout", _EMPTY_COLUMN, "Delete it.", True, line=layout.header_line))
    if len(layout.headers) == 1 and len(grid.records):
        remarks.append(Remark("layout", _ONE_COLUMN, "Add a column for a field.", True, line=layout.header_line))
    key = margin + _key_column(layout.headers[margin:], hints)
    remarks += take_totals(grid, key)

    fields = [index for index in range(margin, len(layout.headers)) if index != key]
    return Sheet(
        grid.columns[key],
        [layout.headers[index] for index in fields],
        [grid.columns[index] for index in fields].__getitem__,
        grid.lines,
        remarks,
        importer=Importer.CSV,
        first_header=layout.headers[key] if _key_field_column(layout.headers, hints) is None else None,
        spellings=[layout.spellings[index] for index in fields],
        header_line=layout.header_line,
    )


def _read_body(data: bytes, layout: SheetLayout) -> tuple[Grid, dict[int, bytes]]:
    width = len(layout.headers)
    # A spreadsheet may save its whole width, most of it blank.
    limits.check_column_count((width - layout.headers.count("") if width <= _SHEET_WIDTH else width) - 1)
    return read_grid(data, layout)


def _without_quoted_rows(
    data: bytes, layout: SheetLayout, ragged: Iterable[bytes], hints: Hints
) -> tuple[bytes, SheetLayout, list[int]] | None:
    """The file with the quotes around whole rows removed, its layout, and their lines. None if it has no such rows."""
    width = len(layout.headers) if len(layout.headers) > 1 else None
    if not (any(is_quoted_whole(record, width) for record in ragged) if width else b"," in data):
        return None
    data, lines = unquote_rows(data, width)
    layout = find_layout(data, hints)
    return (data, layout, lines) if lines and (width or layout.header_line in lines) else None


def _unpadded(data: bytes, layout: SheetLayout) -> bytes:
    """Remove the spaces before opening quotes, as in `a, "b, c"`, if the header is padded in the same way."""
    header = data[max(layout.body_start - _HEADER_SAMPLE, 0) : layout.body_start].rstrip().splitlines()[-1:]
    padded = any(f"{layout.dialect.separator} ".encode() in line for line in header)
    return layout.dialect.unpad(data) if padded else data


def _key_field_column(headers: list[str], hints: Hints) -> int | None:
    """The column that the asset's Import Key Field names, if any."""
    keys = [field_key(header) for header in headers] if hints.key_field.strip() else []
    return keys.index(field_key(hints.key_field)) if field_key(hints.key_field) in keys else None


def _key_column(headers: list[str], hints: Hints) -> int:
    return _key_field_column(headers, hints) or 0


def _drop_comments(grid: Grid) -> list[Remark]:
    """Drop the lines that hold only a comment. A row that is commented out but has values stays, as in the game."""
    if not arrays.bytes_among(grid.columns[0], b"#/"):
        return []
    marked = arrays.where(pc.match_substring_regex(grid.columns[0], COMMENT))
    if not len(marked):
        return []
    says = f"The engine knows no comments, and would take {count_of(len(marked), 'such line')} for data."
    remark = Remark("comment", says, "Delete any.", line=grid.lines(marked[:1].to_pylist())[0])
    grid.drop(_blank_among(marked, grid.columns[1:]))
    return [remark]


def _blank_among(rows: Array, columns: list[Array]) -> Array:
    for column in columns:
        if not len(rows):
            break
        rows = pc.filter(rows, is_blank(pc.take(column, rows)))
    return rows


def _empty_margin(grid: Grid, headers: list[str]) -> int:
    """How many columns on the left hold nothing at all."""
    if not len(grid.records):
        return 0
    return next(index for index, header in enumerate(headers) if header or is_blank(grid.columns[index]).false_count)
