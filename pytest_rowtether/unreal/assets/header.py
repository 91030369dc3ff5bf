"""What any package's header tells: its class, where it redirects, and the table rows that it refers to."""

import re
from contextlib import suppress
from typing import NamedTuple

from pytest_rowtether.unreal.assets.cursor import Undecodable
from pytest_rowtether.unreal.assets.dependencies import dependencies_in
from pytest_rowtether.unreal.assets.package import NONE, Package, PackageCursor, ReadAt, package_of
from pytest_rowtether.unreal.assets.pins import RowLookup, row_lookups
from pytest_rowtether.unreal.assets.registry import classify, is_never_table_class, is_table_class
from pytest_rowtether.unreal.assets.tags import read_object_tags
from pytest_rowtether.unreal.assets.versions import Ue4
from pytest_rowtether.unreal.values import HANDLE_TABLES, TableKind

_ENGINE_MODULES = ("/Script/Engine", "/Script/CoreUObject")
_REDIRECTOR_BYTES = 4096
_ART_CLASSES = ("Texture", "Material", "SoundWave", "StaticMesh")
_TABLE_CLASS = re.compile(rb"Table\0(?:(?<=DataTable\0)|(?<=CurveTable\0))")
_PATH_WITH_TABLE_PREFIX = re.compile(r"/C?DT_[^/]*$")
_TABLE_PREFIX_BYTES = re.compile(rb"D(?:T|\0T\0)_")


class AssetHeader(NamedTuple):
    class_name: str
    """Empty if the package holds nothing."""
    is_table: bool
    """A data table, string table or curve table."""
    redirect: str | None
    """The destination's package, if the asset is a redirector."""
    row_references: dict[str, tuple[str, ...]]
    """The rows that the package's row handles name, by the table's package."""
    hides_handles: bool = False
    """It has row handles, and was saved before Unreal 4.15 began to list them in the header."""
    row_lookups: tuple[RowLookup, ...] = ()
    """Its Get Data Table Row nodes that have both the table and the row typed in."""
    held_tables: tuple[str, ...] = ()
    """The packages of the tables that it loads with itself. Those in a table's own cells are left out."""
    softly_held_tables: tuple[str, ...] = ()
    """The packages that it names only by a soft path, and that are named like tables. No more shows what they are."""


def scan_header(read_at: ReadAt, size: int, package: str) -> AssetHeader:
    """Read only as much of a `.uasset` or `.umap` as it takes. `read_at` is given an offset and a length."""
    try:
        opened = Package(read_at, size, package)
        class_name, kind = classify(opened)
        redirect = _destination(opened, read_at) if class_name == "ObjectRedirector" else None
        references, lookups = _row_references(opened, kind), row_lookups(opened, read_at, class_name)
        held = () if kind or redirect else _held_tables(opened, class_name)
        hides, softly_held = _hides_handles(opened), _softly_held_tables(opened)
        return AssetHeader(class_name, bool(kind), redirect, references, hides, lookups, held, softly_held)
    except Undecodable as error:
        raise error.as_damage() from None


def scan_objects(read_at: ReadAt, size: int, package: str) -> dict[str, str]:
    """The class of each object that a path can name as `Package.Object`, by the object's name."""
    try:
        opened = Package(read_at, size, package)
        return {export.name: opened.class_name(export) for export in opened.top_exports()}
    except Undecodable as error:
        raise error.as_damage() from None


def _held_tables(package: Package, class_name: str) -> tuple[str, ...]:
    """Most assets are ruled out by their class, or by the bytes of their names, with no import decoded."""
    if class_name.startswith(_ART_CLASSES) or not _TABLE_CLASS.search(package.section(package.summary.names_at).data):
        return ()
    entries = map(package.imported, range(-1, -package.summary.import_count - 1, -1))
    tables = (package.object_path(entry.outer) for entry in entries if is_table_class(entry.class_name))
    return tuple(dict.fromkeys(tables))


def _softly_held_tables(package: Package) -> tuple[str, ...]:
    summary = package.summary
    if not (summary.soft_package_count or summary.soft_path_count):
        return ()
    if package.ue4 >= Ue4.SOFT_PATH_AS_NAME and not _TABLE_PREFIX_BYTES.search(package.section(summary.names_at).data):
        return ()
    with suppress(Undecodable):  # The rest of the header still tells which rows it names.
        hard, soft = dependencies_in(package)
        return tuple(path for path in soft if _PATH_WITH_TABLE_PREFIX.search(path) and path not in hard)
    return ()


def _destination(package: Package, read_at: ReadAt) -> str:
    export = package.main_export()
    if not 0 < export.size <= _REDIRECTOR_BYTES or not 0 < export.offset <= package.size - export.size:
        raise Undecodable("its redirector lies outside the file")
    cursor = PackageCursor(read_at(export.offset, export.size), package)
    read_object_tags(cursor)
    destination = cursor.object_path()
    if destination == NONE:
        raise Undecodable("it is a redirector that leads nowhere")
    return package_of(destination)


def _hides_handles(package: Package) -> bool:
    if package.ue4 >= Ue4.SEARCHABLE_NAMES or HANDLE_TABLES.keys().isdisjoint(package.names):
        return False
    return any(is_table_class(package.imported(~index).class_name) for index in range(package.summary.import_count))


def _row_references(package: Package, kind: TableKind | None) -> dict[str, tuple[str, ...]]:
    offset = package.summary.searchable_names_at
    # Thumbnails follow this list, so its count is read alone: in most assets it is zero.
    if not offset or not package.header_part(offset, 4).int32():
        return {}
    cursor = package.section(offset)
    references: dict[str, dict[str, None]] = {}
    for _ in range(cursor.count(8)):
        index = cursor.int32()
        names = cursor.take(8 * cursor.count(8))
        if names and (_is_imported_table(package, index) if index < 0 else kind is TableKind.DATA and index > 0):
            rows = references.setdefault(package_of(package.object_path(index)), {})
            rows |= dict.fromkeys(package.unpack_names(names))
            rows.pop(NONE, None)
    return {table: tuple(rows) for table, rows in references.items() if rows}


def _is_imported_table(package: Package, index: int) -> bool:
    """Whether an import with searchable names is a table. Any asset of a class from outside the engine counts."""
    entry = package.imported(index)
    if is_table_class(entry.class_name):
        return True
    if entry.class_package in _ENGINE_MODULES or is_never_table_class(entry.class_name):
        return False
    return not package.object_path(index).startswith("/Script/")
