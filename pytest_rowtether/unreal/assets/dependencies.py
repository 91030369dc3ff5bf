"""The other packages that an asset refers to, as its header lists them. The cooker follows the same lists."""

from itertools import compress
from typing import NamedTuple

from pytest_rowtether.unreal.assets.cursor import INT64, Undecodable
from pytest_rowtether.unreal.assets.package import Package, PackageCursor, ReadAt, package_of
from pytest_rowtether.unreal.assets.versions import Ue4


class Dependencies(NamedTuple):
    hard: tuple[str, ...]
    """Those that are loaded with it."""
    soft: tuple[str, ...]
    """Those that it names by a soft path."""


def scan_dependencies(read_at: ReadAt, size: int, package: str) -> Dependencies:
    try:
        return dependencies_in(Package(read_at, size, package))
    except Undecodable as error:
        raise error.as_damage() from None


def dependencies_in(package: Package) -> Dependencies:
    hard = [entry.name for entry in map(package.imported, _import_indices(package)) if not entry.outer]
    soft = [*_soft_packages(package), *(package.soft_paths if package.summary.soft_path_count else ())]
    return Dependencies(_of_assets(hard), _of_assets(soft))


def scan_editor_only(read_at: ReadAt, size: int, package: str) -> tuple[str, ...]:
    """The packages that only its editor-only properties refer to. Assets say so from Unreal 4.26 on."""
    try:
        opened = Package(read_at, size, package)
        registry_at = opened.summary.registry_at if opened.ue4 >= Ue4.REGISTRY_DEPENDENCIES else 0
        [flags_at] = opened.header_part(registry_at, INT64.size).unpack(INT64) if registry_at else [0]
        if flags_at <= 0:
            return ()
        cursor = opened.header_part(flags_at, opened.summary.header_size - flags_at)
        hard, soft = [*map(opened.object_path, _import_indices(opened))], _soft_packages(opened)
        in_game = _of_assets([*compress(hard, _bits(cursor)), *compress(soft, _bits(cursor))])
        return tuple(sorted(set(_of_assets(hard + soft)).difference(in_game)))
    except Undecodable as error:
        raise error.as_damage() from None


def _import_indices(package: Package) -> range:
    return range(-1, -package.summary.import_count - 1, -1)


def _soft_packages(package: Package) -> list[str]:
    count, offset = package.summary.soft_package_count, package.summary.soft_packages_at
    if not count:
        return []
    if package.ue4 >= Ue4.SOFT_PATH_AS_NAME:
        return package.unpack_names(package.header_part(offset, 8 * count).data)
    cursor = package.section(offset)
    return [cursor.string() for _ in range(count)]


def _bits(cursor: PackageCursor) -> list[int]:
    count = cursor.int32()
    data = cursor.take((count + 31) // 32 * 4)
    return [data[bit // 8] >> bit % 8 & 1 for bit in range(count)]


def _of_assets(paths: list[str]) -> tuple[str, ...]:
    packages = dict.fromkeys(map(package_of, paths))
    return tuple(each for each in packages if each.startswith("/") and not each.startswith("/Script/"))
