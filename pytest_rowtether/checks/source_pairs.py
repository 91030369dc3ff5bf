"""An asset beside the preview of its source, which `import` and `source-drift` both look at."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

import pyarrow.compute as pc

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.paths import ASSET_SUFFIXES
from pytest_rowtether.memo import remembered
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.sources import Hash, hash_state
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.asset_table import Asset
from pytest_rowtether.tables.cells.decoding import show
from pytest_rowtether.tables.cells.equality import first_unknown
from pytest_rowtether.tables.diff import CellChange, Difference, difference
from pytest_rowtether.tables.table import Table
from pytest_rowtether.tables.text.agreement import Mismatch, mismatches, miswritten_parts
from pytest_rowtether.tables.text.encoding import GARBLED
from pytest_rowtether.tables.text.importing import TextTable
from pytest_rowtether.tables.text.quoted_rows import QuotedRows
from pytest_rowtether.unreal.paths import package_of
from pytest_rowtether.unreal.values import Kind, Unknown


class Cause(Enum):
    """Why part of a cell differs. `import` reports the first four."""

    MISWRITTEN = auto()
    GARBLED = auto()
    UNRESOLVED = auto()
    NOT_A_CLASS = auto()
    RESOLVABLE = auto()
    UNKNOWN = auto()
    DRIFT = auto()


class DriftedCell(NamedTuple):
    change: CellChange
    row: str
    line: int | None
    causes: dict[Cause, Mismatch]
    """With the first part that each applies to."""


@dataclass
class Pairing:
    project: Project
    asset: Asset
    written: TextTable
    hash: Hash
    difference: Difference
    memo: dict[Any, Any] = field(default_factory=dict)

    @property
    def stored(self) -> Table:
        return self.asset.table

    @remembered
    def stored_rows(self) -> Array:
        """For each row of the source, its position in the asset, or null."""
        return arrays.look_up(self.written.keys(), self.stored.keys())

    @remembered
    def rows_noted(self, *kinds: str) -> list[str]:
        return [remark.row or "" for remark in self.written.remarks if remark.kind in kinds]

    def is_uniform(self, name: str) -> bool:
        """Whether every row of the asset holds the same, as it does in a field that an import did not fill."""
        return len(pc.unique(self.stored.cells(name).raw)) <= 1

    @remembered
    def import_failed(self) -> bool:
        """Whether the asset is still what the engine made of a file whose header or separator it does not accept."""
        if self.hash is not Hash.SAME or not self.rows_noted("layout"):
            return False
        changed = {change.field for change in self.difference.cells}
        no_row_arrived = len(self.difference.added) == len(self.written) > 0
        if len(self.difference.added) and any(isinstance(remark, QuotedRows) for remark in self.written.remarks):
            return True
        return no_row_arrived or (bool(changed) and all(map(self.is_uniform, changed)))

    @remembered
    def changed_cells(self) -> list[DriftedCell]:
        changes = self.difference.cells
        rows = self.written.named_rows([change.after_row for change in changes])
        return [DriftedCell(change, *row, self._causes(change)) for change, row in zip(changes, rows, strict=True)]

    def _causes(self, change: CellChange) -> dict[Cause, Mismatch]:
        found: dict[Cause, Mismatch] = {}
        for part in mismatches(change.before, change.after, self.written.fields[change.field]):
            found.setdefault(self._cause(change, part), part)
        return found

    def _cause(self, change: CellChange, part: Mismatch) -> Cause:
        if first_unknown(part.stored) or (isinstance(change.after, Unknown) and not change.after.trace):
            return Cause.UNKNOWN
        if any(miswritten_parts(part.written)):
            return Cause.MISWRITTEN
        if GARBLED in show(part.written) and self.rows_noted("code-page"):
            return Cause.GARBLED
        if part.type.kind is Kind.OBJECT and isinstance(part.written, str) and part.written != "None":
            return self._reference_cause(change, str(part.stored), part.written)
        return Cause.DRIFT

    def _reference_cause(self, change: CellChange, stored: str, path: str) -> Cause:
        if stored.lower() == f"{path}_C".lower():
            return Cause.NOT_A_CLASS
        if stored != "None" or self.hash is not Hash.SAME:
            return Cause.DRIFT
        cell = self.written.cells(change.field).raw[change.after_row].as_py()
        if "Blueprint'" in cell and not path.endswith("_C"):
            return Cause.NOT_A_CLASS
        return Cause.RESOLVABLE if self._exists(path) else Cause.UNRESOLVED

    def _exists(self, path: str) -> bool:
        try:
            return self.project.mounts.find(package_of(path), ASSET_SUFFIXES) is not None
        except Unavailable:
            return False


@remembered
def pairing(scope: Scope, table: Table) -> Pairing | None:
    """None unless the table is an asset with a source. Raises Unavailable if that source cannot be read."""
    asset = scope.project.asset(table.package) if table.exact else None
    source = asset and scope.project.source_of(asset)
    if not (asset and source):
        return None
    try:
        written = scope.project.imported(table.package, source)
    except Unavailable as error:
        raise Unavailable(f"its source {source.file} cannot be read: {error}") from None
    assert isinstance(written, TextTable)
    return Pairing(scope.project, asset, written, hash_state(source.data, asset), _difference(table, written))


@remembered
def _difference(stored: Table, written: Table) -> Difference:
    return difference(stored, written)
