"""Whether importing a written value gives a stored one, allowing for what text cannot express."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from pytest_rowtether.tables.cells.compound import HIDDEN_DEFAULT
from pytest_rowtether.tables.cells.equality import UNORDERED, canonical, unknown_parts
from pytest_rowtether.unreal.loading.places import is_blank
from pytest_rowtether.unreal.paths import field_key
from pytest_rowtether.unreal.values import (
    CPP_DEFAULTS,
    LATER_CPP_DEFAULT,
    UNTYPED,
    FieldType,
    Kind,
    Pairs,
    Unknown,
    Value,
)

_EXPORTED_DECIMALS = 6
_EXPORT_ROUNDING = 0.51e-6
_FLOAT_ROUNDING = 1.3e-7
_DOUBLE_ROUNDING = 1e-14


class Mismatch(NamedTuple):
    stored: Value
    written: Value
    type: FieldType


def mismatches(stored: Value, written: Value, type: FieldType) -> Iterator[Mismatch]:
    """The smallest parts that differ. A hidden default is taken to be zero, or for a member, whatever is stored."""
    if stored == LATER_CPP_DEFAULT and not isinstance(written, int | float) and is_blank(written):
        return  # The field is newer than both.
    if written == HIDDEN_DEFAULT:
        if stored and stored not in CPP_DEFAULTS:
            yield Mismatch(stored, written, type)
    elif (parts := _parts(stored, written, type)) is not None:
        for part in parts:
            if part.written != HIDDEN_DEFAULT:
                yield from mismatches(*part)
    elif not _same(stored, written, type):
        yield Mismatch(stored, written, type)


def miswritten_parts(written: Value) -> Iterator[Unknown]:
    """The parts that cannot be read, as opposed to those that are left out."""
    return (part for part in unknown_parts(written) if part != HIDDEN_DEFAULT)


def _parts(stored: Value, written: Value, type: FieldType) -> list[Mismatch] | None:
    """Each part beside its counterpart; None if the two do not have the same parts."""
    element = type.element or UNTYPED
    if isinstance(stored, dict) and isinstance(written, dict):
        members = {field_key(name): value for name, value in stored.items()}
        return [
            Mismatch(members.get(field_key(name), ""), value, type.members.get(name, UNTYPED))
            for name, value in written.items()
        ]
    if isinstance(stored, list) and isinstance(written, list) and type.name not in UNORDERED:
        pairs = zip(stored, written, strict=True)
        return [Mismatch(old, new, element) for old, new in pairs] if len(stored) == len(written) else None
    if isinstance(stored, Pairs) and isinstance(written, Pairs):
        old, new = (
            {canonical(key, type.key or UNTYPED): value for key, value in side.entries} for side in (stored, written)
        )
        return [Mismatch(old[key], new[key], element) for key in new] if old.keys() == new.keys() else None
    return None


def _same(stored: Value, written: Value, type: FieldType) -> bool:
    if written == [] and stored == ["None"]:  # Older engines import `()` as a list of one empty name.
        return True
    if isinstance(written, float) and isinstance(stored, int | float):
        relative = _DOUBLE_ROUNDING if type.kind is Kind.DOUBLE else _FLOAT_ROUNDING
        may_be_rounded = round(written, _EXPORTED_DECIMALS) == written
        return math.isclose(written, stored, rel_tol=relative, abs_tol=_EXPORT_ROUNDING if may_be_rounded else 0)
    if isinstance(written, str) and isinstance(stored, str):  # Git may have changed the line ends.
        written, stored = written.replace("\r\n", "\n"), stored.replace("\r\n", "\n")
    return canonical(written, type) == canonical(stored, type)
