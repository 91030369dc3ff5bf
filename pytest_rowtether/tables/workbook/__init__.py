"""Reads and writes Excel workbooks. The libraries for that are imported only when a workbook is at hand."""

import re

from pytest_rowtether.unreal.paths import short_name

SUFFIXES = (".xlsx", ".xlsm")
INDEX_SHEET = "RowTether tables"
"""A hidden sheet of an exported workbook, with each sheet's name and the path of its table."""
LISTS_SHEET = "RowTether lists"
"""Another, with the entries of the drop-down lists."""

_WITH_SHEET = re.compile(r"(.+?\.xls[xm])#([^/\\]+)", re.IGNORECASE)


def split_sheet(path: str) -> tuple[str, str]:
    """The file and the sheet in `Design/Items.xlsx#Weapons`. Any other path has no sheet."""
    match = _WITH_SHEET.fullmatch(path)
    return (match[1], match[2]) if match else (path, "")


def with_table(file: str | None, table_path: str | None) -> str | None:
    """`Design.xlsx[DT_Items]`, since a workbook holds several tables. Any other file stays as it is."""
    return f"{file}[{short_name(table_path)}]" if file and table_path and file.lower().endswith(SUFFIXES) else file
