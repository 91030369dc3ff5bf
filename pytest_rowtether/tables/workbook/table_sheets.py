"""Lays tables out as the sheets of a workbook for designers to edit."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import count

from pytest_rowtether.spelling import shorten
from pytest_rowtether.tables.table import Table
from pytest_rowtether.tables.workbook import INDEX_SHEET, LISTS_SHEET
from pytest_rowtether.tables.workbook.wordings import wording_of
from pytest_rowtether.tables.workbook.writer import (
    LONGEST_CELL,
    MOST_ROWS,
    Cell,
    Worksheet,
    fits_a_cell,
    number_cell,
    write_workbook,
)
from pytest_rowtether.tables.writing.cell_text import cell_text
from pytest_rowtether.tables.writing.columns import Unwritable, columns_to_write, is_untyped
from pytest_rowtether.tables.writing.json_text import PLAIN_NUMBER
from pytest_rowtether.unreal.values import NUMBERS, FieldType, Kind, Value

_LONGEST_NAME = 31
_NOT_IN_A_NAME = re.compile(r"[\[\]:*?/\\\x00-\x1f]|'")


def table_sheet(table: Table, key_field: str, references: Mapping[str, Sequence[str]]) -> Worksheet:
    """`references` are the cells that each field may hold. Raises Unwritable."""
    if len(table) > MOST_ROWS:
        raise Unwritable(f"it has more rows than the {MOST_ROWS:,} that a sheet holds")
    columns, names = columns_to_write(table), table.names.to_pylist()
    cells: list[list[Cell]] = [column.as_cells(partial(_cell, shows_wording=table.exact), "") for column in columns]
    text_columns, choices = {0}, {}
    for place, (column, own) in enumerate(zip(columns, cells, strict=True), 1):
        for name, cell in zip(names, own, strict=True):
            if isinstance(cell, str) and not fits_a_cell(cell):
                raise Unwritable(
                    f"{column.field} of its row {shorten(name)} is over a cell's {LONGEST_CELL:,} characters"
                )
        holds_numbers = is_untyped(column.type) and any(not isinstance(cell, str) for cell in own)
        if not (holds_numbers or column.type.kind in (*NUMBERS, Kind.BOOL)):
            text_columns.add(place)
        entries = references.get(column.field) or (
            _enum_entries(column.type, own) if column.type.kind is Kind.ENUM else ()
        )
        if entries:
            choices[place] = tuple(dict.fromkeys(entries))[:MOST_ROWS]
    headers = [key_field or "---", *(column.field for column in columns)]
    return Worksheet(table.name, headers, list(zip(names, *cells, strict=True)), text_columns, choices)


def _cell(value: Value, type: FieldType, shows_wording: bool) -> Cell:
    if isinstance(value, int | float):
        return value if isinstance(value, bool) else number_cell(value)
    if isinstance(value, str) and is_untyped(type) and PLAIN_NUMBER.fullmatch(value) and "0.0000" not in value:
        return float(value)
    text = cell_text(value, type, for_people=True)
    return wording_of(text) if shows_wording and type.kind is Kind.TEXT else text


def _enum_entries(type: FieldType, held: Sequence[Cell]) -> list[str]:
    """Those that the table holds, if no file lists them."""
    return list(type.choices.values()) or sorted({str(cell) for cell in held if cell})


def tables_workbook(sheets: Mapping[str, Worksheet]) -> bytes:
    """`sheets` are by package. A name that is taken or too long is changed, so a hidden sheet says which is whose."""
    taken = {INDEX_SHEET.lower(), LISTS_SHEET.lower(), "history"}  # Excel keeps that one for itself.
    named = []
    for sheet in sheets.values():
        stem = _NOT_IN_A_NAME.sub("_", sheet.name)
        endings = (f" ({number})" if number > 1 else "" for number in count(1))
        names = (stem[: _LONGEST_NAME - len(ending)] + ending for ending in endings)
        named.append(replace(sheet, name=next(name for name in names if name.lower() not in taken)))
        taken.add(named[-1].name.lower())
    origins = [(sheet.name, package) for sheet, package in zip(named, sheets, strict=True)]
    return write_workbook([*named, Worksheet(INDEX_SHEET, ["Sheet", "Table"], origins, is_hidden=True)])
