"""An asset beside the preview of its source, which `import` and `source-drift` both look at."""

from dataclasses import dataclass

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.project.sources import Hash, hash_state
from pytest_rowtether.review.subject import Scope
from pytest_rowtether.tables.arrays import remembered
from pytest_rowtether.tables.cells.equality import canonical
from pytest_rowtether.tables.diff import CellChange, Difference, difference
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.values import FieldType, Kind, Pairs, Value


@dataclass
class Pairing:
    stored: Table
    written: Table
    hash: Hash
    difference: Difference

    def unresolved(self, change: CellChange) -> list[str]:
        """The hard references that the import stored as null, if that is all that differs in the cell."""
        type = self.stored.fields[change.field]
        lost: list[str] = []
        return lost if self.hash is Hash.SAME and _null_references(change.before, change.after, type, lost) else []


def _null_references(stored: Value, written: Value, type: FieldType, lost: list[str]) -> bool:
    if type.kind is Kind.OBJECT and stored == "None" and isinstance(written, str) and written != "None":
        lost.append(written)
        return True
    if isinstance(stored, dict) and isinstance(written, dict) and type.members:
        return all(
            _null_references(stored.get(name, ""), written.get(name, ""), member, lost)
            for name, member in type.members.items()
        )
    if isinstance(stored, Pairs) and isinstance(written, Pairs):
        stored, written = [value for _, value in stored.entries], [value for _, value in written.entries]
    if isinstance(stored, list) and isinstance(written, list) and type.element and len(stored) == len(written):
        return all(_null_references(*pair, type.element, lost) for pair in zip(stored, written, strict=True))
    return canonical(stored, type) == canonical(written, type)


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
    return Pairing(table, written, hash_state(source.data, asset), _difference(table, written))


@remembered
def _difference(stored: Table, written: Table) -> Difference:
    return difference(stored, written)
