"""Writes sheets of plain cells. A string stays a string: it is never a formula, a number, a date or a link."""

import datetime
import io
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range_abs

from pytest_rowtether.tables.workbook import LISTS_SHEET

MOST_ROWS = 1_048_575
"""Below the header."""
LONGEST_CELL = 32_767
"""In UTF-16 units."""
_SHOWN_DIGITS = 15
_NARROWEST, _WIDEST, _ROWS_MEASURED = 8, 50, 200

Cell = str | bool | int | float


@dataclass
class Worksheet:
    name: str
    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    text_columns: Set[int] = frozenset()
    """Those in which what is typed later stays text too."""
    choices: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    """The entries of a column's drop-down list."""
    is_hidden: bool = False


def fits_a_cell(text: str) -> bool:
    return len(text) * 2 <= LONGEST_CELL or len(text.encode("utf-16-le")) // 2 <= LONGEST_CELL


def number_cell(number: int | float) -> Cell:
    """As text, if a spreadsheet would round it."""
    return number if float(f"{number:.{_SHOWN_DIGITS}g}") == number and abs(number) < 1e15 else repr(number)


def write_workbook(sheets: Sequence[Worksheet]) -> bytes:
    """The same sheets give the same bytes."""
    file = io.BytesIO()
    lists = list(dict.fromkeys(entries for sheet in sheets for entries in sheet.choices.values()))
    with Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})
        for sheet in sheets:
            _add_choices(_add_sheet(book, sheet), sheet, lists)
        if lists:
            length = max(map(len, lists))
            rows = list(zip(*([*entries, *[""] * (length - len(entries))] for entries in lists), strict=True))
            _add_sheet(book, Worksheet(LISTS_SHEET, ["Entries"] * len(lists), rows, is_hidden=True))
    return file.getvalue()


def _add_sheet(book: Workbook, sheet: Worksheet) -> Any:
    page = book.add_worksheet(sheet.name)
    text, heading = book.add_format({"num_format": "@"}), book.add_format({"num_format": "@", "bold": True})
    for column, top in enumerate(zip(sheet.headers, *sheet.rows[:_ROWS_MEASURED], strict=True)):
        width = min(max(_NARROWEST, *(len(str(cell)) + 2 for cell in top)), _WIDEST)
        page.set_column(column, column, width, text if column in sheet.text_columns else None)
    page.freeze_panes(1, 1)
    for row, cells in enumerate([sheet.headers, *sheet.rows]):
        style = None if row else heading
        for column, cell in enumerate(cells):
            if type(cell) is not str:
                (page.write_boolean if type(cell) is bool else page.write_number)(row, column, cell)
            elif cell.startswith("<r>"):  # The library would take it for markup of its own.
                page.write_rich_string(row, column, cell[0], cell[1], cell[2:])
            elif cell:
                page.write_string(row, column, cell, style)
    if sheet.is_hidden:
        page.hide()
    return page


def _add_choices(page: Any, sheet: Worksheet, lists: list[tuple[str, ...]]) -> None:
    """A list only suggests, since the row that a cell names may be added in the same sitting."""
    for column, entries in sheet.choices.items():
        source = xl_range_abs(1, lists.index(entries), len(entries), lists.index(entries))
        options = {"validate": "list", "source": f"='{LISTS_SHEET}'!{source}", "error_type": "warning"}
        page.data_validation(1, column, MOST_ROWS, column, options)
