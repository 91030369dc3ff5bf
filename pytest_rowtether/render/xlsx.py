"""A report as a workbook. For a comparison it holds every changed cell, whole."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from typing import Any

from pytest_rowtether.render import wording
from pytest_rowtether.render.changes import added_fields, removed_fields
from pytest_rowtether.render.csv import finding_table
from pytest_rowtether.results.comparison import Comparison, Report, TableChange
from pytest_rowtether.tables.cells.decoding import show
from pytest_rowtether.tables.workbook.writer import (
    LONGEST_CELL,
    MOST_ROWS,
    Cell,
    Worksheet,
    fits_a_cell,
    number_cell,
    write_workbook,
)
from pytest_rowtether.unreal.paths import package_of

_NO_CELLS = "The baseline is a saved report, which holds no cells, so no changed cell can be listed."
_UNREADABLE = "changed, but cannot be read, so its cells are not listed"
_PIECE = LONGEST_CELL // 2


def render(report: Report) -> bytes:
    comparison, sheets = wording.compared(report), []
    summary = [wording.verdict(report), wording.subject(report), *wording.objections(report)]
    if comparison:
        summary += [] if comparison.cells_compared else [_NO_CELLS]
        summary += [f"{table.table_path} {_UNREADABLE}." for table in comparison.tables if table.change == "unreadable"]
        sheets += _sheets("Changed cells", ["Table", "Row", "Field", "Before", "After"], _changed_cells(comparison))
        others = ([package_of(table.table_path), *row] for table in comparison.tables for row in _other_changes(table))
        sheets += _sheets("Other changes", ["Table", "Change", "Row", "Field", "Value"], others)
    headers, findings = finding_table(report)
    sheets += _sheets("Findings", headers, findings)
    return write_workbook([*sheets, *_sheets("Verdict", ["Verdict"], ([line] for line in summary))])


def _changed_cells(comparison: Comparison) -> Iterator[list[Any]]:
    for table in comparison.tables:
        for cell in table.changed_cells:
            yield [package_of(table.table_path), cell.row, cell.field, cell.before, cell.after]


def _other_changes(table: TableChange) -> Iterator[list[Any]]:
    if table.change in ("added", "removed", "moved"):
        yield [f"table {table.change}", "", "", table.moved_from]
    elif table.change == "unreadable":
        yield [f"table {_UNREADABLE}", "", "", ""]
    yield from (["field renamed", "", new, old] for old, new in table.renamed_fields.items())
    yield from (["field added", "", field, ""] for field in added_fields(table))
    yield from (["field removed", "", field, ""] for field in removed_fields(table))
    yield from (["texts given new keys", "", field, ""] for field in table.rekeyed_fields)
    yield from (["row removed", row, "", ""] for row in table.removed_rows)
    yield from (["row added", row, "", ""] for row in table.added_rows)
    added = set(table.added_rows)
    for row, field, value in table.list_new_values():
        yield [f"value of an added {'row' if row in added else 'field'}", row, field, value]


def _sheets(name: str, headers: Sequence[str], rows: Iterable[Sequence[Any]]) -> list[Worksheet]:
    """Rows past a sheet's limit go on in another."""
    lines = (line for row in rows for line in _lines(list(map(_cell, row))))
    pages = list(iter(lambda: list(islice(lines, MOST_ROWS)), [])) or [[]]
    return [Worksheet(f"{name} {at + 1}" if at else name, headers, page) for at, page in enumerate(pages)]


def _cell(value: Any) -> Cell:
    if isinstance(value, int | float):
        return value if isinstance(value, bool) else number_cell(value)
    return show(value)


def _lines(row: list[Cell]) -> Iterable[Sequence[Cell]]:
    """A text that is too long for a cell goes on in the cells below it."""
    return zip_longest(*map(_pieces, row), fillvalue="")


def _pieces(cell: Cell) -> list[Cell]:
    if not isinstance(cell, str) or fits_a_cell(cell):
        return [cell]
    return [cell[start : start + _PIECE] for start in range(0, len(cell), _PIECE)]
