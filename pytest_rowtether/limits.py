"""Input past these limits is refused. docs/formats.md lists them."""

from pytest_rowtether.errors import Unavailable

MIB = 1 << 20

FILE_BYTES = 1024 * MIB
CELL_BYTES = 16 * MIB
PROFILE_BYTES = MIB
NESTING = 64
COLUMNS = 4096
UNPACKED_WORKBOOK_BYTES = 512 * MIB
SHEET_CELLS = 20_000_000


def check_file_size(size: int) -> None:
    if size > FILE_BYTES:
        raise Unavailable("it is larger than the limit of 1 GiB; split the table")


def check_column_count(count: int) -> None:
    if count > COLUMNS:
        raise Unavailable(f"it has more than the limit of {COLUMNS:,} columns; split the table")


def check_unpacked_size(size: int) -> None:
    if size > UNPACKED_WORKBOOK_BYTES:
        raise Unavailable("it unpacks to more than the limit of 512 MiB; split the workbook")


def check_sheet_size(rows: int, columns: int) -> None:
    if rows * columns > SHEET_CELLS:
        size = f"{rows:,} rows and {columns:,} columns"
        raise Unavailable(f"its sheet spans {size}, past the limit of {SHEET_CELLS:,} cells; delete any stray cells")
