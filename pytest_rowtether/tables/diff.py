"""How two tables differ in value. Order, quoting and spelling are no difference."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.cells.decoding import decode
from pytest_rowtether.tables.cells.equality import UNORDERED, canonical
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import field_key
from pytest_rowtether.unreal.values import UNTYPED, FieldType, Kind, Pairs, Unknown, Value

_EXPORT_ROUNDING = 0.51e-6  # The engine exports six decimals.
_FLOAT_ROUNDING = 1.3e-7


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
    if before.keys().equals(after.keys()):
        old_rows = new_rows = pa.arange(0, len(after))
    else:
        matches = pc.coalesce(arrays.look_up(after.names, before.names), arrays.look_up(after.keys(), before.keys()))
        old_rows, new_rows = matches.drop_null(), arrays.where(matches.is_valid())
    pairs = {name: old for name in after.fields if (old := _same_field(before, name, after.fields[name]))}
    cells = [change for name, old in pairs.items() for change in _changes(before, old, old_rows, after, name, new_rows)]
    return Difference(
        arrays.where(pc.invert(arrays.marked(new_rows, len(after)))),
        arrays.where(pc.invert(arrays.marked(old_rows, len(before)))),
        sorted(cells, key=lambda change: change.after_row),
        [name for name in after.fields if name not in pairs],
        [name for name in before.fields if name not in pairs.values()],
    )


def _same_field(table: Table, name: str, type: FieldType) -> str | None:
    """A Blueprint field keeps its Guid when it is renamed."""
    if (found := table.find_field(name)) or not type.stored_name:
        return found
    return next((old for old, other in table.fields.items() if other.stored_name[-32:] == type.stored_name[-32:]), None)


def _changes(
    before: Table, old_name: str, old_rows: Array, after: Table, name: str, new_rows: Array
) -> list[CellChange]:
    old, new = before.cells(old_name), after.cells(name)
    differing = arrays.where(pc.not_equal(old.raw.take(old_rows), new.raw.take(new_rows)))
    if not len(differing):
        return []
    old_rows, new_rows = old_rows.take(differing), new_rows.take(differing)
    old, new = old.subset(old_rows), new.subset(new_rows)
    if UNTYPED in (old.type, new.type):  # Whichever side has types lends them.
        old.type = new.type = new.type if old.type == UNTYPED else old.type
    found = zip(old_rows.to_pylist(), new_rows.to_pylist(), decode(old), decode(new), strict=True)
    changes = [CellChange(name, *change) for change in found]
    if before.exact and not after.exact:
        return [change for change in changes if not _imports_as(change.after, change.before, new.type)]
    return [change for change in changes if canonical(change.before, old.type) != canonical(change.after, new.type)]


def _imports_as(written: Value, stored: Value, type: FieldType, nested: bool = False) -> bool:
    if isinstance(written, Unknown) and not written.trace:  # A default that no file shows.
        return nested or not stored
    if isinstance(written, float) and isinstance(stored, int | float):
        relative = _FLOAT_ROUNDING if type.kind is not Kind.DOUBLE else 1e-14
        return math.isclose(written, stored, rel_tol=relative, abs_tol=_EXPORT_ROUNDING)
    if isinstance(written, dict) and isinstance(stored, dict):
        members = {field_key(name): value for name, value in stored.items()}
        return all(
            _imports_as(value, members.get(field_key(name), ""), type.members.get(name, UNTYPED), True)
            for name, value in written.items()
        )
    if isinstance(written, list) and isinstance(stored, list) and type.name not in UNORDERED:
        pairs = zip(written, stored, strict=False)
        return len(written) == len(stored) and all(_imports_as(*pair, type.element or UNTYPED, True) for pair in pairs)
    if isinstance(written, Pairs) and isinstance(stored, Pairs):
        new, old = (
            {canonical(key, type.key or UNTYPED): value for key, value in side.entries} for side in (written, stored)
        )
        return new.keys() == old.keys() and all(
            _imports_as(new[key], old[key], type.element or UNTYPED, True) for key in new
        )
    if isinstance(written, str) and isinstance(stored, str):  # Git may have changed the line ends.
        written, stored = written.replace("\r\n", "\n"), stored.replace("\r\n", "\n")
    return canonical(written, type) == canonical(stored, type)
