"""A package's names, imports and exports, each read when first needed, and a cursor that can refer to them."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from struct import Struct, unpack
from typing import TYPE_CHECKING, NamedTuple

from pytest_rowtether import limits
from pytest_rowtether.unreal.assets.cursor import ENDS_EARLY, INT32_PAIR, Cursor, Undecodable
from pytest_rowtether.unreal.assets.summary import CUSTOM_VERSION, SUMMARY_BYTES, read_summary
from pytest_rowtether.unreal.assets.versions import Custom, Feature, Ue4, Ue5

if TYPE_CHECKING:
    from pytest_rowtether.unreal.assets.tags import Tag

ReadAt = Callable[[int, int], bytes]

NONE = "None"
_NUMBERED = re.compile(r"(.+)_(0|[1-9][0-9]{0,8})")
_LONGEST_NAME = 1024
_NO_SUCH_NAME = "a name is not in the asset's list of names"


class Import(NamedTuple):
    class_package: str
    class_name: str
    outer: int
    name: str


class Export(NamedTuple):
    class_index: int
    outer: int
    name: str
    size: int
    offset: int


class Package:
    def __init__(self, read_at: ReadAt, size: int, path: str) -> None:
        self._read_at = read_at
        self.size = size
        self.path = path
        self.summary = summary = read_summary(read_at(0, min(size, SUMMARY_BYTES)))
        if not 0 < summary.header_size <= size:
            raise Undecodable(ENDS_EARLY)
        self.ue4 = summary.ue4
        self.ue5 = summary.ue5
        self.tags: dict[bytes, Tag] = {}
        """The tags met so far, by their bytes. A table repeats the same few."""
        self.shows_text_keys = False
        """Whether a text is read with its namespace and key."""
        self._paths = {0: NONE}

    @classmethod
    def from_bytes(cls, data: bytes, path: str) -> "Package":
        return cls(lambda offset, length: data[offset : offset + length], len(data), path)

    def has(self, feature: Feature) -> bool:
        return _custom_versions(self.summary.custom_versions).get(feature[0], -1) >= feature[1]

    def header_part(self, offset: int, length: int) -> "PackageCursor":
        if not 0 <= length <= self.summary.header_size - offset:
            raise Undecodable("one of its tables lies outside its header")
        data = self._read_at(offset, length)
        if len(data) != length:
            raise Undecodable(ENDS_EARLY)
        return PackageCursor(data, self)

    def section(self, offset: int) -> "PackageCursor":
        """A table whose length is not recorded. It ends at the latest where the next one starts."""
        summary = self.summary
        end = summary.header_size
        for start in (summary.imports_at, summary.exports_at, summary.registry_at):
            if offset < start < end:
                end = start
        return self.header_part(offset, end - offset)

    @cached_property
    def names(self) -> list[str]:
        cursor = self.section(self.summary.names_at)
        if self.summary.name_count > cursor.left // 4:
            raise Undecodable("its count of names does not fit the bytes left")
        names = cursor.strings(self.summary.name_count, gap=4 * (self.ue4 >= Ue4.NAME_HASHES))
        if max(map(len, names), default=0) > _LONGEST_NAME:
            raise Undecodable("a name is longer than the engine allows")
        return names

    def name(self, entry: int, number: int) -> str:
        names = self.names
        if not 0 <= entry < len(names) or number < 0:
            raise Undecodable(_NO_SUCH_NAME)
        return f"{names[entry]}_{number - 1}" if number else names[entry]

    def unpack_names(self, stored: bytes) -> list[str]:
        """`name`, for many."""
        numbers = unpack(f"<{len(stored) // 4}i", stored)
        if numbers and (min(numbers) < 0 or max(numbers[::2]) >= len(self.names)):
            raise Undecodable(_NO_SUCH_NAME)
        pairs = zip(map(self.names.__getitem__, numbers[::2]), numbers[1::2], strict=True)
        return [f"{name}_{number - 1}" if number else name for name, number in pairs]

    @cached_property
    def soft_paths(self) -> list[str]:
        cursor = self.section(self.summary.soft_paths_at)
        return [cursor.inline_soft_path() for _ in range(self.summary.soft_path_count)]

    @cached_property
    def _imports(self) -> list[tuple[int, ...]]:
        layout = Struct(f"<7i{8 * (self.ue4 >= Ue4.IMPORT_PACKAGE_NAME) + 4 * (self.ue5 >= Ue5.OPTIONAL_RESOURCES)}x")
        table = self.header_part(self.summary.imports_at, self.summary.import_count * layout.size)
        return list(layout.iter_unpack(table.data))

    def imported(self, index: int) -> Import:
        if not 0 < -index <= self.summary.import_count:
            raise Undecodable("an object is not among the asset's imports")
        entry, name = self._imports[~index], self.name
        return Import(name(entry[0], entry[1]), name(entry[2], entry[3]), entry[4], name(entry[5], entry[6]))

    @cached_property
    def blueprint_types(self) -> dict[str, str]:
        """The packages of the imported Blueprint structs and enums, by the short names that older tags give."""
        imports = {index: self.imported(index) for index in range(-1, -self.summary.import_count - 1, -1)}
        return {
            entry.name: package_of(self.object_path(index))
            for index, entry in imports.items()
            if entry.class_name in ("UserDefinedStruct", "UserDefinedEnum")
        }

    def references(self) -> dict[str, str]:
        """Each object as the engine's exports spell it, such as `Texture2D'/Game/Axe.Axe'`, by its lower-case path."""
        found = {}
        for index in filter(None, range(-self.summary.import_count, len(self.exports) + 1)):
            with suppress(Undecodable):
                entry, path = self.object(index), self.object_path(index)
                if isinstance(entry, Import):
                    class_path = f"{entry.class_package}.{entry.class_name}"
                else:
                    class_path = self.object_path(entry.class_index)
                is_short = self.ue5 < Ue5.SPLIT_SOFT_PATH  # Both came with 5.1.
                found[path.lower()] = f"{class_path.rpartition('.')[2] if is_short else class_path}'{path}'"
        return found

    @cached_property
    def exports(self) -> list[Export]:
        layout = _export_layout(self.ue4, self.ue5)
        table = self.header_part(self.summary.exports_at, self.summary.export_count * layout.size)
        return [
            Export(class_index, outer, self.name(entry, number), size, offset)
            for class_index, outer, entry, number, size, offset in layout.iter_unpack(table.data)
        ]

    def object(self, index: int) -> Import | Export:
        if index < 0:
            return self.imported(index)
        if not 0 < index <= len(self.exports):
            raise Undecodable("an object is not among the asset's exports")
        return self.exports[index - 1]

    def class_name(self, export: Export) -> str:
        return self.object(export.class_index).name if export.class_index else "Class"

    def export_of_class(self, class_name: str) -> Export | None:
        return next((export for export in self.exports if self.class_name(export) == class_name), None)

    def top_exports(self) -> list[Export]:
        """The objects that lie in no other of the package. An actor that is saved apart lies in an imported map."""
        return [export for export in self.exports if export.outer <= 0 and self.class_name(export) != "MetaData"]

    def main_export(self) -> Export:
        """The object named after the file; failing that, as in a file renamed outside the editor, the first."""
        assets = self.top_exports()
        if not assets:
            raise Undecodable("it holds no asset")
        return next((export for export in assets if self.is_named(export.name)), assets[0])

    def is_named(self, name: str) -> bool:
        return name.lower() == self.path.rpartition("/")[2].lower()

    def object_path(self, index: int) -> str:
        if index not in self._paths:
            parts: list[str] = []
            outer = outermost = index
            while outer:
                if len(parts) > limits.NESTING:
                    raise Undecodable("an object contains itself")
                entry = self.object(outer)
                parts.append(entry.name)
                outermost, outer = outer, entry.outer
            if outermost > 0:
                parts.append(self.path)
            parts.reverse()
            self._paths[index] = _join_path(".".join(parts[:2]), ".".join(parts[2:]))
        return self._paths[index]

    def body(self, export: Export, data: bytes) -> "PackageCursor":
        """A cursor over one export of the whole file, which is not copied."""
        if export.size < 0 or not self.summary.header_size <= export.offset <= len(data) - export.size:
            raise Undecodable(ENDS_EARLY)
        cursor = PackageCursor(data, self)
        cursor.position, cursor.end = export.offset, export.offset + export.size
        return cursor


class PackageCursor(Cursor):
    __slots__ = ("depth", "package")

    def __init__(self, data: bytes, package: Package, depth: int = 0) -> None:
        self.data = data
        self.position = 0
        self.end = len(data)
        self.package = package
        self.depth = depth

    def fork(self) -> "PackageCursor":
        """A second cursor, for looking ahead."""
        fork = PackageCursor(self.data, self.package, self.depth)
        fork.position, fork.end = self.position, self.end
        return fork

    def name(self) -> str:
        return self.package.name(*INT32_PAIR.unpack_from(self.data, self.skip(8)))

    def object_path(self) -> str:
        return self.package.object_path(self.int32())

    def soft_path(self) -> str:
        if not self.package.summary.soft_path_count:
            return self.inline_soft_path()
        paths, index = self.package.soft_paths, self.int32()
        if not 0 <= index < len(paths):
            raise Undecodable("a path is not in the asset's list of paths")
        return paths[index]

    def inline_soft_path(self) -> str:
        if self.package.ue4 < Ue4.SOFT_PATH_AS_NAME:
            return self.string() or NONE
        path = self.name()
        if self.package.ue5 >= Ue5.SPLIT_SOFT_PATH and (asset := self.name()) != NONE:
            path = f"{path}.{asset}"
        is_utf8 = self.package.has(Custom.UTF8_SUB_PATHS)
        return _join_path(path, self.utf8_string() if is_utf8 else self.string())


def split_name(name: str) -> tuple[str, int]:
    """A name as an asset stores it: `Axe_2` is the entry `Axe` with the number 3, and `Axe` has the number 0."""
    numbered = _NUMBERED.fullmatch(name)
    return (numbered[1], int(numbered[2]) + 1) if numbered else (name, 0)


def package_of(object_path: str) -> str:
    return object_path.partition(".")[0]


def _join_path(asset: str, sub_path: str) -> str:
    return f"{asset}:{sub_path}" if sub_path else asset


@lru_cache(maxsize=256)  # A project's assets have the same few lists.
def _custom_versions(stored: bytes) -> dict[bytes, int]:
    return dict(CUSTOM_VERSION.iter_unpack(stored))


@cache
def _export_layout(ue4: int, ue5: int) -> Struct:
    before_outer = 4 + 4 * (ue4 >= Ue4.EXPORT_TEMPLATE)
    span = "qq" if ue4 >= Ue4.WIDE_EXPORT_SIZES else "ii"
    flags = 4 + (ue4 >= Ue4.EXPORT_NOT_ALWAYS_LOADED) + (ue4 >= Ue4.EXPORT_IS_ASSET)
    flags += (ue5 >= Ue5.OPTIONAL_RESOURCES) + (ue5 >= Ue5.EXPORT_IS_INHERITED)
    rest = (
        4 * flags
        + 16 * (ue5 < Ue5.NO_EXPORT_GUID)
        + 20 * (ue4 >= Ue4.PRELOAD_DEPENDENCIES)
        + 16 * (ue5 >= Ue5.EXPORT_PROPERTY_SPAN)
    )
    return Struct(f"<i{before_outer}x3i4x{span}{rest}x")
