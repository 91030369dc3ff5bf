"""What the assets of Blueprint structs and enums declare."""

from struct import Struct
from typing import NamedTuple

from pytest_rowtether import limits
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.unreal.assets.codec import CodecFactory
from pytest_rowtether.unreal.assets.cursor import INT64, Undecodable
from pytest_rowtether.unreal.assets.package import NONE, Export, Package, PackageCursor
from pytest_rowtether.unreal.assets.structs import TOO_WIDE, read_properties
from pytest_rowtether.unreal.assets.tags import TOO_DEEP, PropertyType, named_type, read_object_tags
from pytest_rowtether.unreal.assets.versions import Custom
from pytest_rowtether.unreal.values import Pairs, Unknown, Value

_PIN_KINDS = {
    "bool": "Bool", "int": "Int", "int64": "Int64", "float": "Float", "double": "Double",
    "name": "Name", "string": "Str", "text": "Text",
    "object": "Object", "class": "Class", "interface": "Interface",
    "softobject": "SoftObject", "softclass": "SoftClass", "asset": "SoftObject", "assetclass": "SoftClass",
    "fieldpath": "FieldPath", "delegate": "Delegate", "mcdelegate": "MulticastDelegate",
}  # fmt: skip
_FIELD_TAIL_BYTES = {
    "Bool": 6, "Class": 8, "SoftClass": 8, "FieldPath": 8,
    "Byte": 4, "Enum": 4, "Struct": 4, "Interface": 4,
    "Object": 4, "ObjectPtr": 4, "SoftObject": 4, "WeakObject": 4, "LazyObject": 4,
    "Delegate": 4, "MulticastDelegate": 4, "MulticastInlineDelegate": 4,
}  # fmt: skip
_INNER_FIELDS = {"Enum": 1, "Array": 1, "Set": 1, "Optional": 1, "Map": 2}
_FIELD_LAYOUT_BYTES = 27
_BYTE = Struct("<B")


class Variable(NamedTuple):
    name: str
    stored_name: str
    type: PropertyType
    default_text: str


class StructAsset(NamedTuple):
    name: str
    variables: list[Variable]
    defaults: PackageCursor | None
    """At the default instance, which older assets and those with a compile error lack."""


def read_struct_asset(package: Package, data: bytes, make: CodecFactory) -> StructAsset:
    export = _export(package, "UserDefinedStruct", "struct")
    editor_data = _export(package, "UserDefinedStructEditorData", "struct")
    descriptions = read_properties(package.body(editor_data, data), make).get("VariablesDescriptions", [])
    if not isinstance(descriptions, list):
        raise Undecodable("its variables cannot be read")
    if len(descriptions) > limits.COLUMNS:
        raise Unavailable(f"{TOO_WIDE}; split the struct")
    variables = [_variable(description) for description in descriptions]
    return StructAsset(export.name, variables, _default_instance(package.body(export, data)))


def read_enum_asset(package: Package, data: bytes, make: CodecFactory) -> tuple[str, dict[str, str]]:
    """The enum's name, and its display names by stored name in the order of their values."""
    export = _export(package, "UserDefinedEnum", "enum")
    cursor = package.body(export, data)
    properties = read_properties(cursor, make)
    cursor.skip(4 * (not package.has(Custom.NO_NEXT_FIELD)))
    value_layout = INT64 if package.has(Custom.WIDE_ENUM_VALUES) else _BYTE
    entries = [(cursor.name().rpartition("::")[2], cursor.unpack(value_layout)) for _ in range(cursor.count(9))]
    if entries and entries[-1][0].endswith("_MAX"):
        entries.pop()
    by_name, in_order = properties.get("DisplayNameMap", Pairs([])), properties.get("DisplayNames", [])
    if not isinstance(by_name, Pairs) or not isinstance(in_order, list):
        raise Undecodable("its display names cannot be read")
    shown = {name: str(text) for (name, _), text in zip(entries, in_order, strict=False)}
    shown |= {str(name): str(text) for name, text in by_name.entries}
    return export.name, {name: shown.get(name) or name for name, _ in sorted(entries, key=lambda entry: entry[1])}


def _export(package: Package, class_name: str, noun: str) -> Export:
    export = package.export_of_class(class_name)
    if export is None:
        raise Unavailable(f"it is not a Blueprint {noun}; restore the {noun}'s asset")
    return export


def _variable(description: Value) -> Variable:
    stored_name = _text(description, "VarName")
    declared = _pin_type(description, "")
    container = _text(description, "ContainerType")
    for name in ("Array", "Set", "Map"):
        if container == name or _member(description, f"bIs{name}") is True:
            value = (_pin_type(_member(description, "PinValueType"), "Terminal"),) if name == "Map" else ()
            declared = PropertyType(f"{name}Property", inner=(declared, *value))
            break
    name = _text(description, "FriendlyName") or stored_name.rsplit("_", 2)[0]
    return Variable(name, stored_name, declared, _text(description, "DefaultValue"))


def _pin_type(pin: Value, prefix: str) -> PropertyType:
    category = _text(pin, f"{prefix}Category").lower()
    path = _text(pin, f"{prefix}SubCategoryObject") or NONE
    if category == "struct":
        return named_type("StructProperty", path)
    if category in ("byte", "enum"):
        return named_type("ByteProperty", path)
    if category == "real":
        category = "float" if _text(pin, f"{prefix}SubCategory") == "float" else "double"
    return PropertyType(f"{_PIN_KINDS.get(category, category)}Property")


def _member(struct: Value, name: str) -> Value:
    if not isinstance(struct, dict) or isinstance(member := struct.get(name, ""), Unknown):
        raise Undecodable("one of its variables cannot be read")
    return member


def _text(struct: Value, name: str) -> str:
    return str(_member(struct, name))


def _default_instance(cursor: PackageCursor) -> PackageCursor | None:
    package = cursor.package
    if not package.has(Custom.STRUCT_DEFAULTS):
        return None
    read_object_tags(cursor)
    cursor.skip(4)  # the parent struct
    cursor.skip(4 * cursor.count(4))  # children
    if package.has(Custom.INLINE_FIELDS):
        for _ in range(cursor.count()):
            _skip_field(cursor, 0)
    cursor.skip(4)  # the size of its bytecode in memory
    cursor.skip(cursor.count() + 4)  # the bytecode, and the struct's flags
    return cursor if cursor.left else None


def _skip_field(cursor: PackageCursor, depth: int) -> None:
    if depth > limits.NESTING:
        raise Undecodable(TOO_DEEP)
    kind = cursor.name().removesuffix("Property")
    if kind == NONE:
        return
    cursor.skip(12)  # its name and flags
    for _ in range(cursor.count(12) if cursor.bool32() else 0):  # metadata
        cursor.skip(8)
        cursor.skip_string()
    cursor.skip(_FIELD_LAYOUT_BYTES + _FIELD_TAIL_BYTES.get(kind, 0))
    for _ in range(_INNER_FIELDS.get(kind, 0)):
        _skip_field(cursor, depth + 1)
