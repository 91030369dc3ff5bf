"""Finds the column of row names when someone has moved it from the front of a CSV file."""

from dataclasses import replace

import pyarrow.compute as pc

from pytest_rowtether.spelling import shorten
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.table import Remark, Table
from pytest_rowtether.tables.text.layout import KEY_HEADERS
from pytest_rowtether.tables.text.sheet import Sheet, is_blank
from pytest_rowtether.unreal.paths import field_key

_EXPORTED = "---"


def with_meant_keys(sheet: Sheet, stored: Table | None) -> Sheet:
    """The sheet as its author meant it, with one remark in place of a finding on every row."""
    moved = _moved_column(sheet, stored)
    if moved is None or sheet.first_header is None:
        return sheet
    first = sheet.first_header
    return replace(
        sheet,
        keys=sheet.column(moved),
        headers=[*sheet.headers[:moved], first, *sheet.headers[moved + 1 :]],
        spellings=[*sheet.spellings[:moved], first, *sheet.spellings[moved + 1 :]],
        column=lambda index: sheet.keys if index == moved else sheet.column(index),
        remarks=[*sheet.remarks, moved_key(sheet.headers[moved], sheet.header_line, first)],
    )


def moved_key(meant: str, line: int | None, first: str = "") -> Remark:
    taken = f'the first column, "{shorten(first)}"' if first else "the first column"
    home = f'the column "{shorten(meant)}"' if meant else "a column with no header"
    says = f"The key column was moved: the row names are in {home}, but the engine takes them from {taken}."
    return Remark("layout", says, "To fix that, make it the first column.", True, line=line)


def _moved_column(sheet: Sheet, stored: Table | None) -> int | None:
    first = sheet.first_header
    if first in (None, _EXPORTED) or not len(sheet.keys):
        return None
    if _EXPORTED in sheet.headers:
        return sheet.headers.index(_EXPORTED)
    if not first or field_key(first) in KEY_HEADERS:
        return None
    columns = range(len(sheet.headers))
    if stored and len(stored):
        if are_rows_of(sheet.keys, stored):
            return None
        return next((index for index in columns if are_rows_of(sheet.column(index), stored)), None)
    likely = [index for index in columns if field_key(sheet.headers[index]) in KEY_HEADERS]
    # One repeated name is a slip. It takes more to say that this column was never meant to hold names.
    if likely and (len(sheet.keys) - len(pc.unique(sheet.keys))) * 2 >= len(sheet.keys):
        return next((index for index in likely if _can_be_keys(sheet.column(index))), None)
    return None


def are_rows_of(cells: Array, table: Table) -> bool:
    """Whether the cells name distinct rows of the table, for more than half of the shorter of the two."""
    found = pc.unique(pc.drop_null(arrays.look_up(arrays.fold(pc.replace_substring(cells, " ", "")), table.keys())))
    return len(found) * 2 > min(len(cells), len(table))


def _can_be_keys(cells: Array) -> bool:
    return not is_blank(cells).true_count and len(pc.unique(cells)) == len(cells)
