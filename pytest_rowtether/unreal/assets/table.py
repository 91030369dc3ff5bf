"""A DataTable asset: its settings, its row struct and its rows."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from pytest_rowtether import limits
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.unreal.assets.codec import Budget
from pytest_rowtether.unreal.assets.columns import Columns
from pytest_rowtether.unreal.assets.cursor import Undecodable
from pytest_rowtether.unreal.assets.library import Load, TypeLibrary, is_blueprint_package
from pytest_rowtether.unreal.assets.package import NONE, Package, package_of
from pytest_rowtether.unreal.assets.registry import classify
from pytest_rowtether.unreal.assets.rows import RowIndex
from pytest_rowtether.unreal.assets.structs import TOO_WIDE, TaggedStruct, read_properties
from pytest_rowtether.unreal.assets.tags import TOO_DEEP, named_type
from pytest_rowtether.unreal.values import FieldType, Unknown, Value


@dataclass(frozen=True, slots=True)
class StoredTable:
    row_names: list[str]
    row_type: FieldType
    column: Callable[[str], list[Value]]
    """Decodes one member of `row_type` for every row. Rows can share a value, so change none in place."""
    parents: list[str] | None
    """A composite's parent packages. Its own rows are only a cache, and go stale."""
    source_file: str
    source_md5: str
    key_field: str
    ignore_extra_fields: bool
    ignore_missing_fields: bool
    preserve_existing_values: bool
    missing_types: list[str]
    """A clause for each Blueprint struct or enum that could not be loaded."""
    row_struct_missing: bool
    """If so, there may be more fields than the rows show."""


def read_table(data: bytes, package: str, load: Load) -> StoredTable:
    """`load` fetches Blueprint structs and enums, and is never called after this returns."""
    if len(data) > limits.FILE_BYTES:
        raise Unavailable(f"it is larger than {limits.FILE_BYTES // limits.MIB:,} MiB; split the table")
    try:
        return _read(Package.from_bytes(data, package), data, TypeLibrary(load))
    except Undecodable as error:
        if str(error) == TOO_WIDE:
            raise Unavailable(f"{TOO_WIDE}; split the table") from None
        raise error.as_damage() from None
    except RecursionError:  # structs and values can each keep to the limit, and still pass it together
        raise Unavailable(f"{TOO_DEEP}; flatten its structs") from None


def _read(package: Package, data: bytes, library: TypeLibrary) -> StoredTable:
    class_name, is_table = classify(package)
    if not is_table:
        raise Unavailable(f"it is an asset of class {class_name}, not a DataTable; name a table instead")
    for export in package.exports:
        package.body(export, data)  # a file cut short anywhere is not to be trusted
    cursor = package.body(package.main_export(), data)
    properties = read_properties(cursor, TypeLibrary().codec)
    index = RowIndex(cursor)
    struct = _row_struct(properties, library)
    columns = Columns(index, struct)
    library.close()
    missing_types = library.missing
    if isinstance(struct.default, Unknown) and not missing_types:
        missing_types = ["the table no longer names its Blueprint row struct; set it again in the editor"]
    is_composite = class_name.endswith("CompositeDataTable") or "ParentTables" in properties
    source_file, source_md5 = _import_source(package, data)
    return StoredTable(
        row_names=index.names,
        row_type=struct.describe(Budget(), 0),
        column=columns.values,
        parents=_parents(properties) if is_composite else None,
        source_file=source_file,
        source_md5=source_md5,
        key_field=str(_setting(properties, "ImportKeyField", "")),
        ignore_extra_fields=_setting(properties, "bIgnoreExtraFields", False) is True,
        ignore_missing_fields=_setting(properties, "bIgnoreMissingFields", False) is True,
        preserve_existing_values=_setting(properties, "bPreserveExistingValues", False) is True,
        missing_types=missing_types,
        row_struct_missing=isinstance(struct.default, Unknown),
    )


def _setting(properties: dict[str, Value], name: str, default: Value) -> Value:
    value = properties.get(name, default)
    if not isinstance(value, type(default)):
        raise Undecodable(f"its {name} cannot be read")
    return value


def _row_struct(properties: dict[str, Value], library: TypeLibrary) -> TaggedStruct:
    path = str(_setting(properties, "RowStruct", NONE))
    if path == NONE:  # a subclass sets the struct, or Live Coding replaced it
        recorded = properties.get("RowStructPathName")
        if isinstance(recorded, dict):
            path = f"{recorded.get('PackageName', '')}.{recorded.get('AssetName', '')}"
        else:
            path = str(_setting(properties, "RowStructName", ""))
    struct = named_type("StructProperty", path)
    if is_blueprint_package(struct.package):
        return library.blueprint_struct(struct.name, struct.package)
    return TaggedStruct("" if struct.name == NONE else struct.name, library.codec)


def _parents(properties: dict[str, Value]) -> list[str]:
    parents = properties.get("ParentTables", [])
    if not isinstance(parents, list) or not all(isinstance(parent, str) for parent in parents):
        raise Undecodable("its parent tables cannot be read")
    return [package_of(str(parent)) for parent in parents if parent != NONE]


def _import_source(package: Package, data: bytes) -> tuple[str, str]:
    """The file name and MD5 that the last import recorded."""
    export = package.export_of_class("AssetImportData")
    if export is None:
        return "", ""
    try:
        sources = json.loads(package.body(export, data).string() or "[]", strict=False)
    except (Undecodable, ValueError):  # the engine does not escape the file name, and the rows do not depend on it
        return "", ""
    match sources:
        case [{"RelativeFilename": str(name)} as source, *_]:
            return name, str(source.get("FileMD5", ""))
    return "", ""
