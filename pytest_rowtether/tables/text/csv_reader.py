"""Reads CSV into string columns."""

import re

from pytest_rowtether import limits
from pytest_rowtether.spelling import count_of
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables import compute as pc
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.table import Remark
from pytest_rowtether.tables.text.decimals import has_decimal_commas
from pytest_rowtether.tables.text.encoding import to_utf8
from pytest_rowtether.tables.text.grid import Grid, read_grid
from pytest_rowtether.tables.text.layout import COMMENT, Layout, find_layout
from pytest_rowtether.tables.text.sheet import Hints, Sheet, is_blank
from pytest_rowtether.unreal.paths import field_key

_HEADER_SAMPLE = 4096
_SHEET_WIDTH = 16_384
_PADDED_QUOTE = "A space stands before an opening quote, so the engine may not see the cell as quoted. Remove it."
_EMPTY_COLUMN = "The first column is empty. The engine takes row names from it, and would drop every row. Delete it."


def read_csv(data: bytes, hints: Hints) -> Sheet:
    data, remarks = to_utf8(data)
    layout = find_layout(data, hints)
    if len(unpadded := _unpadded(data, layout)) < len(data):
        data, layout = unpadded, find_layout(unpadded, hints)
        remarks.append(Remark("padding", _PADDED_QUOTE, line=layout.header_line))
    # A spreadsheet may save its whole width, most of it blank.
    named = (
        len(layout.headers) - layout.headers.count("") if len(layout.headers) <= _SHEET_WIDTH else len(layout.headers)
    )
    limits.check_column_count(named - 1)
    remarks += layout.remarks

    grid, ragged = read_grid(data, layout)
    remarks += _restore_ragged(grid, ragged, layout, _key_column(layout.headers, hints) or 0)
    remarks += _drop_comments(grid)
    grid.drop(_blank_among(arrays.where(is_blank(grid.columns[0])), grid.columns[1:]))
    margin = _empty_margin(grid, layout.headers)
    if margin and not layout.remarks:
        remarks.append(Remark("layout", _EMPTY_COLUMN, True, line=layout.header_line))

    headers, columns = layout.headers[margin:], grid.columns[margin:]
    key = _key_column(headers, hints)
    first_field = 1 if key is None else 0
    return Sheet(
        columns[key or 0],
        headers[first_field:],
        columns[first_field:].__getitem__,
        grid.lines,
        remarks,
        key_header="" if key is None else headers[key],
        blank_is_absent=True,
        decimal_commas=layout.dialect.separator == ";" and has_decimal_commas(data),
        header_line=layout.header_line,
    )


def _unpadded(data: bytes, layout: Layout) -> bytes:
    """In `a, "b, c"` the quotes protect nothing, though an author who pads the header too means them to."""
    header = data[max(layout.body_start - _HEADER_SAMPLE, 0) : layout.body_start].rstrip().splitlines()[-1:]
    padded = any(f"{layout.dialect.separator} ".encode() in line for line in header)
    return layout.dialect.unpad(data) if padded else data


def _key_column(headers: list[str], hints: Hints) -> int | None:
    """The column that the asset's Import Key Field names, if any."""
    keys = [field_key(header) for header in headers] if hints.key_field.strip() else []
    return keys.index(field_key(hints.key_field)) if field_key(hints.key_field) in keys else None


def _restore_ragged(grid: Grid, ragged: dict[int, bytes], layout: Layout, key: int) -> list[Remark]:
    """Pad short rows and trim empty surplus. A row with more cells than that is lost, as it is in the engine."""
    width, kept, remarks = len(layout.headers), {}, []
    for record, row_text in ragged.items():
        cells = layout.dialect.cells(row_text)
        if re.match(COMMENT, cells[0]):
            cells = cells[:1]
        elif remark := _ragged_remark(cells, layout.headers, key, grid.line_of(record)):
            remarks.append(remark)
            if remark.loses_data:
                continue
        kept[record] = (cells + [""] * width)[:width]
    grid.insert(kept)
    return remarks


def _ragged_remark(cells: list[str], headers: list[str], key: int, line: int) -> Remark | None:
    found = f"The row has {count_of(len(cells), 'cell')} under a header of {len(headers)}"
    row = "".join(cells[key : key + 1]).strip() or None
    if not "".join(cells).strip():
        return None
    if "".join(cells[len(headers) :]).strip():
        remedy = 'Put double quotes around each cell that holds a comma, as in "(A,B)".'
        return Remark("surplus", f"{found}, so the engine drops it. {remedy}", True, row, line=line)
    if len(cells) > len(headers):
        message = f"{found}. The surplus is empty, but the engine may drop the row. Remove the final commas."
        return Remark("empty-surplus", message, row=row, line=line)
    if any(headers[len(cells) :]):
        message = f"{found}, so the remaining fields keep their defaults. Add the missing commas."
        return Remark("short-row", message, row=row, line=line)
    return None


def _drop_comments(grid: Grid) -> list[Remark]:
    """A row that is commented out, values and all, stays: it is in the game."""
    if not arrays.bytes_among(grid.columns[0], b"#/"):
        return []
    marked = arrays.where(pc.match_substring_regex(grid.columns[0], COMMENT))
    if not len(marked):
        return []
    message = f"The engine knows no comments, and would take {count_of(len(marked), 'such line')} for data. Delete any."
    remark = Remark("comment", message, line=grid.lines(marked[:1].to_pylist())[0])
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
