"""The summary that opens every package: its versions, and where its tables lie."""

from struct import Struct
from typing import NamedTuple

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.unreal.assets.cursor import INT32_PAIR, Cursor, Undecodable
from pytest_rowtether.unreal.assets.versions import Legacy, Ue4, Ue5

SUMMARY_BYTES = 8192
"""Room for several times as many custom versions as the engine has."""

CUSTOM_VERSION = Struct("<16si")

_MAGIC = b"\xc1\x83\x2a\x9e"
_COOKED_FLAGS = 0x80000000 | 0x200 | 0x2000
_COOKED = "it is cooked; commit the editor's uncooked asset"
_TOO_NEW = "it was saved by an engine newer than Unreal 5.8; upgrade pytest-rowtether, or review a CSV or JSON export"
TOO_OLD = "it was saved by an engine older than Unreal 4.10; save it again in a newer editor"
_THREE_INT32 = Struct("<3i")
_FOUR_INT32 = Struct("<4i")


class Summary(NamedTuple):
    ue4: int
    ue5: int
    custom_versions: bytes
    header_size: int
    name_count: int
    names_at: int
    soft_path_count: int
    soft_paths_at: int
    export_count: int
    exports_at: int
    import_count: int
    imports_at: int
    soft_package_count: int
    soft_packages_at: int
    searchable_names_at: int
    registry_at: int


def read_summary(data: bytes) -> Summary:
    if not data.startswith(_MAGIC):
        raise Unavailable("it is not an Unreal editor asset; commit the file that the editor saved")
    cursor = Cursor(data)
    legacy, ue4, ue5 = _read_versions(cursor)
    if ue5 >= Ue5.SAVED_HASH:
        cursor.skip(20)
        header_size = cursor.int32()
        custom_versions = _read_custom_versions(cursor, legacy)
    else:
        custom_versions = _read_custom_versions(cursor, legacy)
        header_size = cursor.int32()
    cursor.skip_string()  # the package's name, which older files lack
    flags, name_count, names_at = cursor.unpack(_THREE_INT32)
    if flags & _COOKED_FLAGS:
        raise Unavailable(_COOKED)
    soft_paths = cursor.unpack(INT32_PAIR) if ue5 >= Ue5.SOFT_PATH_LIST else (0, 0)
    if ue4 >= Ue4.LOCALISATION_ID:
        cursor.skip_string()
    cursor.skip(8 * (ue4 >= Ue4.GATHERABLE_TEXT))
    objects = cursor.unpack(_FOUR_INT32)
    indexes = _read_index_offsets(cursor, legacy, ue4, ue5) if ue4 >= Ue4.OLDEST_TABLE else (0, 0, 0, 0)
    tables = (name_count, names_at, *soft_paths, *objects, *indexes)
    if min(tables) < 0:
        raise Undecodable("its summary holds a negative count or offset")
    return Summary(ue4, ue5, custom_versions, header_size, *tables)


def _read_versions(cursor: Cursor) -> tuple[int, int, int]:
    _, legacy = cursor.unpack(INT32_PAIR)
    if legacy < Legacy.NEWEST:
        raise Unavailable(_TOO_NEW)
    if legacy > Legacy.OLDEST:
        raise Unavailable(TOO_OLD)
    cursor.skip(4 * (legacy != Legacy.NO_UE3_VERSION))
    if legacy <= Legacy.UE5_VERSION:
        ue4, ue5, licensee = cursor.unpack(_THREE_INT32)
    else:
        ue5 = 0
        ue4, licensee = cursor.unpack(INT32_PAIR)
    if ue4 == ue5 == licensee == 0:
        raise Unavailable(_COOKED)
    if ue4 > Ue4.NEWEST or ue5 > Ue5.NEWEST:
        raise Unavailable(_TOO_NEW)
    if ue4 < Ue4.OLDEST:
        raise Unavailable(TOO_OLD)
    return legacy, ue4, ue5


def _read_custom_versions(cursor: Cursor, legacy: int) -> bytes:
    if legacy > Legacy.CUSTOM_VERSION_GUIDS:
        cursor.skip(8 * cursor.count(8))
        return b""
    count = cursor.count(CUSTOM_VERSION.size)
    if legacy <= Legacy.UNNAMED_CUSTOM_VERSIONS:
        return cursor.take(count * CUSTOM_VERSION.size)
    entries = []
    for _ in range(count):
        entries.append(cursor.take(CUSTOM_VERSION.size))
        cursor.skip_string()
    return b"".join(entries)


def _read_index_offsets(cursor: Cursor, legacy: int, ue4: int, ue5: int) -> tuple[int, int, int, int]:
    """How many soft package references there are; and where they, the searchable names and the registry lie."""
    cursor.skip(16 * (ue5 >= Ue5.CELLS) + 4 * (ue5 >= Ue5.METADATA_OFFSET) + 4)  # also the depends map
    soft_package_count, soft_packages_at = cursor.unpack(INT32_PAIR)
    searchable_names_at = cursor.int32() if ue4 >= Ue4.SEARCHABLE_NAMES else 0
    has_owner = Ue4.PERSISTENT_GUID <= ue4 < Ue4.IMPORT_PACKAGE_NAME
    guids = (ue5 < Ue5.SAVED_HASH) + (ue4 >= Ue4.PERSISTENT_GUID) + has_owner
    cursor.skip(4 + 8 * (ue5 >= Ue5.IMPORT_HIERARCHIES) + 16 * guids)  # thumbnails come first
    cursor.skip(8 * cursor.int32())  # generations
    for _ in range(1 + (ue4 >= Ue4.COMPATIBLE_ENGINE)):
        cursor.skip(10)
        cursor.skip_string()
    _, compressed_chunks, _, extra_packages = cursor.unpack(_FOUR_INT32)
    if compressed_chunks:
        raise Unavailable("it is compressed, as only cooked assets are; commit the editor's uncooked asset")
    for _ in range(extra_packages):
        cursor.skip_string()
    if legacy > Legacy.NO_TEXTURE_ALLOCATIONS:
        cursor.skip(4)
    return soft_package_count, soft_packages_at, searchable_names_at, cursor.int32()
