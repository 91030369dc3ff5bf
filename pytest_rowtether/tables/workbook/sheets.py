"""Finds a table's sheet in a workbook, and its header and rows in that sheet."""

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether import limits
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.spelling import listing
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.text.csv_reader import sheet_of_grid
from pytest_rowtether.tables.text.grid import Grid
from pytest_rowtether.tables.text.layout import KEY_HEADERS, TOP_RECORDS, SheetLayout, header_among
from pytest_rowtether.tables.text.records import dialect
from pytest_rowtether.tables.text.sheet import Hints, Importer, Sheet, is_blank
from pytest_rowtether.tables.workbook.book import Workbook
from pytest_rowtether.unreal.paths import field_key, short_name
from pytest_rowtether.unreal.syntax import UNKNOWN, read_unknown


def read_sheet(book: Workbook, wanted: str, hints: Hints) -> Sheet:
    """`wanted` is a sheet's name, or the package of the table whose sheet is to be found."""
    name = _sheet_of_table(book, wanted, hints) if wanted.startswith("/") else sheet_named(book, wanted)
    header_row, headers = _header(book, name, hints)
    if not headers:
        raise Unavailable(f'its sheet "{name}" is empty')
    limits.check_column_count(len(headers) - headers.count("") - 1)
    body = [column[header_row + 1 :] for column in book.columns(name)]
    grid = Grid(body, pa.arange(0, len(body[0])), lambda record: header_row + record + 2)
    sheet = sheet_of_grid(grid, SheetLayout(dialect(","), headers, headers, header_row + 1, 0, []), hints)
    sheet.importer = Importer.OTHER
    for heading in headers:
        if heading.startswith(UNKNOWN):
            raise Unavailable(f'a header of its sheet "{name}" is not known: {read_unknown(heading).cause}')
    for row in arrays.positions_of(pc.starts_with(sheet.keys, UNKNOWN))[:1]:
        cause = read_unknown(sheet.keys[row].as_py()).cause
        raise Unavailable(f'the name in row {grid.lines([row])[0]} of its sheet "{name}" is not known: {cause}')
    return sheet


def holds_table(book: Workbook, name: str) -> bool:
    """Whether a sheet has a header such as `Name, Price`, as a sheet of notes or lists has not."""
    headers = list(filter(None, _header(book, name, Hints())[1]))
    return len(headers) > 1 and field_key(headers[0]) in KEY_HEADERS


def _header(book: Workbook, name: str, hints: Hints) -> tuple[int, list[str]]:
    """Its row, from zero, and its cells."""
    columns = book.columns(name)
    filled = [arrays.where(pc.invert(is_blank(column)))[:TOP_RECORDS].to_pylist() for column in columns]
    numbers = sorted({row for rows in filled for row in rows})[:TOP_RECORDS]
    rows = [[column[row].as_py().strip() for column in columns] for row in numbers]
    if not rows:
        return 0, []
    found = header_among(rows, hints)
    return numbers[found], rows[found]


def sheet_named(book: Workbook, name: str) -> str:
    for sheet in book.sheets:
        if sheet.lower() == name.lower():
            return sheet
    raise Unavailable(f'it has no sheet "{name}", only {listing(book.sheets)}')


def _sheet_of_table(book: Workbook, package: str, hints: Hints) -> str:
    """The one that was exported from the table, or has its name. Else the only visible one that could be it."""
    origins = {sheet: book.exported_tables.get(sheet, "").lower() for sheet in book.sheets}
    for sheet, origin in origins.items():
        if origin == package.lower() or (not origin and sheet.strip().lower() == short_name(package).lower()):
            return sheet
    headers = {sheet: _header(book, sheet, hints)[1] for sheet in book.sheets if sheet not in book.hidden}
    found = [sheet for sheet, cells in headers.items() if cells]
    if len(found) > 1:
        fields = set(map(field_key, hints.fields))
        fitting = [sheet for sheet in found if len(fields & set(map(field_key, headers[sheet]))) * 2 > len(fields)]
        found = fitting if fields else [sheet for sheet in found if holds_table(book, sheet)]
    if len(found) == 1:
        return found[0]
    raise Unavailable(
        f"none of its sheets ({listing(book.sheets)}) is named {short_name(package)}; "
        "name the sheet after the file, as in Book.xlsx#Sheet"
    )
