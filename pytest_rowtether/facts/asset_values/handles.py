"""Where in an asset its row handles stand. Its header lists only the rows that they name."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.facts.asset_values import object_name, own_exports
from pytest_rowtether.unreal.assets.cursor import Undecodable
from pytest_rowtether.unreal.assets.objects import Properties, leaves, read_object
from pytest_rowtether.unreal.assets.package import Package, PackageCursor, ReadAt
from pytest_rowtether.unreal.paths import package_of


class StoredHandle(NamedTuple):
    field: str
    """The object and property: `Chest.Contents[1]`."""
    table: str
    """Empty where the object leaves it to its class or template."""
    row: str


def read_handles(read_at: ReadAt, size: int, package_name: str) -> list[StoredHandle]:
    """Those of the objects that can be decoded."""
    found: list[StoredHandle] = []
    with suppress(Undecodable):
        package = Package(read_at, size, package_name)
        for export, _ in own_exports(package):
            with suppress(Undecodable, Unavailable):
                properties = read_object(PackageCursor(read_at(export.offset, export.size), package))
                found += _handles(object_name(package, export, properties.values), properties)
    return found


def _handles(name: str, properties: Properties) -> Iterator[StoredHandle]:
    handles: dict[str, dict[bool, str]] = {}
    for path, value, _, owner in leaves(properties):
        if owner.is_handle and isinstance(value, str):
            handle, _, member = path.rpartition(".")
            handles.setdefault(handle, {})[member == "RowName"] = value
    for path, members in handles.items():
        yield StoredHandle(f"{name}.{path}", package_of(members.get(False, "")), members.get(True, ""))
