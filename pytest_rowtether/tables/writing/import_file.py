"""Writes a table as a file for the editor to import: JSON or, where that would lose a field, CSV."""

import csv
import io
import re
from json.encoder import encode_basestring
from typing import NamedTuple

from pytest_rowtether.spelling import shorten
from pytest_rowtether.tables.asset_table import Asset
from pytest_rowtether.tables.cells.scalars import NUMBER
from pytest_rowtether.tables.table import Table
from pytest_rowtether.tables.writing.cell_text import cell_text
from pytest_rowtether.tables.writing.columns import Column, Unwritable, columns_to_write
from pytest_rowtether.tables.writing.json_text import json_text

_FORMULA = re.compile(rf"(?!{NUMBER}\Z)\s*[=+\-@＝＋－＠]\s*\S")


class ImportFile(NamedTuple):
    suffix: str
    data: bytes
    why_csv: str = ""
    """A clause that says why it is not JSON."""


def import_file(table: Table, *assets: Asset | None) -> ImportFile:
    """The file is for the first of the `assets`. Raises Unwritable if importing would not give the same table."""
    stored = [asset.stored for asset in assets if asset]
    key_field = stored[0].key_field if stored else ""
    columns, names, key = columns_to_write(table), table.names.to_pylist(), key_field or "Name"
    namesake = next((column for column in columns if column.field.lower() == key.lower()), None)
    if namesake and namesake.spelled(cell_text, "") != names:
        why = f"its field {namesake.field} differs from the row's name, and JSON has one member for both"
        return ImportFile(".csv", _csv(names, columns, key_field or "---", why), why)
    references = {path: spelled for each in reversed(stored) for path, spelled in each.references().items()}
    return ImportFile(".json", _json(names, [column for column in columns if column is not namesake], key, references))


def _json(names: list[str], columns: list[Column], key: str, references: dict[str, str]) -> bytes:
    def members(column: Column) -> list[str]:
        label = f",\n\t\t{encode_basestring(column.field)}: "
        return column.spelled(lambda value, type: label + json_text(value, type, references), "")

    opening = f"\n\t{{\n\t\t{encode_basestring(key)}: "
    openings, closings = [opening + encode_basestring(name) for name in names], ["\n\t}"] * len(names)
    rows = map("".join, zip(openings, *map(members, columns), closings, strict=True))
    return f"[{','.join(rows)}\n]\n".encode()


def _csv(names: list[str], columns: list[Column], key_header: str, why: str) -> bytes:
    headers = [column.field for column in columns]
    cells = [column.as_cells(cell_text, "") for column in columns]
    for place, texts in zip(["a header", "a row's name", *headers], [headers, names, *cells], strict=True):
        if formula := next(filter(_FORMULA.match, texts), None):
            raise Unwritable(f'{why}; in CSV a spreadsheet would run "{shorten(formula)}" ({place}) as a formula')
    text = io.StringIO()
    csv.writer(text, lineterminator="\r\n").writerows([[key_header, *headers], *zip(names, *cells, strict=True)])
    return text.getvalue().encode("utf-8-sig")  # Without the mark, Excel reads it in a legacy code page.
