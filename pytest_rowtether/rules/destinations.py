"""One table that a field's references point into, and the rows that they name there."""

from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.profile.model import ColumnRule
from pytest_rowtether.project.catalog import Removed
from pytest_rowtether.project.mounts import Absent
from pytest_rowtether.rules.packing import names_within
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import FALSE, MAYBE, Array, integer
from pytest_rowtether.tables.cells import scalars
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.joins import members_of
from pytest_rowtether.tables.table import ROW_NAME, Table
from pytest_rowtether.unreal.paths import short_name
from pytest_rowtether.unreal.values import TableKind


class _Keyed(NamedTuple):
    """A lookup by `targetField` or `targetExtract`, where several rows can have one key."""

    values: Cells
    keys: Array
    firsts: Array
    """For each reference, the position of the first of the values that has its key."""


@dataclass
class Destination:
    package: str
    table: Table | None
    error: Unavailable | None
    meant: Array
    """For each reference, whether it may point here."""
    rows: Array
    """For each reference that points at a row here, the first such row."""
    found: Array
    field: str = ""
    pattern: str = ""
    keyed: _Keyed | None = None

    @property
    def is_keyed(self) -> bool:
        return bool(self.field or self.pattern)

    @property
    def label(self) -> str:
        return key_label(short_name(self.package), self.field, self.pattern)

    def pairs(self) -> tuple[Array, Array]:
        """The position of a reference and a row, for every row that a reference names. The positions ascend."""
        references = arrays.where(pc.is_valid(self.rows))
        if self.keyed is None or not arrays.repeated(self.keyed.keys).true_count:
            return references, pc.drop_null(self.rows)
        values, keys, firsts = self.keyed
        groups = arrays.look_up(keys, keys)
        order = pc.sort_indices(groups)[: len(keys) - keys.null_count].view(pa.int64())
        chosen, members = members_of(pc.drop_null(firsts), pc.take(groups, order), len(keys))
        references, rows = pc.take(references, chosen), values.rows_at(pc.take(order, members))
        if values.many:  # A row can hold one key twice.
            codes = pc.add(pc.multiply(references, integer(values.row_count)), rows)
            once = arrays.look_up(pc.unique(codes), codes)
            references, rows = pc.take(references, once), pc.take(rows, once)
        return references, rows


def key_label(table: str, field: str, pattern: str) -> str:
    """What a reference has to name, such as "row of DT_Items" or "GroupId in DT_Drops"."""
    if pattern:
        return f"name that {pattern} finds in {field or 'the row names'} of {table}"
    return f"{field} in {table}" if field else f"row of {table}"


def find_destination(
    scope: Scope, path: str, keys: Array, meant: Array, named: Array, rule: ColumnRule | None
) -> Destination:
    """Looks up the keys that are `named`: meant for this table, and not empty."""
    package = scope.project.resolve(path)
    field, pattern = (rule.target_field, rule.target_extract) if rule else ("", "")
    try:
        table = scope.project.table(package)
    except Unavailable as error:
        # A column rule's own destination may be misspelt, so only a deletion shows that its rows are gone.
        is_gone = isinstance(error, Removed) or (rule is None and is_absent(scope, package, error))
        found = pc.and_kleene(named, FALSE if is_gone else MAYBE)
        return Destination(package, None, error, meant, pa.nulls(len(named), pa.int64()), found, field, pattern)
    wanted, keyed, missed = arrays.only_where(keys, named), None, FALSE
    if field or pattern:
        values = _keys_in(scope, table, field, pattern)
        known = arrays.fold(names_within(values, pattern)) if pattern else scalars.folded(values)
        keyed = _Keyed(values, known, arrays.look_up(wanted, known))
        missed = MAYBE if scalars.words(values).null_count else FALSE
    elif table.kind is TableKind.ASSETS:
        wanted = _by_asset(scope, table, wanted)
    rows = keyed.values.rows_at(keyed.firsts) if keyed else arrays.look_up(wanted, table.keys())
    found = pc.if_else(named, pc.or_kleene(pc.is_valid(rows), missed), FALSE)
    return Destination(package, table, None, meant, rows, found, field, pattern, keyed)


def _keys_in(scope: Scope, table: Table, field: str, pattern: str) -> Cells:
    """Row names, and what a pattern looks into, are as they are written, whatever a rule on them extracts."""
    if field.lower() in ("", ROW_NAME):
        return table.cells(ROW_NAME)
    subject = scope.subject(table, field)
    return subject.parts() if pattern else subject.values()


def _by_asset(scope: Scope, table: Table, keys: Array) -> Array:
    """In a table with a row for each asset, an asset's path stands for the name of its row."""
    if not pc.starts_with(keys, "/").true_count:
        return keys
    files = (file for file, _ in table.places(list(range(len(table)))))
    packages = [(scope.project.mounts.package_of(file) or "").lower() for file in files]
    own = dict(zip(packages, table.keys().to_pylist(), strict=True))
    if len(own) < len(table):  # Its rows are the elements of one asset.
        return keys
    return arrays.map_distinct(
        keys, lambda key: own.get(scope.project.resolve(key).lower(), key) if "/" in key else key
    )


def is_absent(scope: Scope, package: str, error: Unavailable) -> bool:
    """Whether a table is certainly not there, and is not content that the profile says lies elsewhere."""
    return isinstance(error, Absent) and not scope.is_external(package)
