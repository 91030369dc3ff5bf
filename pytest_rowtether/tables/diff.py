"""How two tables differ in value. Order, quoting and spelling are no difference."""

from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa

from pytest_rowtether.tables import arrays
from pytest_rowtether.tables import compute as pc
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.cells.decoding import decode
from pytest_rowtether.tables.cells.equality import canonical
from pytest_rowtether.tables.table import Table
from pytest_rowtether.tables.text.agreement import mismatches
from pytest_rowtether.unreal.values import UNTYPED, FieldType, Value

_GUID_DIGITS = 32


class CellChange(NamedTuple):
    field: str
    before_row: int
    after_row: int
    before: Value
    after: Value


@dataclass
class Difference:
    added: Array
    """Positions in the later table."""
    removed: Array
    cells: list[CellChange]
    added_fields: list[str]
    removed_fields: list[str]


def difference(before: Table, after: Table) -> Difference:
    """If `before` is an asset and `after` is text, what text cannot express is allowed for."""
    if aligned := before.keys().equals(after.keys()):
        old_rows = new_rows = pa.arange(0, len(after))
    else:
        matches = pc.coalesce(arrays.look_up(after.names, before.names), arrays.look_up(after.keys(), before.keys()))
        old_rows, new_rows = pc.drop_null(matches), arrays.where(pc.is_valid(matches))
    old_names = {name: old for name, type in after.fields.items() if (old := _same_field(before, name, type))}
    cells = []
    for name, old_name in old_names.items():
        earlier, later = before.cells(old_name), after.cells(name)
        if not (aligned and earlier.raw.equals(later.raw)):
            cells += _changes(name, earlier, old_rows, later, new_rows)
    kept_fields = set(old_names.values())
    return Difference(
        arrays.where(pc.invert(arrays.marked(new_rows, len(after)))),
        arrays.where(pc.invert(arrays.marked(old_rows, len(before)))),
        sorted(cells, key=lambda change: change.after_row),
        [name for name in after.fields if name not in old_names],
        [name for name in before.fields if name not in kept_fields],
    )


def _same_field(table: Table, name: str, type: FieldType) -> str | None:
    """A Blueprint field keeps its Guid when it is renamed."""
    if (found := table.find_field(name)) or not type.stored_name:
        return found
    guid = type.stored_name[-_GUID_DIGITS:]
    return next((old for old, other in table.fields.items() if other.stored_name.endswith(guid)), None)


def _changes(name: str, old: Cells, old_rows: Array, new: Cells, new_rows: Array) -> list[CellChange]:
    differing = arrays.where(pc.not_equal(pc.take(old.raw, old_rows), pc.take(new.raw, new_rows)))
    if not len(differing):
        return []
    old_rows, new_rows = pc.take(old_rows, differing), pc.take(new_rows, differing)
    old, new = old.subset(old_rows), new.subset(new_rows)
    if UNTYPED in (old.type, new.type):  # Whichever side has types lends them.
        old.type = new.type = new.type if old.type == UNTYPED else old.type
    found = zip(old_rows.to_pylist(), new_rows.to_pylist(), decode(old), decode(new), strict=True)
    changes = [CellChange(name, old_row, new_row, was, now) for old_row, new_row, was, now in found if was != now]
    if old.exact and not new.exact:
        return [change for change in changes if any(mismatches(change.before, change.after, new.type))]
    return [change for change in changes if canonical(change.before, old.type) != canonical(change.after, new.type)]
