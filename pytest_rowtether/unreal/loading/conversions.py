"""Which stored types the engine converts when a field has another type now. What is not listed here is lost.

The list follows the engine's `ConvertFromType` and `SerializeFromMismatchedTag` methods.
"""

import re
from collections.abc import Callable
from enum import IntEnum
from math import isfinite

from pytest_rowtether.unreal.values import HANDLE_TABLES, NUMBERS, FieldType, Kind, Unknown, Value

Convert = Callable[[Value], Value]


class Loads(IntEnum):
    NO = 0
    MAYBE = 1
    """It depends on something that no file shows."""
    YES = 2


_NUMBER = "bool int float double enum"  # A bool only in recent versions of the engine.
_PATH = "object string name"
_TAKES = {
    declared: stored.split()
    for declared, stored in {
        "bool": "int",
        "int": _NUMBER,
        "float": _NUMBER,
        "double": _NUMBER,
        "enum": "bool int",
        "name": "string text",
        "string": "text",
        "text": "name string",
        "object": "softObject",
        "softObject": "object FSoftObjectPath FSoftClassPath",
        "FSoftObjectPath": _PATH,
        "FSoftClassPath": _PATH,
        "FGameplayTag": "name",
        "FKey": "name",
        "FPrimaryAssetId": "name string",
        "FPrimaryAssetType": "name string",
        "FSlateColor": "FColor FLinearColor",
        "FScalableFloat": "bool int float",
        "FFrameNumber": "int",
        "FDeprecateSlateVector2D": "FVector2D FVector2f FVector2d",
        "FPerPlatformBool": "bool",
        "FPerPlatformInt": "int",
        "FPerPlatformFloat": "float",
        "FPerQualityLevelInt": "int",
        "FPerQualityLevelFloat": "float",
    }.items()
}
"""For each type, the others that it loads."""
_SHAPES = {
    f"F{name}": names
    for names in (
        "Vector Vector3f Vector3d",
        "Vector2D Vector2f Vector2d",
        "Vector4 Vector4f Vector4d",
        "Rotator Rotator3f Rotator3d",
        "Quat Quat4f Quat4d",
        "Plane Plane4f Plane4d",
        "Matrix Matrix44f Matrix44d",
        "Transform Transform3f Transform3d",
        "Box Box3f Box3d",
        "Box2D Box2f Box2d",
        "IntPoint Int32Point Int64Point",
        "IntVector Int32Vector Int64Vector",
        "IntVector2 Int32Vector2 Int64Vector2",
        "IntVector4 Int32Vector4 Int64Vector4",
    )
    for name in names.split()
}
"""Structs that differ only in precision, and load each other."""
_GUESSED = re.compile(f"F(GameplayTag|GameplayTagContainer|SoftObjectPath|{'|'.join(HANDLE_TABLES)})")
"""Before Unreal 5.4 a set or map does not name its struct, and the reader takes a lookalike for one of these."""


def conversion(stored: FieldType, declared: FieldType) -> Loads:
    """Whether values survive the change of their type. The members of two structs of one name are not looked at."""
    old, new = _spelling(stored), _spelling(declared)
    if Kind.UNTYPED in (old, new):
        return Loads.YES
    if stored.is_optional != declared.is_optional:
        return Loads.MAYBE
    if old.lower() == new.lower():
        return _of_parts(stored, declared)
    if stored.kind is Kind.ENUM and stored.name == new:  # An enum of an absent plugin, named like a struct.
        return Loads.YES
    if old in _TAKES.get(new, ()):
        return Loads.MAYBE if declared.kind is Kind.ENUM and not declared.numbers else Loads.YES
    is_unnamed_struct = old == "F" and new.startswith("F")
    is_same_shape = _SHAPES.get(old, old) == _SHAPES.get(new)
    return Loads.YES if is_unnamed_struct or is_same_shape or _is_renamed_blueprint(stored, declared) else Loads.NO


def _spelling(type: FieldType) -> str:
    """As `_TAKES` has it: a struct by its name in C++, and any other type by its kind."""
    if type.variants:
        return "FInstancedStruct"
    if type.kind is Kind.TAG:
        return "FGameplayTag"
    if type.kind is Kind.ARRAY and type.name == "Set":
        return "set"
    return f"F{type.name}" if type.kind is Kind.STRUCT or (type.name and type.kind is not Kind.ENUM) else type.kind


def _of_parts(stored: FieldType, declared: FieldType) -> Loads:
    if stored.kind is Kind.ENUM:  # Entries are loaded by name, so those of another enum must be known.
        is_same = stored.name.lower() in ("", declared.name.lower())
        return Loads.YES if is_same or declared.choices else Loads.MAYBE
    parts = [(old, new) for old, new in ((stored.element, declared.element), (stored.key, declared.key)) if old and new]
    if stored.key or stored.name == "Set":
        parts = [(old, new) for old, new in parts if not _may_be_lookalike(old, new)]
    return min((conversion(old, new) for old, new in parts), default=Loads.YES)


def _may_be_lookalike(stored: FieldType, declared: FieldType) -> bool:
    """Such as a struct that derives from `FGameplayTag`, and adds nothing."""
    is_opaque = declared.kind in (Kind.UNTYPED, Kind.STRUCT) and not declared.members
    return bool(_GUESSED.fullmatch(_spelling(stored))) and (is_opaque or declared.name == "SoftClassPath")


def _is_renamed_blueprint(stored: FieldType, declared: FieldType) -> bool:
    """A Blueprint struct is known by its members' Guids, whatever it is called. A row may store none of them."""
    old, new = (
        {member_guid(each) for each in type.members.values() if each.stored_name} for type in (stored, declared)
    )
    return stored.kind is declared.kind is Kind.STRUCT and bool(old & new or (new and not stored.members))


def member_guid(member: FieldType) -> str:
    """That of a Blueprint struct's member, which outlasts a rename."""
    return member.stored_name[-32:].lower()


def converter(stored: FieldType, declared: FieldType) -> Convert:
    """For single values of two kinds that the engine converts."""

    def convert(value: Value) -> Value:
        if isinstance(value, Unknown):
            return value
        if isinstance(value, int) and value in declared.numbers:
            return declared.numbers[value]
        if Kind.ENUM in (stored.kind, declared.kind) or not is_in_range(value, declared):
            return Unknown(f"it was saved as {stored}, and the field is now {declared}; save the table", str(value))
        if not isinstance(value, int | float):
            return value or ("" if declared.kind in (Kind.STRING, Kind.TEXT) else "None")
        if declared.kind is Kind.BOOL:
            return bool(value)
        return int(value) if declared.kind is Kind.INT and isfinite(value) else float(value)

    return convert


def is_in_range(value: Value, declared: FieldType) -> bool:
    """Whether a stored number is one that an integer or an enum can hold."""
    if not isinstance(value, int | float):
        return True
    if declared.kind is Kind.ENUM:
        return value in declared.numbers
    return not declared.bounds or (isfinite(value) and int(value) in declared.bounds)


def may_be_out_of_range(stored: FieldType, declared: FieldType) -> bool:
    """Whether `is_in_range` must be asked of the values."""
    if declared.kind is Kind.ENUM:
        return stored.kind in (Kind.INT, Kind.BOOL)
    if not (declared.bounds and stored.kind in NUMBERS):
        return False
    return not (stored.bounds and stored.bounds[0] in declared.bounds and stored.bounds[-1] in declared.bounds)


def innermost(type: FieldType) -> FieldType:
    return innermost(type.element) if type.element else type
