"""One table, whichever kind of file it came from."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from threading import RLock
from typing import Any

import pyarrow.compute as pc

from pytest_rowtether import limits
from pytest_rowtether.memo import remembered
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.cells.decoding import decode, plain
from pytest_rowtether.unreal.paths import field_key, object_path, short_name
from pytest_rowtether.unreal.syntax import write_cell
from pytest_rowtether.unreal.values import UNTYPED, FieldType, Kind, TableKind, Unknown

ROW_NAME = "$row"
_TOO_LARGE = write_cell(Unknown("it is larger than the limit of 16 MiB"))

Place = tuple[str, int | None]
"""A file, and a line in it if it is text."""


@dataclass(frozen=True)
class Remark:
    """Something in a file that the engine would not import or load as its author meant."""

    kind: str
    says: str
    advice: str = ""
    loses_data: bool = False
    """Whether the game is known to lose data by it."""
    row: str | None = None
    field: str | None = None
    value: str | None = None
    line: int | None = None


@dataclass(eq=False)
class Table:
    package: str
    file: str
    names: Array
    fields: Mapping[str, FieldType]
    load: Callable[[str], Array]
    """Gives a field's cell text. Columns that no rule looks at are never built."""
    exact: bool = False
    """Whether the values are an asset's."""
    locate: Callable[[list[int]], list[Place]] | None = None
    remarks: Sequence[Remark] = ()
    parents: "Sequence[Table] | None" = None
    """The tables that a composite is made of."""
    inherited: Array | None = None
    """For each row of a composite, its position among all its parents' rows."""
    hidden_fields: Sequence[str] = ()
    """Fields that a rule may name but that may not be there, such as the `Name` of a JSON row with no types."""
    written: Callable[[str], Array] | None = None
    """For text: a field's cells before defaults are filled in, null where the file gives no value."""
    gap: str = ""
    """Why the table may have more fields than are known."""
    kind: TableKind = TableKind.DATA
    row_struct: str = ""
    """The object path of a data table's row struct, after redirects; empty if it is not known."""
    load_faults: Sequence[Remark] = ()
    """What goes wrong when the engine loads the asset. `remarks` are about importing text."""
    load_keyed: Callable[[str], Array] | None = None
    """Gives the cell text of `keyed_cells`, if that differs from what `load` gives."""
    content_key: str = field(default="", init=False)
    """The same for two tables only if they were made from the same inputs. Empty if that cannot be told."""
    memo: dict[Any, Any] = field(default_factory=dict, repr=False)
    lock: RLock = field(default_factory=RLock, repr=False)

    def __len__(self) -> int:
        return len(self.names)

    def __bool__(self) -> bool:
        return True  # Being empty is not being absent.

    @property
    def path(self) -> str:
        return object_path(self.package)

    @property
    def name(self) -> str:
        return short_name(self.package)

    @remembered
    def keys(self) -> Array:
        """The row names as they are compared."""
        return arrays.fold(self.names)

    def find_row(self, name: str) -> int | None:
        position: int = pc.index(self.keys(), arrays.text(arrays.fold_word(name))).as_py()
        return None if position < 0 else position

    @remembered
    def _spellings(self) -> dict[str, str]:
        return {field_key(name): name for name in reversed([*self.fields, *self.hidden_fields, ROW_NAME])}

    def find_field(self, name: str) -> str | None:
        return name if name in self.fields else self._spellings().get(field_key(name))

    def cells(self, name: str) -> Cells:
        """A field's cells. `name` is spelled as `find_field` gives it."""
        with self.lock:  # So that two threads do not both decode the column.
            return self._cells(name)

    @remembered
    def _cells(self, name: str) -> Cells:
        if name == ROW_NAME:
            return Cells(self.names, FieldType(Kind.NAME), exact=True, step=name)
        raw = self.load(name)
        if raw.get_total_buffer_size() > limits.CELL_BYTES:
            oversized = pc.greater(pc.binary_length(raw), arrays.integer(limits.CELL_BYTES))
            raw = pc.if_else(oversized, arrays.text(_TOO_LARGE), raw) if oversized.true_count else raw
        return Cells(raw, self.fields.get(name, UNTYPED), exact=self.exact, step=name)

    def keyed_cells(self, name: str) -> Cells:
        """A field's cells with each localisable text spelled as in a CSV file: `NSLOCTEXT("ns", "key", "wording")`.

        A composite's texts have their keys only in its `leaves`.
        """
        if self.load_keyed is None:
            return self.cells(name)
        with self.lock:
            return Cells(self.load_keyed(name), self.fields[name], exact=self.exact, step=name)

    @remembered
    def leaves(self) -> "list[Table]":
        """The tables that hold the rows: itself, or what a composite is made of."""
        if self.parents is None:
            return [self]
        return list(dict.fromkeys(leaf for parent in self.parents for leaf in parent.leaves()))

    def places(self, rows: list[int]) -> list[Place]:
        return self.locate(rows) if self.locate else [(self.file, None)] * len(rows)

    def named_rows(self, rows: "Array | list[int]") -> Iterator[tuple[str, int | None]]:
        """The name and line of each of some rows."""
        positions = rows if isinstance(rows, list) else rows.to_pylist()
        lines = (line for _, line in self.places(positions))
        return zip(arrays.values_at(self.names, positions), lines, strict=True)

    def rows(self, verbatim: bool = False) -> dict[str, dict[str, Any]]:
        """Every row by name, with its values as JSON would hold them. `verbatim` keeps untyped text as written."""
        columns = (map(plain, decode(self.cells(name), verbatim)) for name in self.fields)
        rows = zip(self.names.to_pylist(), *columns, strict=True)
        return {name: dict(zip(self.fields, values, strict=True)) for name, *values in rows}
