"""Data assets as a table: a row for each asset, or for each element of an array or map in them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.spelling import listing
from pytest_rowtether.tables.asset_table import asset_table
from pytest_rowtether.tables.cells.decoding import show
from pytest_rowtether.tables.table import Remark, Table
from pytest_rowtether.unreal.paths import field_key
from pytest_rowtether.unreal.values import COLLECTIONS, UNTYPED, FieldType, Kind, Pairs, Unknown, Value

if TYPE_CHECKING:
    from pytest_rowtether.unreal.assets import StoredTable

_SOLE_FIELD = "Value"
"""The one field of a table whose elements are no structs."""
_NOT_STORED = Unknown("the asset was saved before its struct had this member")


class _Element(NamedTuple):
    asset: int
    name: str
    value: Value


def data_asset_table(
    assets: "StoredTable", files: Sequence[str], package: str, home: str, field: str = "", key: str = ""
) -> Table:
    """`assets` has a row for each of `files`. `field` and `key` are the settings of `assetTables`."""
    stored, owners, faults = assets, list(range(len(files))), list[Remark]()
    if field:
        stored, owners = _of_elements(assets, field, faults)
    names = _named_by(stored, key, faults) if key else stored.row_names
    table = asset_table(replace(stored, row_names=_made_unique(names, faults if key else [])), package, home)
    table.locate = lambda rows: [(files[owners[row]], None) for row in rows]
    table.load_faults = [*table.load_faults, *faults]
    return table


def _member(type: FieldType, name: str, setting: str) -> str:
    found = next((member for member in type.members if field_key(member) == field_key(name)), None)
    if found is None:
        stored = f"; they store {listing(list(type.members))}" if type.members else ""
        raise Unavailable(f"none of its assets stores {name}{stored}; correct `{setting}` in `assetTables`")
    return found


def _follow(
    type: FieldType, column: Callable[[str], list[Value]], path: str, setting: str
) -> tuple[FieldType, list[Value]]:
    """The type and values at a path of members, such as `Shop.Items`."""
    first, *rest = path.split(".")
    name = _member(type, first, setting)
    type, values = type.members[name], column(name)
    for step in rest:
        name = _member(type, step, setting)
        type, values = type.members[name], [_part(value, name) for value in values]
    return type, values


def _part(value: Value, name: str) -> Value:
    if isinstance(value, dict):
        return value.get(name, _NOT_STORED)
    return value if isinstance(value, Unknown) else _NOT_STORED


def _of_elements(assets: "StoredTable", field: str, faults: list[Remark]) -> tuple["StoredTable", list[int]]:
    """The table of the elements, and the asset that each lies in."""
    type, collections = _follow(assets.row_type, assets.column, field, "field")
    if type.kind not in COLLECTIONS:
        raise Unavailable(f"its field {field} is no array or map; correct `field` in `assetTables`")
    for asset, value in zip(assets.row_names, collections, strict=True):
        if isinstance(value, Unknown):
            message = f"The rows in {field} of {asset} are not known: {value.cause}"
            if len(collections) == 1:
                raise Unavailable(f"its field {field} is not known: {value.cause}")
            faults.append(Remark("unknown-rows", f"{message}.", value=asset))
    element = type.element or UNTYPED
    row_type = element if element.is_plain_struct else FieldType(Kind.STRUCT, members={_SOLE_FIELD: element})
    elements = list(_elements(assets.row_names, collections))

    def column(rows: list[_Element], name: str) -> list[Value]:
        return [_part(row.value, name) if element.is_plain_struct else row.value for row in rows]

    def keyed_column(name: str) -> list[Value]:
        _, keyed = _follow(assets.row_type, assets.keyed_column, field, "field")
        return column(list(_elements(assets.row_names, keyed)), name)

    names = [row.name for row in elements]
    stored = replace(
        assets,
        row_names=names,
        row_type=row_type,
        column=lambda name: column(elements, name),
        keyed_column=keyed_column,
    )
    return stored, [row.asset for row in elements]


def _elements(asset_names: list[str], collections: list[Value]) -> Iterator[_Element]:
    """A map's rows are named by its keys, and an array's by their positions."""
    for asset, collection in enumerate(collections):
        if isinstance(collection, Pairs):
            yield from (_Element(asset, show(key), value) for key, value in collection.entries)
        elif isinstance(collection, list):
            prefix = f"{asset_names[asset]}." if len(collections) > 1 else ""
            yield from (_Element(asset, f"{prefix}{index}", value) for index, value in enumerate(collection))


def _named_by(stored: "StoredTable", key: str, faults: list[Remark]) -> list[str]:
    """A row whose key is unknown or empty keeps the name that it would have with no `key`."""
    if not stored.row_names:
        return []
    names = []
    for name, value in zip(stored.row_names, _follow(stored.row_type, stored.column, key, "key")[1], strict=True):
        if isinstance(value, Unknown):
            faults.append(Remark("unknown-key", f"Its {key} is not known: {value.cause}.", row=name, field=key))
        names.append(name if isinstance(value, Unknown) or value in ("", "None") else show(value))
    return names


def _made_unique(names: list[str], faults: list[Remark]) -> list[str]:
    """A name that is taken gets a number, so that no row is lost."""
    counts: dict[str, int] = {}
    unique = []
    for name in names:
        count = counts[name.lower()] = counts.get(name.lower(), 0) + 1
        unique.append(name if count == 1 else f"{name} ({count})")
        if count > 1:
            says = f"An earlier row has the key {name} too, so a look-up finds only one of them."
            faults.append(Remark("duplicate-key", says, "Give each its own.", True, unique[-1], value=name))
    return unique
