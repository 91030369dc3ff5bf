"""How two tables differ in value. Order and quoting are no difference, nor is spelling where types are known."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, compress, repeat
from operator import attrgetter, ne
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.cells.decoding import Decoder
from pytest_rowtether.tables.cells.equality import canonical, differ
from pytest_rowtether.tables.table import Table
from pytest_rowtether.tables.text.agreement import mismatches
from pytest_rowtether.unreal.values import FieldType, Value

_GUID_DIGITS = 32
_QUOTING = r'[\s"]'


class CellChange(NamedTuple):
    field: str
    before_row: int
    after_row: int
    before: Value
    after: Value


class ChangedColumn(NamedTuple):
    """The changed cells of one field, as lists of equal length."""

    field: str
    before_rows: list[int]
    after_rows: list[int]
    before: list[Value]
    after: list[Value]
    all_plain: bool
    """Whether JSON can hold the values as they are."""
    edits: Array
    """One text for each cell, the same for cells that were edited alike."""


@dataclass
class Difference:
    added: Array
    """Positions in the later table."""
    removed: Array
    columns: list[ChangedColumn]
    added_fields: list[str]
    removed_fields: list[str]

    @cached_property
    def cells(self) -> list[CellChange]:
        """In the order of the later table's rows."""
        found = (
            map(CellChange, repeat(column.field), column.before_rows, column.after_rows, column.before, column.after)
            for column in self.columns
        )
        return sorted(chain.from_iterable(found), key=attrgetter("after_row"))


def difference(before: Table, after: Table, renamed: Mapping[str, str] | None = None) -> Difference:
    """If `before` is an asset and `after` is text, what text cannot express is allowed for.

    `renamed` gives new names of fields, by the old.
    """
    if aligned := before.keys().equals(after.keys()):
        old_rows = new_rows = pa.arange(0, len(after))
    else:
        matches = pc.coalesce(arrays.look_up(after.names, before.names), arrays.look_up(after.keys(), before.keys()))
        old_rows, new_rows = pc.drop_null(matches), arrays.where(pc.is_valid(matches))
    old_names = {name: old for name, type in after.fields.items() if (old := same_field(before, name, type))}
    old_names |= {new: old for old, new in (renamed or {}).items()}
    columns: list[ChangedColumn] = []
    for name, old_name in old_names.items():
        earlier, later = before.cells(old_name), after.cells(name)
        if not (aligned and earlier.raw.equals(later.raw)):
            columns += filter(None, [_changes(name, earlier, old_rows, later, new_rows)])
    kept_fields = set(old_names.values())
    return Difference(
        arrays.where(pc.invert(arrays.marked(new_rows, len(after)))),
        arrays.where(pc.invert(arrays.marked(old_rows, len(before)))),
        columns,
        [name for name in after.fields if name not in old_names],
        [name for name in before.fields if name not in kept_fields],
    )


def same_field(table: Table, name: str, type: FieldType) -> str | None:
    """The table's name for a field. A Blueprint field keeps its Guid when it is renamed."""
    if (found := table.find_field(name)) or not type.stored_name:
        return found
    guid = type.stored_name[-_GUID_DIGITS:]
    return next((old for old, other in table.fields.items() if other.stored_name.endswith(guid)), None)


def _changes(name: str, old: Cells, old_rows: Array, new: Cells, new_rows: Array) -> ChangedColumn | None:
    differing = arrays.where(pc.not_equal(pc.take(old.raw, old_rows), pc.take(new.raw, new_rows)))
    if not len(differing):
        return None
    old_rows, new_rows = pc.take(old_rows, differing), pc.take(new_rows, differing)
    old, new = old.subset(old_rows), new.subset(new_rows)
    if old.type.is_unknown or new.type.is_unknown:  # Whichever side has types lends them.
        old.type = new.type = new.type if old.type.is_unknown else old.type
    decoder = Decoder(verbatim=old.exact == new.exact)
    before, after = decoder.decode(old), decoder.decode(new)
    if old.type.is_unknown and not (old.exact or new.exact):
        changed = _edited_text(old, before, new, after)
    else:
        changed = list(map(_test_of_change(old, new), before, after))
    if not any(changed):
        return None
    kept = [list(compress(each, changed)) for each in (*map(arrays.small_numbers, (old_rows, new_rows)), before, after)]
    edits = pc.filter(pc.binary_join_element_wise(old.raw, new.raw, arrays.text("\0")), arrays.truths(changed))
    return ChangedColumn._make([name, *kept, decoder.all_plain, edits])


def _test_of_change(old: Cells, new: Cells) -> Callable[[Value, Value], bool]:
    if old.exact and not new.exact:
        return lambda was, now: was != now and any(mismatches(was, now, new.type))
    if old.type == new.type:
        return partial(differ, type=new.type)
    return lambda was, now: was != now and canonical(was, old.type) != canonical(now, new.type)


def _edited_text(old: Cells, before: list[Value], new: Cells, after: list[Value]) -> list[bool]:
    """With no types, any edit beyond quoting counts. If the values do not show it, they are replaced by their text."""
    changed = list(map(ne, before, after))
    alike = arrays.where(pc.invert(arrays.truths(changed)))
    bare = (pc.replace_substring_regex(pc.take(cells.raw, alike), _QUOTING, "") for cells in (old, new))
    suspects = pc.filter(alike, pc.not_equal(*bare))
    texts = (pc.take(cells.trimmed(), suspects).to_pylist() for cells in (old, new))
    for position, was, now in zip(suspects.to_pylist(), *texts, strict=True):
        if _words(was) != _words(now):
            changed[position], before[position], after[position] = True, was, now
    return changed


def _words(cell: str) -> list[str]:
    """Sorted, since the order of a struct's members means nothing."""
    return sorted(re.findall(r'[^\s"(),=]+', cell))
