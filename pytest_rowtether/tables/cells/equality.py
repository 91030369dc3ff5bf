"""When two values are the same."""

import re
from collections.abc import Hashable, Iterator
from itertools import repeat

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.memo import remembered
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array, text
from pytest_rowtether.tables.cells import compound, scalars
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.cells.decoding import EXACT_INTEGERS, decode
from pytest_rowtether.unreal.paths import field_key
from pytest_rowtether.unreal.values import COLLECTIONS, NUMBERS, UNTYPED, FieldType, Kind, Pairs, Unknown, Value

UNORDERED = ("Set", "GameplayTagContainer")
_ZERO = pa.scalar(0.0, pa.float64())


def canonical(value: Value, type: FieldType = UNTYPED, *, ignore_case: bool = False) -> Hashable:
    """Equal for values that the engine holds alike. Letter case counts in strings, texts and untyped words."""

    def inner(item: Value, item_type: FieldType | None) -> Hashable:
        return canonical(item, item_type or UNTYPED, ignore_case=ignore_case)

    if isinstance(value, str):
        if type.kind not in (Kind.STRING, Kind.TEXT) and value.lower() == "none":
            return ""
        return value if type.kind in (Kind.STRING, Kind.TEXT, Kind.UNTYPED) and not ignore_case else value.lower()
    if isinstance(value, dict):
        types = type.variant(value).members
        members = ((field_key(name), inner(item, types.get(name))) for name, item in value.items())
        return frozenset(member for member in members if member[1] != "") or ""
    if isinstance(value, Pairs):
        return frozenset((inner(key, type.key), inner(item, type.element)) for key, item in value.entries) or ""
    if isinstance(value, list):
        elements = tuple(inner(item, type.element) for item in value)
        return (frozenset(elements) if type.name in UNORDERED else elements) or ""
    return (Unknown, value.trace) if isinstance(value, Unknown) else value


def differ(one: Value, other: Value, type: FieldType) -> bool:
    """Whether two values of a type have different canonical forms. It stops at the first part that decides."""
    if isinstance(one, dict) and isinstance(other, dict) and one.keys() == other.keys() and not type.variants:
        for name, value in one.items():
            if value != other[name] and differ(value, other[name], type.members.get(name, UNTYPED)):
                return True
        return False
    if isinstance(one, list) and isinstance(other, list) and type.name not in UNORDERED:
        return len(one) != len(other) or any(map(differ, one, other, repeat(type.element or UNTYPED)))
    return one != other and (isinstance(one, int | float) or canonical(one, type) != canonical(other, type))


def holds_nothing(value: Value) -> bool:
    """Whether a value's canonical form is empty, without making that form."""
    if isinstance(value, dict):
        return all(not isinstance(member, int | float) and holds_nothing(member) for member in value.values())
    return not value or (not isinstance(value, list) and not canonical(value))


def is_zero(value: Value) -> bool:
    """Whether a value is zero, false or empty throughout."""
    return all(map(is_zero, value.values())) if isinstance(value, dict) else not canonical(value)


def unknown_parts(value: Value) -> Iterator[Unknown]:
    if isinstance(value, Pairs):
        value = [item for entry in value.entries for item in entry]
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from unknown_parts(part)
    elif isinstance(value, Unknown):
        yield value


def first_unknown(value: Value) -> Unknown | None:
    return next(unknown_parts(value), None)


@remembered
def identities(cells: Cells) -> Array:
    """One string for each value, the same for values that a rule counts as equal; null where it is unknown."""
    if cells.kind is Kind.BOOL:
        return pc.cast(scalars.truths(cells), pa.string())
    if cells.kind in NUMBERS or (cells.kind is Kind.UNTYPED and _all_numbers(cells)):
        numbers = scalars.numbers(cells)
        large = pc.greater_equal(pc.abs(numbers), pc.cast(pa.scalar(EXACT_INTEGERS, pa.int64()), pa.float64()))
        found = pc.if_else(large, cells.text(), pc.cast(pc.add(numbers, _ZERO), pa.string()))
        return pc.if_else(pc.equal(cells.text(), text("")), text(""), found)
    if scalars.are_handles(cells) or not _is_compound(cells):
        return scalars.folded(cells)
    seen: dict[Hashable, str] = {"": ""}

    def identity(value: Value) -> str:
        return seen.setdefault(canonical(value, cells.type, ignore_case=True), f"#{len(seen)}")

    return arrays.strings(None if first_unknown(value) else identity(value) for value in decode(cells))


def _is_compound(cells: Cells) -> bool:
    if cells.kind is not Kind.UNTYPED:
        return cells.kind in COLLECTIONS or cells.kind is Kind.STRUCT
    return compound.is_collection(cells) or bool(compound.member_names(cells))


def _all_numbers(cells: Cells) -> bool:
    """`007` is an id, not seven."""
    number = rf"^(?:{scalars.NUMBER})?$"
    if not len(cells) or not re.match(number, cells.raw[0].as_py().strip()):
        return False
    others = pc.match_substring_regex(cells.text(), number).false_count
    return not others and not pc.match_substring_regex(cells.text(), r"^0[0-9]|[eE]").true_count
