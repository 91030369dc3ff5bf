"""Tables from assets, composites included."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.load_faults import skipped_parent, stored_faults
from pytest_rowtether.tables.long_columns import distinct_values
from pytest_rowtether.tables.table import Place, Table
from pytest_rowtether.tables.text.sheet import to_cells
from pytest_rowtether.unreal.syntax import write_cell
from pytest_rowtether.unreal.values import FieldType, Kind, Unknown, Value

if TYPE_CHECKING:
    from pytest_rowtether.unreal.assets import StoredTable

_LONG_COLUMN = 2000
_NUMBER_TYPES = {Kind.INT: pa.int64(), Kind.FLOAT: pa.float32(), Kind.DOUBLE: pa.float64()}


class Asset(NamedTuple):
    table: Table
    stored: "StoredTable"
    digest: str


def asset_table(stored: "StoredTable", package: str, file: str) -> Table:
    return Table(
        package,
        file,
        to_cells(stored.row_names),
        stored.row_type.members,
        partial(_cells, stored),
        exact=True,
        gap=stored.missing_types[0] if stored.row_struct_missing else "",
        kind=stored.kind,
        row_struct=stored.row_struct,
        load_faults=list(stored_faults(stored)),
        load_keyed=partial(_cells, stored, is_keyed=True),
    )


def _cells(stored: "StoredTable", field: str, is_keyed: bool = False) -> Array:
    kind = Kind.UNTYPED if is_keyed else stored.row_type.members[field].kind
    if len(stored.row_names) >= _LONG_COLUMN and stored.places and (places := stored.places(field, is_keyed)):
        values, positions = distinct_values(places)
        return pc.take(_as_cells(values, kind), positions)
    return _as_cells((stored.keyed_column if is_keyed else stored.column)(field), kind)


def _as_cells(values: list[Value], kind: Kind) -> Array:
    if number_type := _NUMBER_TYPES.get(kind):
        with suppress(pa.ArrowException, OverflowError):  # as when one of them is unknown
            return pc.cast(pa.array(values, number_type), pa.string())
    return to_cells(values)


def composite_table(own: Table, listed: Sequence[Table]) -> Table:
    """Rebuilds a composite from its listed parents, since the rows that it stores (`own`) go stale.

    A later parent overrides an earlier one, and a parent of another row struct is skipped.
    """
    skipped = [parent for parent in listed if _has_other_struct(parent, own)]
    parents = [parent for parent in listed if parent not in skipped]
    names = pa.concat_arrays([arrays.strings([]), *(parent.names for parent in parents)])
    encoded = pc.dictionary_encode(arrays.fold(names))
    winners = arrays.invert_positions(encoded.indices, len(encoded.dictionary))
    fields: dict[str, FieldType] = {}
    for parent in parents:
        for name, type in parent.fields.items():
            fields[name] = fuller_type(fields[name], type) if name in fields else type

    def cells_of(parent: Table, field: str) -> Array:
        if name := parent.find_field(field):
            return parent.cells(name).raw
        absent = Unknown(f"{parent.name} was last saved before it had this field")
        return pa.repeat(arrays.text(write_cell(absent)), len(parent))

    def load(field: str) -> Array:
        return pc.take(pa.concat_arrays([cells_of(parent, field) for parent in parents]), winners)

    def locate(rows: list[int]) -> list[Place]:
        return _places_among(parents, arrays.values_at(winners, rows))

    return Table(
        own.package,
        own.file,
        pc.take(names, winners),
        fields,
        load,
        exact=all(parent.exact for parent in parents),
        locate=locate,
        parents=parents,
        inherited=winners,
        gap=next((parent.gap for parent in parents if parent.gap), ""),
        kind=own.kind,
        row_struct=own.row_struct,
        load_faults=[*own.load_faults, *(skipped_parent(parent, own.row_struct) for parent in skipped)],
    )


def _has_other_struct(parent: Table, composite: Table) -> bool:
    """False unless both structs are known: one that could not be loaded may be the other under a former path."""
    if parent.gap or composite.gap or not (parent.row_struct and composite.row_struct):
        return False
    return parent.row_struct.lower() != composite.row_struct.lower()


def _places_among(parents: Sequence[Table], positions: list[int]) -> list[Place]:
    """The places of some rows, whose `positions` count through all the parents' rows, end to end."""
    found: dict[int, Place] = {}
    start = 0
    for parent in parents:
        end = start + len(parent)
        # Asking only the parents that hold some of the rows keeps deeply shared composites from taking forever.
        if own := [position for position in positions if start <= position < end]:
            found.update(zip(own, parent.places([position - start for position in own]), strict=True))
        start = end
    return [found[position] for position in positions]


def fuller_type(one: FieldType, other: FieldType) -> FieldType:
    """Merges what two parents show of a field's type. An array that is always empty shows no element type."""
    if one == other or other.is_unknown:
        return one
    if one.kind is not other.kind:
        return other if one.is_unknown else one
    members = dict(other.members)
    for name, type in one.members.items():
        members[name] = fuller_type(type, other.members.get(name, type))
    variants = {**other.variants, **one.variants}
    element, key = _fuller_part(one.element, other.element), _fuller_part(one.key, other.key)
    return replace(one, name=one.name or other.name, members=members, element=element, key=key, variants=variants)


def _fuller_part(one: FieldType | None, other: FieldType | None) -> FieldType | None:
    return fuller_type(one, other) if one and other else one or other
