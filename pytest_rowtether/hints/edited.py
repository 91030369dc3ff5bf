"""The values that a change wrote into a table, each beside the one that it replaced."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.change.change import Change
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.habits.columns import Column, columns_in
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import FALSE, TRUE, Array, text
from pytest_rowtether.tables.diff import same_field
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import field_key


@dataclass(eq=False)
class EditedColumn:
    column: Column
    touched_rows: Array
    """For each row, whether it is new or its cell's text differs."""
    earlier: Column | None
    """The baseline's values in those rows."""
    earlier_rows: "Array | None"
    """For each of them, its row in the candidate. They ascend."""

    @cached_property
    def is_fresh(self) -> Array:
        """For each value, whether its row did not have it before. What is unknown on either side is not fresh."""
        column, earlier = self.column, self.earlier
        touched = pc.and_(pc.take(self.touched_rows, column.rows), pc.is_valid(column.keys))
        if earlier is None:
            return touched
        had = _with_rows(earlier.keys, self.earlier_rows)
        unknown = pc.filter(self.earlier_rows, pc.is_null(earlier.keys))

        def is_new(at: Array) -> Array:
            rows = pc.take(column.rows, at)
            return pc.invert(pc.or_(pc.is_in(_with_rows(pc.take(column.keys, at), rows), had), pc.is_in(rows, unknown)))

        return arrays.patch(touched, touched, is_new)

    @cached_property
    def origins(self) -> Array:
        """For each fresh value, the position in `earlier` of the one that it replaced, if its list kept its length."""
        rows = self.column.rows
        if self.earlier is None:
            return pa.nulls(len(rows), pa.int64())
        (start, size), (old_start, old_size) = _runs(rows, rows), _runs(self.earlier_rows, rows)
        origins = pc.add(old_start, pc.subtract(pa.arange(0, len(rows)), start))
        return arrays.only_where(origins, pc.and_(self.is_fresh, pc.equal(size, old_size)))

    @cached_property
    def old_keys(self) -> Array:
        return pc.take(self.earlier.keys if self.earlier else arrays.strings([]), self.origins)

    @cached_property
    def old_numbers(self) -> Array:
        return pc.take(self.earlier.numbers if self.earlier else pa.array([], pa.float64()), self.origins)

    def old_shown(self, position: int) -> str:
        assert self.earlier is not None
        return self.earlier.shown(self.origins[position].as_py())

    def fresh_among(self, mask: Array) -> Array:
        """The positions of the fresh values for which a mask is true."""
        return arrays.where(pc.and_(mask, self.is_fresh))


def _with_rows(keys: Array, rows: Array) -> Array:
    return pc.binary_join_element_wise(pc.cast(rows, pa.string()), keys, text(":"))


def _runs(ascending: Array, wanted: Array) -> tuple[Array, Array]:
    """Where each wanted number starts among some, and how often it is there."""
    start, end = (pc.cast(pc.search_sorted(ascending, wanted, side=side), pa.int64()) for side in ("left", "right"))
    return start, pc.subtract(end, start)


@dataclass(eq=False)
class EditedTable:
    table: Table
    old: Table | None = None
    """None if the change adds the table."""
    renamed_rows: Mapping[str, str] | None = None
    """New names by old."""

    @cached_property
    def _has_same_rows(self) -> bool:
        return self.old is not None and bool(self.table.keys().equals(self.old.keys()))

    @cached_property
    def old_rows(self) -> Array:
        """For each row, its position in the baseline under whichever name, or null."""
        if self.old is None:
            return pa.nulls(len(self.table), pa.int64())
        if self._has_same_rows:
            return pa.arange(0, len(self.table))
        found = arrays.look_up(self.table.keys(), self.old.keys())
        if renamed := self.renamed_rows:
            origins = arrays.look_up(arrays.strings(renamed), self.old.names)
            renames = arrays.look_up(self.table.names, arrays.strings(renamed.values()))
            found = pc.coalesce(found, pc.take(origins, renames))
        return found

    @cached_property
    def has_new_name(self) -> Array:
        """For each row, whether it was added or renamed."""
        renamed = arrays.strings((self.renamed_rows or {}).values())
        return pc.or_(pc.is_null(self.old_rows), pc.is_in(self.table.names, renamed))

    @cached_property
    def columns(self) -> list[EditedColumn]:
        """Those in which the change wrote something."""
        return [column for column in self.touched_columns if column.is_fresh.true_count]

    @cached_property
    def touched_columns(self) -> list[EditedColumn]:
        """Those of the fields that differ, or of all if a row has a new name. No other field is taken apart."""
        return [column for field in self.table.fields for column in self._columns_in(field)]

    def _old_name_of(self, field: str) -> str | None:
        """A field that is gone, and held the very cells of a new one, was renamed."""
        table, old = self.table, self.old
        if old is None:
            return None
        gone = (name for name in old.fields if not table.find_field(name))
        renamed = (name for name in gone if not self._differences(field, name).true_count)
        return same_field(old, field, table.fields[field]) or next(renamed, None)

    def _differences(self, field: str, old_field: str) -> Array:
        """For each row, whether the text of its cell differs. Null for a new row."""
        assert self.old is not None
        cells, old_cells = self.table.cells(field).raw, self.old.cells(old_field).raw
        return pc.not_equal(cells, old_cells if self._has_same_rows else pc.take(old_cells, self.old_rows))

    def _columns_in(self, field: str) -> Iterator[EditedColumn]:
        table, old = self.table, self.old
        old_field = self._old_name_of(field)
        if not (old and old_field):
            everywhere = pa.repeat(TRUE, len(table))
            yield from (EditedColumn(column, everywhere, None, None) for column in columns_in(table, field))
            return
        differs = self._differences(field, old_field)
        touched, edited = pc.fill_null(differs, TRUE), arrays.where(pc.fill_null(differs, FALSE))
        if not (touched.true_count or self.has_new_name.true_count):
            return
        old_rows = pc.take(self.old_rows, edited)
        earlier = {field_key(each.path[len(old_field) :]): each for each in columns_in(old, old_field, old_rows)}
        for column in columns_in(table, field):
            before = earlier.get(field_key(column.path[len(field) :]))
            rows = pc.take(edited, arrays.look_up(before.rows, old_rows)) if before else None
            yield EditedColumn(column, touched, before, rows)


def edited_tables(change: Change) -> Iterator[EditedTable]:
    """The reviewed tables that a change adds or edits. A composite's rows are seen in the tables that hold them."""
    for table in reviewed_tables(change):
        with suppress(Unavailable):
            if change.before.file_of(change.before.resolve(table.package)) or change.edit_of(table.package):
                edit = change.edit_of(table.package)
            elif origin := next((old for old, new in change.moves().items() if new == table.package), None):
                edit = change.edit_from(change.before.resolve(origin), table.package)
            else:
                yield EditedTable(table)
                continue
            if edit:
                yield EditedTable(table, edit.old, edit.renamed_rows)


def reviewed_tables(change: Change) -> list[Table]:
    tables: dict[Table, None] = {}
    for package in change.scope.selected:
        with suppress(Unavailable):
            tables |= dict.fromkeys(change.after.table(package).leaves())
    return list(tables)
