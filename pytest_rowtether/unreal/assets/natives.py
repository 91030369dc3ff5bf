"""The engine's structs that are stored without tags."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from pytest_rowtether.unreal import syntax
from pytest_rowtether.unreal.assets.codec import Budget, Codec, mismatch
from pytest_rowtether.unreal.assets.cursor import INT64, Cursor, Undecodable
from pytest_rowtether.unreal.assets.package import NONE, PackageCursor
from pytest_rowtether.unreal.assets.scalars import SCALARS, Reader
from pytest_rowtether.unreal.assets.tags import PropertyType
from pytest_rowtether.unreal.assets.versions import Ue5
from pytest_rowtether.unreal.values import FieldType, Kind, Pairs, Value

_TICKS_PER_SECOND = 10_000_000
_ALIASES = {"StringAssetReference": "SoftObjectPath", "StringClassReference": "SoftClassPath"}


@dataclass(frozen=True)
class Native(Codec):
    name: str
    type: FieldType
    reader: Reader
    from_text: Callable[[str], Value]

    def read(self, cursor: PackageCursor, stored: PropertyType, base: "Value | None") -> Value:
        if stored.kind != "StructProperty" or _ALIASES.get(stored.name, stored.name) not in ("", self.name):
            raise mismatch(stored)
        return self.reader(cursor)

    def parse(self, text: str, depth: int) -> Value:
        return self.from_text(text)

    def describe(self, budget: Budget, depth: int) -> FieldType:
        return self.type


def _part(kind: str) -> Native:
    scalar = SCALARS[kind]
    return Native("", scalar.type, scalar.readers[kind], lambda text: scalar.parse(text, 0))


def _record(name: str, parts: Mapping[str, Native], shown_order: str = "") -> Native:
    order = shown_order.split() or list(parts)
    readers = [(member, part.reader) for member, part in parts.items()]

    def read(cursor: PackageCursor) -> Value:
        value = {member: reader(cursor) for member, reader in readers}
        return {member: value[member] for member in order} if shown_order else value

    def parse(text: str) -> Value:
        # A Blueprint writes a vector or rotator as bare numbers: `1.0,2.0,3.0`.
        items = syntax.split(text if text.startswith("(") else f"({text})")
        given = {(member or place).lower(): item for place, (member, item) in zip(order, items, strict=False)}
        return {member: parts[member].from_text(given.get(member.lower(), "")) for member in order}

    return Native(name, FieldType(Kind.STRUCT, name, {member: parts[member].type for member in order}), read, parse)


def _records(names: str, members: str, part: Native) -> dict[str, Native]:
    return {name: _record(name, dict.fromkeys(members.split(), part)) for name in names.split()}


def _leaf(name: str, kind: Kind, reader: Reader, zero: str) -> Native:
    return Native(
        name, FieldType(kind, name, is_class=name == "SoftClassPath"), reader, lambda text: syntax.unquote(text) or zero
    )


def _date_time(cursor: PackageCursor) -> str:
    try:
        moment = datetime.min + timedelta(microseconds=cursor.unpack(INT64)[0] // 10)
    except OverflowError:
        raise Undecodable("its date is out of range") from None
    milliseconds = moment.microsecond // 1000
    return f"{moment.year:04}.{moment:%m.%d-%H.%M.%S}" + (f".{milliseconds:03}" if milliseconds else "")


def _timespan(cursor: PackageCursor) -> str:
    ticks = cursor.unpack(INT64)[0]
    seconds, fraction = divmod(abs(ticks), _TICKS_PER_SECOND)
    days, clock = divmod(seconds, 86400)
    sign = "-" if ticks < 0 else "+"
    return f"{sign}{days:08}.{clock // 3600:02}:{clock // 60 % 60:02}:{clock % 60:02}.{fraction * 100:09}"


def _read_tag_container(cursor: PackageCursor) -> Value:
    return [cursor.name() for _ in range(cursor.count(8))]


def _parse_tag_container(text: str) -> Value:
    tags = dict(syntax.split(text or "()")).get("GameplayTags") or "()"
    return [syntax.unquote(dict(syntax.split(tag)).get("TagName", NONE)) for _, tag in syntax.split(tags)]


def _per_platform(name: str, part: Native) -> Native:
    def read(cursor: PackageCursor) -> Value:
        is_cooked, default = cursor.bool32(), part.reader(cursor)
        count = 0 if is_cooked else cursor.count(12)
        return {"Default": default, "PerPlatform": Pairs([(cursor.name(), part.reader(cursor)) for _ in range(count)])}

    def parse(text: str) -> Value:
        return {
            "Default": part.from_text(dict(syntax.split(text or "()")).get("Default", "")),
            "PerPlatform": Pairs([]),
        }

    overrides = FieldType(Kind.MAP, key=FieldType(Kind.NAME), element=part.type)
    return Native(name, FieldType(Kind.STRUCT, name, {"Default": part.type, "PerPlatform": overrides}), read, parse)


def _geometry(part: Native, two: str, three: str, four: str, suffix: str) -> dict[str, Native]:
    """The shapes of one precision. `two` is the `2D` of `Vector2D` and `Box2D`, and so on."""
    shapes = {
        **_records(f"Vector{two}", "X Y", part),
        **_records(f"Vector{three}", "X Y Z", part),
        **_records(f"Rotator{three}", "Pitch Yaw Roll", part),
        **_records(f"Vector4{suffix} Quat{four} Plane{four}", "X Y Z W", part),
    }
    for size in (two, three):
        corner = shapes[f"Vector{size}"]
        validity = "bIsValid" if size == two else "IsValid"
        shapes[f"Box{size}"] = _record(f"Box{size}", {"Min": corner, "Max": corner, validity: _BOOL})
    return shapes | _records(f"Matrix{four and '4' + four}", "XPlane YPlane ZPlane WPlane", shapes[f"Plane{four}"])


_BOOL, _BYTE, _INT, _FLOAT, _DOUBLE = (_part(f"{kind}Property") for kind in ("Bool", "Byte", "Int", "Float", "Double"))
_REAL = Native(
    "",
    _DOUBLE.type,
    lambda cursor: (_DOUBLE if cursor.package.ue5 >= Ue5.DOUBLE_COORDINATES else _FLOAT).reader(cursor),
    _DOUBLE.from_text,
)
_CURVE_KEY = dict.fromkeys(["InterpMode", "TangentMode", "TangentWeightMode"], _BYTE) | dict.fromkeys(
    ["Time", "Value", "ArriveTangent", "ArriveTangentWeight", "LeaveTangent", "LeaveTangentWeight"], _FLOAT
)
_TAG_CONTAINER = FieldType(Kind.ARRAY, "GameplayTagContainer", element=FieldType(Kind.TAG))

_FIXED = {
    **_geometry(_FLOAT, "2f", "3f", "4f", "f"),
    **_geometry(_DOUBLE, "2d", "3d", "4d", "d"),
    **_records("DeprecateSlateVector2D", "X Y", _FLOAT),
    **_records("LinearColor", "R G B A", _FLOAT),
    **_records("IntPoint Int32Point IntVector2 Int32Vector2", "X Y", _INT),
    **_records("IntVector Int32Vector", "X Y Z", _INT),
    **_records("IntVector4 Int32Vector4", "X Y Z W", _INT),
    **_records("FrameNumber", "Value", _INT),
    **_records("NavAgentSelector", "PackedBits", _INT),
    **_records("SimpleCurveKey", "Time Value", _FLOAT),
    "RichCurveKey": _record("RichCurveKey", _CURVE_KEY),
    "Color": _record("Color", dict.fromkeys("BGRA", _BYTE), shown_order="R G B A"),
    "Guid": _leaf("Guid", Kind.STRING, Cursor.guid, "0" * 32),
    "DateTime": _leaf("DateTime", Kind.STRING, _date_time, "0001.01.01-00.00.00"),
    "Timespan": _leaf("Timespan", Kind.STRING, _timespan, "+00000000.00:00:00.000000000"),
    "SoftObjectPath": _leaf("SoftObjectPath", Kind.SOFT_OBJECT, PackageCursor.soft_path, NONE),
    "SoftClassPath": _leaf("SoftClassPath", Kind.SOFT_OBJECT, PackageCursor.soft_path, NONE),
    "GameplayTagContainer": Native("GameplayTagContainer", _TAG_CONTAINER, _read_tag_container, _parse_tag_container),
    "PerPlatformFloat": _per_platform("PerPlatformFloat", _FLOAT),
    "PerPlatformInt": _per_platform("PerPlatformInt", _INT),
    "PerPlatformBool": _per_platform("PerPlatformBool", Native("", _BOOL.type, Cursor.bool32, _BOOL.from_text)),
}


def _with_coordinates(kind: Kind) -> dict[str, Native]:
    """The width of a coordinate is that of the file being read, whichever file declared the field."""
    shapes = _geometry(Native("", FieldType(kind), _REAL.reader, _REAL.from_text), "2D", "", "", "")
    return _FIXED | shapes | _records("TwoVectors", "v1 v2", shapes["Vector"])


_UE5 = _with_coordinates(Kind.DOUBLE)
_UE4 = _with_coordinates(Kind.FLOAT) | _records(
    "Vector_NetQuantize Vector_NetQuantize10 Vector_NetQuantize100 Vector_NetQuantizeNormal", "X Y Z", _FLOAT
)


def native_struct(name: str, ue5: int) -> Native | None:
    return (_UE5 if ue5 >= Ue5.DOUBLE_COORDINATES else _UE4).get(_ALIASES.get(name, name))
