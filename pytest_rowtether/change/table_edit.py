"""What a change did to one table."""

from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.diff import Difference, difference
from pytest_rowtether.tables.renames import likely_field_renames, likely_renames
from pytest_rowtether.tables.table import Table


@dataclass(eq=False)
class TableEdit:
    package: str
    """As the candidate spells it."""
    old: Table
    new: Table | None
    """None if the change deletes the table."""

    @cached_property
    def removed_rows(self) -> list[str]:
        """In the baseline's order. A renamed row is among them."""
        rows: list[str] = pc.take(self.old.names, self._removed).to_pylist()
        return rows

    @cached_property
    def added_rows(self) -> list[str]:
        return pc.take(self.new.names, self._added).to_pylist() if self.new else []

    @cached_property
    def renamed_rows(self) -> dict[str, str]:
        """The likely new name of each removed row that has one."""
        return likely_renames(self.old, self._removed, self.new, self._added) if self.new else {}

    @cached_property
    def difference(self) -> Difference:
        """The changed cells and fields. It decodes every column that differs, which the rows above do not."""
        assert self.new is not None
        return difference(self.old, self.new)

    @cached_property
    def renamed_fields(self) -> dict[str, str]:
        """The likely new name of each removed field that has one."""
        assert self.new is not None
        removed, added = self.difference.removed_fields, self.difference.added_fields
        return likely_field_renames(self.old, removed, self.new, added) if removed and added else {}

    def touches(self, row: str | None, field: str | None) -> bool:
        """Whether a cell is new, gone or changed. `None` stands for any row, or any field."""
        assert self.new is not None
        if field and self.old.fields.get(field) != self.new.fields.get(field):
            return True
        rows = [self._touched_rows.get(each, set()) for each in ((None, field) if field else self._touched_rows)]
        return any(rows) if row is None else any(row.lower() in each for each in rows)

    @cached_property
    def _touched_rows(self) -> dict[str | None, set[str]]:
        """In lower case, by the field that changed. Those that came or went stand under None."""
        names = self.new.names.to_pylist() if self.new else []
        found: dict[str | None, set[str]] = {None: {row.lower() for row in (*self.added_rows, *self.removed_rows)}}
        for cell in self.difference.cells:
            found.setdefault(cell.field, set()).add(names[cell.after_row].lower())
        return found

    @cached_property
    def _removed(self) -> Array:
        return _rows_only_in(self.old, self.new) if self.new else pa.arange(0, len(self.old))

    @cached_property
    def _added(self) -> Array:
        assert self.new is not None
        return _rows_only_in(self.new, self.old)


def _rows_only_in(table: Table, other: Table) -> Array:
    return arrays.where(pc.invert(pc.is_in(table.keys(), other.keys())))
