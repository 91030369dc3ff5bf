"""Names a place at any depth of a row, and finds the values there."""

from collections.abc import Iterable, Iterator
from enum import Enum
from typing import NamedTuple

from pytest_rowtether.unreal.values import STRUCT_TYPE, FieldType, Pairs, Unknown, Value


class Within(Enum):
    ELEMENTS = ""
    KEYS = "Key"
    VALUES = "Value"


class Variant(NamedTuple):
    """Those values of an InstancedStruct that hold one struct."""

    path: str


Place = tuple[str | Within | Variant, ...]
"""The steps from a row to a value. The first is a field, and a string is a member's name."""


class Change(Enum):
    REMOVED = "removed"
    RETYPED = "retyped"
    ROUNDED = "rounded"
    """A field of real numbers holds whole ones now."""


class Loss(NamedTuple):
    """A field whose stored values the engine no longer loads as they are."""

    change: Change
    place: Place
    struct: str
    """The name that assets have for the struct that the field belongs to."""
    stored: FieldType
    declared: FieldType | None = None
    """What the field is now; for a removed one, what its successor is."""
    successor: str = ""
    """The field that seems to have taken the place of a removed one."""

    def with_no_successor(self) -> "Loss":
        return self._replace(successor="", declared=None)


def label(place: Place) -> str:
    """As a rule would write it, such as `Drops.Count`."""
    steps = (step.value if isinstance(step, Within) else step for step in place if not isinstance(step, Variant))
    return ".".join(filter(None, steps))


def values_at(cells: Iterable[Value], place: Place) -> Iterator[Value]:
    """`cells` are values of the field that `place` begins with."""
    for step in place[1:]:
        cells = [inner for value in cells for inner in _step(value, step)]
    return iter(cells)


def _step(value: Value, step: str | Within | Variant) -> Iterator[Value]:
    if isinstance(value, dict):
        if isinstance(step, Variant) and value.get(STRUCT_TYPE) == step.path:
            yield value
        elif isinstance(step, str) and step in value:
            yield value[step]
    elif isinstance(value, list):
        yield from value
    elif isinstance(value, Pairs):
        yield from (entry[step is Within.VALUES] for entry in value.entries)


def leaves(value: Value) -> Iterator[Value]:
    """The members of a struct at any depth, or the value itself. An unknown with no trace was never stored."""
    if isinstance(value, dict):
        for member in value.values():
            yield from leaves(member)
    elif not isinstance(value, Unknown) or value.trace:
        yield value


def is_blank(value: Value) -> bool:
    return all(leaf in (0, "", "None", [], Pairs([]), "0" * 32) for leaf in leaves(value))
