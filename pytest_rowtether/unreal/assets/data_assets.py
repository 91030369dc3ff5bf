"""The properties of data assets, as a table with a row for each asset.

An asset stores only what differs from its class's defaults. Those of a Blueprint class are read from its own asset.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.unreal.assets.blueprint_classes import BlueprintClass, class_chain
from pytest_rowtether.unreal.assets.codec import Budget
from pytest_rowtether.unreal.assets.cursor import Undecodable
from pytest_rowtether.unreal.assets.library import Load, TypeLibrary
from pytest_rowtether.unreal.assets.objects import class_path
from pytest_rowtether.unreal.assets.package import Package, PackageCursor
from pytest_rowtether.unreal.assets.stored import StoredTable
from pytest_rowtether.unreal.assets.structs import TaggedStruct
from pytest_rowtether.unreal.assets.tags import TOO_DEEP, Tag, read_object_tags, read_own_tags
from pytest_rowtether.unreal.paths import short_name
from pytest_rowtether.unreal.redirects import Redirects
from pytest_rowtether.unreal.values import NO_CPP_DEFAULT, FieldType, TableKind, Value

_BOOKKEEPING = ("NativeClass", "AssetBundleData", "UberGraphFrame")


class _Object(NamedTuple):
    cursor: PackageCursor
    tags: list[tuple[Tag, int]]

    @classmethod
    def read(cls, cursor: PackageCursor, *, is_class_default: bool = False) -> "_Object":
        tags = read_own_tags(cursor) if is_class_default else read_object_tags(cursor)
        return cls(cursor, [entry for entry in tags if entry[0].name not in _BOOKKEEPING])


def read_data_assets(assets: Sequence[tuple[str, bytes]], load: Load, redirects: Redirects) -> StoredTable:
    """`assets` holds each package with its bytes, and must not be empty. Rows are named after the assets."""
    library, objects, classes = TypeLibrary(load, redirects), [], []
    for path, data in assets:
        with _blaming(path):
            package = Package.from_bytes(data, path)
            objects.append(_Object.read(package.body(package.main_export(), data)))
            classes.append(redirects.class_(class_path(package, package.main_export())))
    struct = TaggedStruct("", library.codec, rename=partial(redirects.field, classes[0]))
    with _blaming(classes[0]):
        chains = {path: class_chain(path, library) for path in dict.fromkeys(classes)}

    def decode(*, keyed: bool = False) -> list[dict[str, Value]]:
        rows, defaults = [], {}
        for stored, own_class in zip(objects, classes, strict=True):
            with _blaming(stored.cursor.package.path):
                if own_class not in defaults:
                    defaults[own_class] = _class_defaults(struct, chains[own_class])
                stored.cursor.package.shows_text_keys = keyed
                rows.append(_values(struct, stored, defaults[own_class]))
        return rows

    decode()  # A member that only a later asset stores is unknown in the earlier ones, so all must be met first.
    rows = decode()
    library.close()
    return StoredTable(
        TableKind.ASSETS,
        [short_name(path) for path, _ in assets],
        _with_unknown_defaults(struct.describe(Budget(), 0)),
        _column_of(lambda: rows),
        _column_of(cache(partial(decode, keyed=True))),
        missing_types=library.missing,
        may_hold_deleted_entries=any(library.lacks_entry(stored.cursor.package) for stored in objects),
    )


def is_plain_data(data: bytes, path: str) -> bool:
    """Whether an asset is one object with properties and nothing else, so that these show every edit to it."""
    try:
        package = Package.from_bytes(data, path)
        exports = [export for export in package.exports if package.class_name(export) != "MetaData"]
        stored = _Object.read(package.body(package.main_export(), data))
    except (Undecodable, Unavailable):
        return False
    return len(exports) == 1 and bool(stored.tags) and not stored.cursor.left


def class_of_asset(data: bytes, path: str) -> str:
    with _blaming(path):
        package = Package.from_bytes(data, path)
        return class_path(package, package.main_export())


@contextmanager
def _blaming(path: str) -> Iterator[None]:
    try:
        yield
    except (Undecodable, Unavailable, RecursionError) as error:
        cause = error.as_damage() if isinstance(error, Undecodable) else error
        raise Unavailable(f"{path} cannot be read: {TOO_DEEP if type(cause) is RecursionError else cause}") from None


def _class_defaults(struct: TaggedStruct, chain: list[BlueprintClass]) -> dict[str, Value]:
    defaults: dict[str, Value] = {}
    for blueprint in reversed(chain):
        for name in blueprint.variables:
            if name in struct.members:
                defaults[name] = struct.members[name].slot.parse("", 0)
        defaults = _values(struct, _Object.read(blueprint.defaults.fork(), is_class_default=True), defaults)
    return defaults


def _values(struct: TaggedStruct, stored: _Object, defaults: dict[str, Value]) -> dict[str, Value]:
    """A set or map is stored as changes to its default. Where no file shows that, it is taken to be empty."""
    keyed = (struct.member_for(tag) for tag, _ in stored.tags if tag.type.kind in ("MapProperty", "SetProperty"))
    unknown = [member.name for member in keyed if member and defaults.get(member.name) in (None, NO_CPP_DEFAULT)]
    return struct.from_tags(stored.cursor, stored.tags, defaults | {name: [] for name in unknown})


def _with_unknown_defaults(type: FieldType) -> FieldType:
    """An asset that was saved before a struct gained a member lacks it, even in the elements of an array."""
    members = {name: _with_unknown_defaults(member) for name, member in type.members.items()}
    for name, member in members.items():
        if member.default is None:
            members[name] = replace(member, default=NO_CPP_DEFAULT)
    return replace(type, members=members, element=type.element and _with_unknown_defaults(type.element))


def _column_of(rows: Callable[[], list[dict[str, Value]]]) -> Callable[[str], list[Value]]:
    return lambda field: [row.get(field, NO_CPP_DEFAULT) for row in rows()]
