"""What a Blueprint, map or data asset holds that could name a row: its words, at a glance, and its values, decoded."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.facts.asset_values.exports import StoredValue, pin_values, property_values
from pytest_rowtether.facts.spots import LONGEST_NAME
from pytest_rowtether.files.reader import Reader
from pytest_rowtether.unreal import engine_classes
from pytest_rowtether.unreal.assets import pins
from pytest_rowtether.unreal.assets.cursor import ENDS_EARLY, Undecodable
from pytest_rowtether.unreal.assets.objects import class_path, leaves, read_object, undecoded_payloads
from pytest_rowtether.unreal.assets.package import Export, Package, PackageCursor, ReadAt
from pytest_rowtether.unreal.paths import field_key
from pytest_rowtether.unreal.values import Value

_NARROW_STRING = re.compile(rb"[ -\xff](?<=\0\0.)[ -\xff]*+(?=\0)")
_WIDE_STRING = re.compile(rb"(?s)\xff\xff\xff(?<=[\0-\xfe]...)(?=((?:[ -\xff]\0|[\0-\xff][\1-\xfe])+)\0\0)")
_PUNCTUATION = re.compile(r'[(),="]')


class Undecoded(NamedTuple):
    """Bytes of an object that could not be decoded."""

    data: bytes
    names: list[str] | None
    """The package's names. None if the bytes are the whole file."""
    cause: str
    seen: list[str]
    """The values that were decoded from other parts of the same bytes."""


class AssetValues(NamedTuple):
    values: list[StoredValue]
    undecoded: list[Undecoded]


def read_words(read_at: ReadAt, size: int, package_name: str) -> set[str]:
    """Every name and string that `read_values` could give, and more. It decodes no object, so it is quick."""
    try:
        package = Package(read_at, size, package_name)
        spans = _joined_spans(export for export, _ in own_exports(package))
    except Undecodable:
        return strings_in(Reader(read_at, size).read_all())
    bodies = b"\0\0\0\0".join([read_at(start, end - start) for start, end in spans])
    return {*_names_of(package), *strings_in(bodies)} if bodies else set()


def read_names(read_at: ReadAt, size: int, package_name: str) -> Iterable[str]:
    """Every name that a property can have in it, and more."""
    try:
        return _names_of(Package(read_at, size, package_name))
    except Undecodable:
        return strings_in(Reader(read_at, size).read_all())


def _names_of(package: Package) -> list[str]:
    """Those of a Blueprint struct's members have long suffixes, and those of variables may have spaces."""
    names = package.names
    return names + [field_key(name) for name in names if (len(name) > 32 and name[0] != "/") or " " in name]


def _joined_spans(exports: Iterable[Export]) -> list[list[int]]:
    """Where they start and end. Those that touch are one span, which takes one read."""
    spans: list[list[int]] = []
    for export in exports:
        if spans and spans[-1][1] == export.offset:
            spans[-1][1] += export.size
        elif export.size:
            spans.append([export.offset, export.offset + export.size])
    return spans


def read_values(read_at: ReadAt, size: int, package_name: str) -> AssetValues:
    try:
        package = Package(read_at, size, package_name)
        exports = own_exports(package)
    except Undecodable as error:
        return AssetValues([], [Undecoded(Reader(read_at, size).read_all(), None, f"it is damaged ({error})", [])])
    found = AssetValues([], [])
    for export, kind in exports:
        data = read_at(export.offset, export.size)
        try:
            found.values.extend(_values(PackageCursor(data, package), export, kind, found.undecoded))
        except (Undecodable, Unavailable) as error:
            found.undecoded.append(Undecoded(data, package.names, f"{export.name} cannot be decoded ({error})", []))
    return found


def own_exports(package: Package) -> list[tuple[Export, str]]:
    """The graph nodes, and the objects of the game's own classes, each with the short name of its class."""
    found, left = [], package.size
    kinds: dict[int, str | None] = {}
    for export in package.exports:
        if export.class_index not in kinds:
            path = class_path(package, export)
            name = path.rpartition(".")[2]
            kinds[export.class_index] = (
                name if name.startswith("K2Node") or not engine_classes.is_engine_class(path) else None
            )
        if (kind := kinds[export.class_index]) is not None:
            left -= export.size
            if min(export.size, left) < 0 or not 0 < export.offset <= package.size - export.size:
                raise Undecodable(ENDS_EARLY)
            found.append((export, kind))
    return found


def strings_in(data: bytes) -> set[str]:
    """Whatever looks like a stored string. A struct in text is taken apart."""
    found = {text.decode("latin-1") for text in set(_NARROW_STRING.findall(data))}
    found.update(text.decode("utf-16-le", "replace") for text in set(_WIDE_STRING.findall(data)))
    found.update([part.strip() for text in found if text.startswith("(") for part in _PUNCTUATION.split(text)])
    return {text for text in found if len(text) <= LONGEST_NAME}


def _values(cursor: PackageCursor, export: Export, kind: str, undecoded: list[Undecoded]) -> Iterator[StoredValue]:
    package, start = cursor.package, cursor.fork()
    properties = read_object(cursor)
    if not kind.startswith("K2Node"):
        for name, payload in undecoded_payloads(start, properties):
            seen = [leaf.value for leaf in leaves(properties) if isinstance(leaf.value, str)]
            undecoded.append(Undecoded(payload, package.names, f"{export.name}.{name} cannot be decoded", seen))
        yield from property_values(object_name(package, export, properties.values), properties)
    elif pins.has_pins(package):
        yield from pin_values(pins.node_name(package, export), kind, properties.values, pins.read_pins(start))


def object_name(package: Package, export: Export, values: dict[str, Value]) -> str:
    """As the editor shows it: an actor's label, or a component with its owner."""
    if isinstance(label := values.get("ActorLabel"), str):
        return label
    owner = package.object(export.outer) if export.outer else None
    name = export.name.removesuffix("_GEN_VARIABLE")
    if owner and owner.outer and owner.name != "PersistentLevel":
        return f"{owner.name}.{name}"
    return name
