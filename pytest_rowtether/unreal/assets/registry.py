"""The asset registry's entries in a package: the cheapest way to learn what the package holds."""

from pytest_rowtether.unreal.assets.cursor import Cursor
from pytest_rowtether.unreal.assets.package import Package
from pytest_rowtether.unreal.assets.versions import Ue4

_ROW_STRUCTURE_KEY = b"\x0d\0\0\0RowStructure\0"
_NOT_TABLES = ("CurveTable", "StringTable", "DataRegistry", "ObjectRedirector")


def is_table_class(class_name: str) -> bool:
    """By its name alone. A project's subclass can be named anything, so this is no proof of the opposite."""
    return class_name.endswith("DataTable")


def is_never_table_class(class_name: str) -> bool:
    return class_name.endswith(_NOT_TABLES)


def classify(package: Package) -> tuple[str, bool]:
    """The short class name of the main asset, and whether that is a data table."""
    class_name, has_row_struct = _main_entry(package) or (package.class_name(package.main_export()), False)
    return class_name, is_table_class(class_name) or (has_row_struct and not is_never_table_class(class_name))


def _main_entry(package: Package) -> tuple[str, bool] | None:
    if not package.summary.registry_at:
        return None
    cursor = package.section(package.summary.registry_at)
    cursor.skip(8 * (package.ue4 >= Ue4.REGISTRY_DEPENDENCIES))
    first = None
    for _ in range(cursor.count(12)):
        is_main = package.is_named(cursor.string())
        class_name = cursor.string().rpartition(".")[2]
        if is_main and _ROW_STRUCTURE_KEY not in cursor.data:  # spares nearly every asset the walk over its tags
            return class_name, False
        entry = class_name, "RowStructure" in _tag_keys(cursor)
        if is_main:
            return entry
        first = first or entry
    return first


def _tag_keys(cursor: Cursor) -> list[str]:
    keys = []
    for _ in range(cursor.count(8)):
        keys.append(cursor.string())
        cursor.skip_string()
    return keys
