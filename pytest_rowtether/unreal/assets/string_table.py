"""A StringTable asset, as a table with a row for each key."""

from pytest_rowtether import limits
from pytest_rowtether.unreal.assets.cursor import Undecodable
from pytest_rowtether.unreal.assets.library import TypeLibrary
from pytest_rowtether.unreal.assets.package import Package, PackageCursor
from pytest_rowtether.unreal.assets.stored import StoredTable
from pytest_rowtether.unreal.assets.structs import TOO_WIDE, read_properties
from pytest_rowtether.unreal.assets.text import keyed_text
from pytest_rowtether.unreal.assets.versions import Custom
from pytest_rowtether.unreal.values import FieldType, Kind, TableKind, Value

_WORDING = "SourceString"
"""The columns are named as in the CSV file that the editor exports."""


def read_string_table(cursor: PackageCursor) -> StoredTable:
    """The cursor stands after the asset's properties."""
    namespace = cursor.string()
    try:
        wordings, metadata = _read_entries(cursor.fork(), has_notes=False)
    except Undecodable:
        if not cursor.package.has(Custom.TEXT_NOTES):
            raise
        wordings, metadata = _read_entries(cursor, has_notes=True)
    if len(metadata) >= limits.COLUMNS:
        raise Undecodable(TOO_WIDE)
    columns = metadata | {_WORDING: wordings}

    def column(field: str) -> list[Value]:
        return [columns[field].get(key, "") for key in wordings]

    def keyed_column(field: str) -> list[Value]:
        return [keyed_text(namespace, *entry) for entry in wordings.items()] if field == _WORDING else column(field)

    members = {_WORDING: FieldType(Kind.TEXT)} | dict.fromkeys(sorted(metadata), FieldType(Kind.STRING))
    row_type = FieldType(Kind.STRUCT, members=members)
    return StoredTable(TableKind.STRINGS, list(wordings), row_type, column, keyed_column, namespace=namespace)


def keys_of_inner_table(data: bytes, package: str, name: str) -> list[str] | None:
    """For a string table that shares the file of another asset, as a dialogue's may. None if none has that name."""
    try:
        file = Package.from_bytes(data, package)
        for export in file.exports:
            if export.name.lower() == name.lower() and file.class_name(export) == "StringTable":
                cursor = file.body(export, data)
                read_properties(cursor, TypeLibrary().codec)
                return read_string_table(cursor).row_names
    except Undecodable as error:
        raise error.as_damage() from None
    return None


def _read_entries(cursor: PackageCursor, *, has_notes: bool) -> tuple[dict[str, str], dict[str, dict[str, str]]]:
    """The wording of each key, and each column of metadata by key."""
    wordings = {}
    for _ in range(cursor.count(8)):
        key = cursor.string()
        wordings[key] = cursor.string()
        if has_notes:
            cursor.skip_string()
    metadata: dict[str, dict[str, str]] = {}
    for _ in range(cursor.count(8)):
        key = cursor.string()
        for _ in range(cursor.count(12)):
            values = metadata.setdefault(cursor.name(), {})
            values[key] = cursor.string()
    cursor.expect_end()
    return wordings, metadata
