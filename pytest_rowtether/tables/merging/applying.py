"""Makes the merged table from the edits that the three-way merge found in assets."""

from collections.abc import Sequence
from functools import cache

from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.asset_table import fuller_type
from pytest_rowtether.tables.cells.compound import default_text
from pytest_rowtether.tables.merging.three_way import Spot, merged_order, part_at
from pytest_rowtether.tables.merging.values import Held, HeldTable
from pytest_rowtether.tables.table import Table
from pytest_rowtether.tables.text.editing.part import Part
from pytest_rowtether.tables.text.sheet import to_cells
from pytest_rowtether.unreal.paths import field_key


def with_edits(base: HeldTable, ours: HeldTable, theirs: HeldTable, edits: Sequence[Spot[Held]]) -> Table:
    """Our table with some of their edits, to be written as a file. Its texts have their keys."""
    assert theirs.table is not None
    fields = {**ours.fields, **theirs.fields}
    fields |= {name: fuller_type(type, fields[name]) for name, type in ours.fields.items()}
    rows = dict(ours.members)
    for key in (spot.path[0] for spot in edits if len(spot.path) == 1):
        if key in theirs.members:
            rows[key] = theirs.members[key]
        else:
            del rows[key]
    order = merged_order(base.members, ours.members, theirs.members, rows)

    @cache
    def texts(version: HeldTable, field: str) -> list[str]:
        if version.table is None or field not in version.fields:
            return [default_text(fields[field])] * len(version.members)
        found: list[str] = version.table.keyed_cells(field).raw.to_pylist()
        return found

    def load(field: str) -> Array:
        cells = {key: texts(rows[key].table, field)[rows[key].position] for key in order}
        for row, _, *members in (spot.path for spot in edits if spot.theirs and spot.path[1:2] == (field_key(field),)):
            cells[row] = _with_member(cells[row], texts(theirs, field)[theirs.members[row].position], members)
        return to_cells(list(cells.values()))

    names, model = to_cells([rows[key].name for key in order]), ours.table or theirs.table
    return Table(model.package, model.file, names, fields, load, exact=True, kind=model.kind, gap=model.gap)


def _with_member(cell: str, other: str, path: list[str]) -> str:
    """A cell with one member as another cell has it. With no path, that is the whole other cell."""
    if not path:
        return other
    whole = Part(cell)
    if owner := part_at(whole, path[:-1]):
        owner.put(path[-1], part_at(Part(other), path))
        return str(whole)
    return other
