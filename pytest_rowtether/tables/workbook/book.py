"""A workbook's sheets as columns of cell text."""

import datetime
import io
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from pytest_rowtether import limits
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.memo import remembered
from pytest_rowtether.spelling import shorten
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.cells.decoding import EXACT_INTEGERS
from pytest_rowtether.tables.workbook import INDEX_SHEET, LISTS_SHEET
from pytest_rowtether.tables.workbook.formulas import uncalculated_cells
from pytest_rowtether.unreal.syntax import write_cell
from pytest_rowtether.unreal.values import Unknown

_OLD_OR_ENCRYPTED = b"\xd0\xcf\x11\xe0"
_NOT_CALCULATED = Unknown("its formula has no stored value, as no spreadsheet has calculated it")
_DAMAGE = (BadZipFile, CalamineError, ParseError, zlib.error, EOFError, LookupError, StopIteration, ValueError)


class Workbook:
    def __init__(self, data: bytes) -> None:
        """Raises Unavailable, as its methods do."""
        self.memo: dict[Any, Any] = {}
        self._data = data
        if data.startswith(_OLD_OR_ENCRYPTED):
            raise Unavailable("it has a password, or is in the old .xls format; save it as a plain .xlsx file")
        with self._opened() as book:
            sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self._has_index = any(sheet.name == INDEX_SHEET for sheet in sheets)
        self.sheets = [sheet.name for sheet in sheets if sheet.name not in (INDEX_SHEET, LISTS_SHEET)]
        self.hidden = {sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible}

    @cached_property
    def exported_tables(self) -> dict[str, str]:
        """The package that each sheet was exported from."""
        columns = [column.to_pylist() for column in self.columns(INDEX_SHEET)] if self._has_index else []
        return {sheet: package for sheet, package, *_ in zip(*columns, strict=True)} if len(columns) > 1 else {}

    @remembered
    def columns(self, sheet: str) -> list[Array]:
        """From cell A1. An error value, and a formula with no stored value, are unknown."""
        with self._opened() as book:
            found = book.get_sheet_by_name(sheet, load_merged_cells=True)
            corners = [found.end or (-1, -1)]
            uncalculated = list(uncalculated_cells(ZipFile(io.BytesIO(self._data)), sheet))
            height, width = (max(ends) + 1 for ends in zip(*corners, *(end for _, end in uncalculated), strict=True))
            limits.check_sheet_size(height, width)
            rows = found.to_python(skip_empty_area=False, preserve_errors=True)
        columns: list[list[Any]] = [[*cells, *[""] * (height - len(rows))] for cells in zip(*rows, strict=True)]
        columns += [[""] * height for _ in range(len(columns), width)]
        for (top, left), (bottom, right) in uncalculated:
            for column in columns[left : right + 1]:
                column[top : bottom + 1] = [_NOT_CALCULATED] * (bottom + 1 - top)
        for (top, left), (bottom, _) in found.merged_cell_ranges:  # Each row shows the value, and only one stores it.
            for row in range(top + 1, min(bottom + 1, height) if left < width else 0):
                columns[left][row] = columns[left][top]
        return list(map(_cell_texts, columns))

    @contextmanager
    def _opened(self) -> Iterator[CalamineWorkbook]:
        """Anew for each use, since tables are read on several threads and the library's object is for one."""
        try:
            limits.check_unpacked_size(sum(part.file_size for part in ZipFile(io.BytesIO(self._data)).infolist()))
            with CalamineWorkbook.from_filelike(io.BytesIO(self._data)) as book:
                yield book
        except _DAMAGE as error:
            raise Unavailable(f"it cannot be read as a workbook ({shorten(str(error))}); save it as .xlsx") from None


def _cell_texts(values: Sequence[Any]) -> Array:
    with suppress(pa.ArrowException):
        return arrays.strings(values)
    return arrays.strings([value if type(value) is str else _cell_text(value) for value in values])


def _cell_text(value: Any) -> str:
    if isinstance(value, float):  # A spreadsheet shows 15 digits, and so hides that 100 * 1.1 is not quite 110.
        return str(int(value)) if value.is_integer() and abs(value) <= EXACT_INTEGERS else f"{value:.15g}"
    if isinstance(value, CellError):
        value = Unknown(f"it holds the error {value.value}")
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    return write_cell(value) if isinstance(value, Unknown) else str(value)
