"""Property tags: the name, type and size that stand before each stored value."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from pytest_rowtether import limits
from pytest_rowtether.unreal.assets.cursor import UINT32, Undecodable
from pytest_rowtether.unreal.assets.package import NONE, PackageCursor, package_of
from pytest_rowtether.unreal.assets.versions import Ue4, Ue5

TOO_DEEP = f"it is nested more than {limits.NESTING} deep"

_HAS_INDEX, _HAS_GUID, _HAS_EXTENSION, _NATIVE, _TRUE, _SKIPPED = 0x01, 0x02, 0x04, 0x08, 0x10, 0x20
_OVERRIDABLE = 0x02
_NAME_AND_TYPE = 16
_NAMED_KINDS = ("StructProperty", "EnumProperty", "ByteProperty")
_INNER_COUNTS = {"ArrayProperty": 1, "OptionalProperty": 1, "SetProperty": 1, "MapProperty": 2}


class PropertyType(NamedTuple):
    kind: str
    """Such as `IntProperty`."""
    name: str = ""
    """The struct or enum: `None` for a plain byte, and empty where an older container does not say."""
    package: str = ""
    inner: tuple["PropertyType", ...] = ()
    is_tagged: bool = False
    """True if the struct is known to have no serializer of its own."""


@dataclass(frozen=True, slots=True, eq=False)
class Tag:
    """All that a tag says apart from its size and a bool's value, so one object serves every row."""

    name: str
    type: PropertyType
    index: int
    """The place in a C-style array."""
    is_skipped: bool
    head: bytes
    """The bytes before the size."""
    tails: tuple[bytes, ...]
    """The bytes after the size. A bool has two forms: false, then true."""
    length: int
    guid: str = ""
    """That of a Blueprint's variable, by which it is found after a rename."""

    def size(self, data: bytes, offset: int) -> int:
        size: int = UINT32.unpack_from(data, offset + len(self.head))[0]
        return size

    def payloads(self, data: bytes, offsets: Iterable[int]) -> list[bytes]:
        """The value's bytes for each occurrence. A bool's is the one byte that it would be in a container."""
        size_at, length, unpack = len(self.head), self.length, UINT32.unpack_from
        if len(self.tails) > 1:
            false = self.tails[0]
            return [b"\0" if data.startswith(false, at + size_at + 4) else b"\1" for at in offsets]
        return [data[at + length : at + length + unpack(data, at + size_at)[0]] for at in offsets]


def read_tags(cursor: PackageCursor) -> list[tuple[Tag, int]]:
    """Each tag up to the closing `None`, with its offset. The values are stepped over."""
    data, known = cursor.data, cursor.package.tags
    found: list[tuple[Tag, int]] = []
    while True:
        offset = cursor.position
        tag = known.get(data[offset : offset + _NAME_AND_TYPE])
        if not (
            tag
            and offset + tag.length <= cursor.end
            and data.startswith(tag.head, offset)
            and data.startswith(tag.tails, offset + len(tag.head) + 4)
        ):
            tag = read_tag(cursor)
            if tag is None:
                return found
        cursor.position = offset + tag.length + UINT32.unpack_from(data, offset + len(tag.head))[0]
        if cursor.position > cursor.end:
            raise Undecodable("a value's size does not fit the bytes left")
        found.append((tag, offset))


def read_own_tags(cursor: PackageCursor) -> list[tuple[Tag, int]]:
    """An export's properties, with nothing after them: a class's default object has no Guid flag there."""
    if cursor.package.ue5 >= Ue5.TAG_EXTENSIONS and cursor.byte() & _OVERRIDABLE:
        cursor.skip(1)
    return read_tags(cursor)


def read_object_tags(cursor: PackageCursor) -> list[tuple[Tag, int]]:
    """An export's properties. This leaves the cursor at the payload of the export's class."""
    tags = read_own_tags(cursor)
    if cursor.bool32():
        cursor.guid()
    return tags


def read_tag(cursor: PackageCursor) -> Tag | None:
    """One tag without its value, or None at the end of a list."""
    start = cursor.position
    name = cursor.name()
    if name == NONE:
        return None
    parts = _read_modern(cursor) if cursor.package.ue5 >= Ue5.TYPE_TREES else _read_classic(cursor)
    if not 0 <= parts.array_index < limits.COLUMNS:
        raise Undecodable(f"an array index is not below {limits.COLUMNS}")
    head = cursor.data[start : parts.size_at]
    tails: tuple[bytes, ...] = (cursor.data[parts.size_at + 4 : cursor.position],)
    if parts.type.kind == "BoolProperty":
        tails = _bool_tails(tails[0], is_modern=cursor.package.ue5 >= Ue5.TYPE_TREES)
    known = cursor.package.tags
    tag = Tag(name, parts.type, parts.array_index, parts.is_skipped, head, tails, cursor.position - start, parts.guid)
    tag = known[head[:_NAME_AND_TYPE]] = known.setdefault(head + tails[0], tag)
    return tag


def _bool_tails(tail: bytes, *, is_modern: bool) -> tuple[bytes, bytes]:
    if is_modern:
        return bytes([tail[0] & ~_TRUE]) + tail[1:], bytes([tail[0] | _TRUE]) + tail[1:]
    return tail[:4] + b"\0" + tail[5:], tail[:4] + b"\1" + tail[5:]


class _Parts(NamedTuple):
    type: PropertyType
    size_at: int
    array_index: int
    guid: str
    is_skipped: bool = False


def _read_classic(cursor: PackageCursor) -> _Parts:
    package = cursor.package
    kind = _checked(cursor.name())
    size_at = cursor.skip(4)
    index = cursor.int32()
    stored = PropertyType(kind)
    if kind in _NAMED_KINDS:
        stored = named_type(kind, cursor.name())
        if kind == "StructProperty" and package.ue4 >= Ue4.STRUCT_GUID_IN_TAG:
            cursor.skip(16)
    elif kind == "BoolProperty":
        cursor.skip(1)
    elif kind == "ArrayProperty" or (kind in _INNER_COUNTS and package.ue4 >= Ue4.SET_AND_MAP_TYPES_IN_TAG):
        stored = PropertyType(kind, inner=tuple(PropertyType(cursor.name()) for _ in range(_INNER_COUNTS[kind])))
    guid = cursor.guid() if package.ue4 >= Ue4.PROPERTY_GUID_IN_TAG and cursor.byte() else ""
    if package.ue5 >= Ue5.TAG_EXTENSIONS:
        _skip_extension(cursor)
    return _Parts(stored, size_at, index, guid)


def _read_modern(cursor: PackageCursor) -> _Parts:
    stored = _from_tree(_read_tree(cursor, 0))
    size_at = cursor.skip(4)
    flags = cursor.byte()
    index = cursor.int32() if flags & _HAS_INDEX else 0
    guid = cursor.guid() if flags & _HAS_GUID else ""
    if flags & _HAS_EXTENSION:
        _skip_extension(cursor)
    if stored.kind == "StructProperty" and not flags & _NATIVE:
        stored = stored._replace(is_tagged=True)
    return _Parts(stored, size_at, index, guid, bool(flags & _SKIPPED))


def _skip_extension(cursor: PackageCursor) -> None:
    if cursor.byte() & _OVERRIDABLE:
        cursor.skip(5)


class _Node(NamedTuple):
    name: str
    children: list["_Node"]


def _read_tree(cursor: PackageCursor, depth: int) -> _Node:
    if depth > limits.NESTING:
        raise Undecodable(TOO_DEEP)
    return _Node(cursor.name(), [_read_tree(cursor, depth + 1) for _ in range(cursor.count(12))])


def _from_tree(node: _Node) -> PropertyType:
    kind = _checked(node.name)
    if kind not in _NAMED_KINDS:
        return PropertyType(kind, inner=tuple(map(_from_tree, node.children[: _INNER_COUNTS.get(kind, 0)])))
    if not node.children:
        return PropertyType(kind, NONE)
    name, outers = node.children[0]
    return PropertyType(kind, name, outers[0].name) if outers else named_type(kind, name)


def named_type(kind: str, path: str) -> PropertyType:
    """A struct or enum, from its short name or its object path."""
    return PropertyType(kind, path.rpartition(".")[2], package_of(path) if "." in path else "")


def _checked(kind: str) -> str:
    """Refuses a type name that is no property's, as in a struct that has a serializer of its own."""
    if not kind.endswith("Property"):
        raise Undecodable("a property has no valid type")
    return kind
