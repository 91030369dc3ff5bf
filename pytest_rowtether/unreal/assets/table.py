"""A table asset: its settings, its row struct and its rows."""

import json
from collections.abc import Callable
from functools import partial

from pytest_rowtether import limits
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.unreal.assets.codec import Budget
from pytest_rowtether.unreal.assets.columns import Columns
from pytest_rowtether.unreal.assets.cursor import Undecodable
from pytest_rowtether.unreal.assets.library import Load, TypeLibrary, is_blueprint_package
from pytest_rowtether.unreal.assets.package import NONE, Package, PackageCursor, package_of
from pytest_rowtether.unreal.assets.registry import classify
from pytest_rowtether.unreal.assets.rows import RowIndex
from pytest_rowtether.unreal.assets.stored import StoredTable
from pytest_rowtether.unreal.assets.string_table import read_string_table
from pytest_rowtether.unreal.assets.structs import TOO_WIDE, TaggedStruct, read_properties
from pytest_rowtether.unreal.assets.summary import TOO_OLD
from pytest_rowtether.unreal.assets.tags import TOO_DEEP, named_type
from pytest_rowtether.unreal.assets.versions import Custom, Ue4
from pytest_rowtether.unreal.paths import object_path
from pytest_rowtether.unreal.redirects import Redirects
from pytest_rowtether.unreal.values import COMPOSITE_CLASSES, FieldType, TableKind, Unknown, Value

_LEAST_ROW_BYTES = 16


class EmptyPackage(Unavailable):
    """The editor can leave a file that holds nothing in the place of a deleted asset."""


def read_table(data: bytes, package: str, load: Load, redirects: Redirects | None = None) -> StoredTable:
    """`load` fetches Blueprint structs and enums, and is never called after this returns."""
    if len(data) > limits.FILE_BYTES:
        raise Unavailable(f"it is larger than {limits.FILE_BYTES // limits.MIB:,} MiB; split the table")
    try:
        return _read(Package.from_bytes(data, package), data, TypeLibrary(load, redirects))
    except Undecodable as error:
        if str(error) == TOO_WIDE:
            raise Unavailable(f"{TOO_WIDE}; split the table") from None
        raise error.as_damage() from None
    except RecursionError:  # structs and values can each keep to the limit, and still pass it together
        raise Unavailable(f"{TOO_DEEP}; flatten its structs") from None


def _read(package: Package, data: bytes, library: TypeLibrary) -> StoredTable:
    if package.ue4 < Ue4.OLDEST_TABLE:
        raise Unavailable(TOO_OLD)
    class_name, kind = classify(package)
    if not class_name:
        raise EmptyPackage("its file holds no asset, as after one is deleted; restore the table")
    if kind is None:
        raise Unavailable(f"it is an asset of class {class_name}, not a DataTable; name a table instead")
    for export in package.exports:
        package.body(export, data)  # a file cut short anywhere is not to be trusted
    cursor = package.body(package.main_export(), data)
    properties = read_properties(cursor, TypeLibrary().codec)
    if kind is TableKind.STRINGS:
        return read_string_table(cursor)
    is_composite = class_name.endswith(COMPOSITE_CLASSES) or "ParentTables" in properties
    parents = _parents(properties) if is_composite else None
    if kind is TableKind.CURVES:
        return _read_curves(cursor, parents)
    return _read_rows(cursor, class_name, properties, parents, library)


def _read_curves(cursor: PackageCursor, parents: list[str] | None) -> StoredTable:
    count = cursor.count(_LEAST_ROW_BYTES)
    cursor.skip(cursor.package.has(Custom.CURVE_TABLE_MODE))  # simple or rich curves, which their tags show too
    index, struct = RowIndex(cursor, count), TaggedStruct("", TypeLibrary().codec)
    columns = Columns(index, struct)
    row_type = struct.describe(Budget(), 0)
    file, md5 = _import_source(cursor.package, cursor.data)
    values = columns.values
    return StoredTable(
        TableKind.CURVES, index.names, row_type, values, values, parents=parents, source_file=file, source_md5=md5
    )


def _read_rows(
    cursor: PackageCursor,
    class_name: str,
    properties: dict[str, Value],
    parents: list[str] | None,
    library: TypeLibrary,
) -> StoredTable:
    index = RowIndex(cursor, cursor.count(_LEAST_ROW_BYTES))
    struct, struct_path = _row_struct(properties, library)
    columns = Columns(index, struct)
    library.close()
    missing_types = library.missing
    if isinstance(struct.default, Unknown) and not missing_types:
        missing_types = ["the table no longer names its Blueprint row struct; set it again in the editor"]
    source_file, source_md5 = _import_source(cursor.package, cursor.data)
    # A subclass can set the struct in its constructor, and then the asset leaves it out.
    unstored_struct = NONE if class_name in ("DataTable", "CompositeDataTable") else ""
    return StoredTable(
        kind=TableKind.DATA,
        row_names=index.names,
        row_type=struct.describe(Budget(), 0),
        column=columns.values,
        keyed_column=columns.keyed_values,
        places=columns.places,
        references=cursor.package.references,
        row_struct=struct_path,
        parents=parents,
        source_file=source_file,
        source_md5=source_md5,
        key_field=str(_setting(properties, "ImportKeyField", "")),
        ignore_extra_fields=_setting(properties, "bIgnoreExtraFields", False) is True,
        preserve_existing_values=_setting(properties, "bPreserveExistingValues", False) is True,
        missing_types=missing_types,
        row_struct_missing=isinstance(struct.default, Unknown),
        row_struct_unset=properties.get("RowStruct", unstored_struct) == NONE,
        may_hold_deleted_entries=library.lacks_entry(cursor.package),
        as_saved=partial(_as_saved, index, struct.name, library.redirects) if library.paths else None,
    )


def _as_saved(index: RowIndex, name: str, redirects: Redirects) -> tuple[FieldType, Callable[[str], list[Value]]]:
    struct = TaggedStruct(name, TypeLibrary(None, redirects).codec)
    try:
        columns = Columns(index, struct)
    except Undecodable as error:
        raise error.as_damage() from None
    return struct.describe(Budget(), 0), columns.values


def _setting(properties: dict[str, Value], name: str, default: Value) -> Value:
    value = properties.get(name, default)
    if not isinstance(value, type(default)):
        raise Undecodable(f"its {name} cannot be read")
    return value


def _row_struct(properties: dict[str, Value], library: TypeLibrary) -> tuple[TaggedStruct, str]:
    """The struct, and its object path after redirects if the asset gives one."""
    path = str(_setting(properties, "RowStruct", NONE))
    if path == NONE:  # a subclass sets the struct, or Live Coding replaced it
        recorded = properties.get("RowStructPathName")
        if isinstance(recorded, dict):
            path = f"{recorded.get('PackageName', '')}.{recorded.get('AssetName', '')}"
        else:
            path = str(_setting(properties, "RowStructName", ""))
    stored = named_type("StructProperty", path)
    if is_blueprint_package(stored.package):
        struct = library.blueprint_struct(stored.name, stored.package)
        return struct, object_path(library.paths.get(stored.package, path))
    struct = library.cpp_struct("" if stored.name == NONE else path)
    return struct, library.redirects.struct(path) if path.startswith("/Script/") else ""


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
