"""Values with no members: numbers, strings, paths and enums."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import accumulate
from struct import Struct, calcsize, unpack

from pytest_rowtether.unreal import syntax
from pytest_rowtether.unreal.assets.codec import Budget, Codec, Context, mismatch
from pytest_rowtether.unreal.assets.cursor import Cursor, Undecodable
from pytest_rowtether.unreal.assets.package import NONE, PackageCursor
from pytest_rowtether.unreal.assets.tags import PropertyType
from pytest_rowtether.unreal.assets.text import read_text
from pytest_rowtether.unreal.values import NO_CPP_DEFAULT, UNTYPED, FieldType, Kind, Unknown, Value, integer_type

Reader = Callable[[PackageCursor], Value]


_BLUEPRINT_ENUMERATOR = re.compile(r"NewEnumerator\d+")


@dataclass(frozen=True)
class Scalar(Codec):
    type: FieldType
    readers: Mapping[str, Reader]
    """By stored kind. There are several where the engine converts on loading, as from float to double."""
    zero: Value
    from_text: Callable[[str], Value] = syntax.unquote

    def read(self, cursor: PackageCursor, stored: PropertyType, base: "Value | None") -> Value:
        reader = self.readers.get(stored.kind)
        if reader is None:
            raise mismatch(stored)
        return reader(cursor)

    def read_many(self, payloads: list[bytes], context: Context) -> Iterable[tuple[bytes, Value]]:
        kind = context.stored.kind
        if kind not in self.readers:
            return ()
        cursor = PackageCursor(b"".join(payloads), context.package)
        sizes = set(map(len, payloads))
        if (code := _NUMBER_CODES.get(kind)) and sizes == {calcsize(f"<{code}")}:
            return zip(payloads, unpack(f"<{len(payloads)}{code}", cursor.data), strict=True)
        if kind == "NameProperty" and sizes == {8}:
            return zip(payloads, context.package.unpack_names(cursor.data), strict=True)
        reader, values = self.readers[kind], []
        for end in accumulate(map(len, payloads)):
            cursor.end = end
            values.append(reader(cursor))
            cursor.expect_end()
        return zip(payloads, values, strict=True)

    def parse(self, text: str, depth: int) -> Value:
        return self.from_text(text) if text else self.zero

    def describe(self, budget: Budget, depth: int) -> FieldType:
        return self.type


@dataclass(frozen=True)
class Enumeration(Codec):
    name: str
    choices: Mapping[str, str] | None = None
    """None for a C++ enum."""
    missing: str = ""
    """Why a Blueprint enum could not be loaded."""
    rename: Callable[[str], str] | None = None
    """Gives the entry that a stored name such as `EHull::Wood` leads to, through Core Redirects."""

    def read(self, cursor: PackageCursor, stored: PropertyType, base: "Value | None") -> Value:
        if stored.kind not in ("EnumProperty", "ByteProperty") or stored.name == NONE:
            raise mismatch(stored)
        return self._display(cursor.name())

    def _display(self, stored_name: str) -> Value:
        short = self.rename(stored_name) if self.rename else stored_name.rpartition("::")[2]
        if self.missing:
            return Unknown(self.missing, short)
        if self.choices is None:
            is_blueprint = _BLUEPRINT_ENUMERATOR.fullmatch(short)
            return Unknown("its Blueprint enum is not known", short) if is_blueprint else short
        return self.choices.get(short, short)

    def parse(self, text: str, depth: int) -> Value:
        if text:
            return self._display(syntax.unquote(text))
        if self.missing:
            return Unknown(self.missing)
        return next(iter(self.choices.values())) if self.choices else NO_CPP_DEFAULT

    def describe(self, budget: Budget, depth: int) -> FieldType:
        return FieldType(Kind.ENUM, self.name, choices=self.choices or {})


@dataclass(frozen=True)
class Unsupported(Codec):
    cause: str

    def read(self, cursor: PackageCursor, stored: PropertyType, base: "Value | None") -> Value:
        raise Undecodable(self.cause)

    def parse(self, text: str, depth: int) -> Value:
        return Unknown(self.cause, text)

    def describe(self, budget: Budget, depth: int) -> FieldType:
        return UNTYPED


def _number(code: str) -> Reader:
    layout = Struct("<" + code)
    return lambda cursor: layout.unpack_from(cursor.data, cursor.skip(layout.size))[0]


def _delegate(cursor: PackageCursor) -> str:
    owner, function = cursor.object_path(), cursor.name()
    return NONE if function == NONE else f"{owner}.{function}"


def _delegates(cursor: PackageCursor) -> Value:
    return [_delegate(cursor) for _ in range(cursor.count(12))]


def _field_path(cursor: PackageCursor) -> str:
    names = [cursor.name() for _ in range(cursor.count(8))]
    owner = cursor.object_path()
    return ":".join([owner, *reversed(names)]) if names else NONE


def _family(kind: Kind, zero: Value, readers: dict[str, Reader]) -> dict[str, Scalar]:
    return dict.fromkeys(readers, Scalar(FieldType(kind), readers, zero))


def _kinds(names: str, reader: Reader) -> dict[str, Reader]:
    return {f"{name}Property": reader for name in names.split()}


_NUMBER_CODES = {
    "ByteProperty": "B", "Int8Property": "b", "Int16Property": "h", "UInt16Property": "H",
    "IntProperty": "i", "UInt32Property": "I", "Int64Property": "q", "UInt64Property": "Q",
    "FloatProperty": "f", "DoubleProperty": "d",
}  # fmt: skip
_INTEGERS = {kind: _number(code) for kind, code in _NUMBER_CODES.items() if code not in "fd"}
_REALS = {kind: _number(code) for kind, code in _NUMBER_CODES.items() if code in "fd"}
_STRINGS = _kinds("Str", Cursor.string) | _kinds("Utf8Str AnsiStr", Cursor.utf8_string)
_HARD_PATHS = _kinds("Object ObjectPtr Class ClassPtr WeakObject Interface", PackageCursor.object_path)
_SOFT_PATHS = _kinds("SoftObject SoftClass", PackageCursor.soft_path) | _kinds(
    "AssetObject AssetClass", lambda cursor: cursor.string() or NONE
)
_MULTICAST = _kinds("MulticastDelegate MulticastInlineDelegate MulticastSparseDelegate", _delegates)

SCALARS: dict[str, Scalar] = {
    "BoolProperty": Scalar(
        FieldType(Kind.BOOL),
        {"BoolProperty": lambda cursor: cursor.byte() != 0},
        False,
        lambda text: text.lower() in ("true", "1"),
    ),
    **{
        kind: Scalar(integer_type(8 * calcsize(code), signed=code.islower()), _INTEGERS, 0, int)
        for kind, code in _NUMBER_CODES.items()
        if kind in _INTEGERS
    },
    "FloatProperty": Scalar(FieldType(Kind.FLOAT), _REALS, 0.0, float),
    "DoubleProperty": Scalar(FieldType(Kind.DOUBLE), _REALS, 0.0, float),
    **_family(Kind.NAME, NONE, {"NameProperty": PackageCursor.name}),
    **_family(Kind.STRING, "", _STRINGS),
    **_family(Kind.TEXT, "", {"TextProperty": read_text}),
    **dict.fromkeys(_HARD_PATHS, Scalar(FieldType(Kind.OBJECT), _HARD_PATHS | _SOFT_PATHS, NONE)),
    **dict.fromkeys(_SOFT_PATHS, Scalar(FieldType(Kind.SOFT_OBJECT), _HARD_PATHS | _SOFT_PATHS, NONE)),
    "ClassProperty": Scalar(FieldType(Kind.OBJECT, is_class=True), _HARD_PATHS | _SOFT_PATHS, NONE),
    "SoftClassProperty": Scalar(FieldType(Kind.SOFT_OBJECT, is_class=True), _HARD_PATHS | _SOFT_PATHS, NONE),
    **_family(Kind.STRING, "0" * 32, {"LazyObjectProperty": Cursor.guid}),
    **_family(Kind.STRING, NONE, {"DelegateProperty": _delegate}),
    **_family(Kind.STRING, NONE, {"FieldPathProperty": _field_path}),
    **dict.fromkeys(_MULTICAST, Scalar(FieldType(Kind.ARRAY, element=FieldType(Kind.STRING)), _MULTICAST, [])),
}
