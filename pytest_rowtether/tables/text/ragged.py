"""Rows of a CSV file that have more or fewer cells than its header."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from pytest_rowtether.spelling import count_of, shorten
from pytest_rowtether.tables.cells.scalars import NUMBER
from pytest_rowtether.tables.table import Remark
from pytest_rowtether.tables.text.conflicts import HasConflictMarkers, is_marker
from pytest_rowtether.tables.text.grid import Grid
from pytest_rowtether.tables.text.layout import COMMENT, SheetLayout

SURPLUS = ("surplus", "empty-surplus")
"""The kinds of remark on a row that the engine drops for its cells."""

_SAMPLE = 200
_FORMS = re.compile(rf"(?is)(?P<number>{NUMBER})|(?P<truth>true|false)|(?P<compound>\(.*\))|(?P<path>(\S*')?/\S+)")


def restore_ragged(grid: Grid, ragged: dict[int, bytes], layout: SheetLayout, key: int) -> list[Remark]:
    """Put short rows back, padded. A row with surplus cells is dropped, as it is in the engine."""
    width, kept, remarks = len(layout.headers), {}, []
    form_of = cache(lambda column: _shared_form(grid.columns[column][:_SAMPLE].to_pylist()))
    for record, row_text in ragged.items():
        cells = layout.dialect.cells(row_text)
        if len(cells) == 1 and is_marker(cells[0]):
            raise HasConflictMarkers("CSV", grid.line_of(record))
        if re.match(COMMENT, cells[0]):
            cells = cells[:1]
        elif remark := _judge(cells, layout.headers, form_of):
            row = "".join(cells[key : key + 1]).strip() or None
            remarks.append(replace(remark, row=row, line=grid.line_of(record)))
            if remark.kind in SURPLUS:
                continue
        kept[record] = (cells + [""] * width)[:width]
    grid.insert(kept)
    return remarks


def _judge(cells: list[str], headers: list[str], form_of: Callable[[int], str | None]) -> Remark | None:
    found = f"The row has {count_of(len(cells), 'cell')} under a header of {len(headers)}"
    if not "".join(cells).strip():
        return None
    if "".join(cells[len(headers) :]).strip():
        remedy = 'Put double quotes around each cell that holds a comma, as in "(A,B)".'
        return Remark("surplus", f"{found}, so the engine drops it.", remedy, True)
    if len(cells) > len(headers):
        says = f"{found}, so the engine drops it, though the surplus is empty."
        return Remark("empty-surplus", says, "Remove the last commas.", True)
    if not any(headers[len(cells) :]):
        return None
    for column, cell in enumerate(cells[1:], 1):
        if (form := _form(cell)) and _is_misplaced(form, column, len(headers) - len(cells), form_of):
            return shifted_row(cell, headers[column])
    return Remark("short-row", f"{found}, so the remaining fields keep their defaults.", "Add the missing commas.")


def shifted_row(cell: str, field: str) -> Remark:
    moved = f'its values have moved to the left: "{shorten(cell, 60)}" lands in {shorten(field)}'
    return Remark("shifted-row", f"The row lacks a cell, so {moved}.", "Add the missing comma.", True)


def _is_misplaced(form: str, column: int, missing: int, form_of: Callable[[int], str | None]) -> bool:
    """Whether a cell is unlike all others in its column, and like those in one that it may have moved from."""
    own = form_of(column)
    if own in (None, form):
        return False
    origins = [form_of(column + step) for step in range(1, missing + 1)]
    return form in origins


def _form(cell: str) -> str | None:
    """What sort of value a cell looks like. A blank one, or `None`, could be any."""
    if cell.strip().lower() in ("", "none"):
        return None
    found = _FORMS.fullmatch(cell.strip())
    return str(found.lastgroup) if found else "word"


def _shared_form(cells: list[str]) -> str | None:
    forms = set(filter(None, map(_form, cells)))
    return forms.pop() if len(forms) == 1 else None
