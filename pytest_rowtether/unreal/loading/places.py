"""Names a place at any depth of a row, and finds the values there."""

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from pytest_rowtether.unreal.loading.conversions import may_be_out_of_range
from pytest_rowtether.unreal.values import STRUCT_TYPE, FieldType, Kind, Pairs, Unknown, Value


class Within(Enum):
    ELEMENTS = ""
    KEYS = "Key"
    VALUES = "Value"


class Variant(NamedTuple):
    """Those values of an InstancedStruct that hold one struct."""

    path: str


Place = tuple[str | Within | Variant, ...]
"""The steps from a row to a value. The first is a field, and a string is a member's name."""


class Fate(Enum):
    """What has become of a field since its values were stored."""

    REMOVED = auto()
    DEPRECATED = auto()
    """It still loads, and is no longer saved."""
    RETYPED = auto()
    UNSURE = auto()
    """It has another type, which may or may not load the values."""
    NARROWED = auto()
    """It holds a smaller range of numbers, or an enum in their place."""
    ROUNDED = auto()
    """It holds whole numbers in place of real ones, or bools in place of whole ones."""


class Loss(NamedTuple):
    """A field whose stored values the engine no longer loads as they are."""

    fate: Fate
    place: Place
    struct: str
    """The name that assets have for the struct that the field belongs to."""
    stored: FieldType
    declared: FieldType | None = None
    """What the field is now; for a removed one, what its successor is."""
    successor: str = ""
    """The field that seems to have taken the place of a removed one."""
    via: str = ""
    """The name that a redirect leads a removed field to, in vain."""

    @property
    def name(self) -> str:
        """The field's, as the asset stores it."""
        return self.stored.redirected_from or str([step for step in self.place if isinstance(step, str)][-1])

    def with_no_successor(self) -> "Loss":
        return self._replace(successor="", declared=None)


def number_losses(stored: FieldType, declared: FieldType, place: Place, struct: str) -> Iterator[Loss]:
    """For a field that converts: the places in it where some numbers may not arrive as they are."""
    if stored.key and declared.key:
        yield from number_losses(stored.key, declared.key, (*place, Within.KEYS), struct)
    if stored.element and declared.element:
        within = Within.VALUES if stored.key else Within.ELEMENTS
        yield from number_losses(stored.element, declared.element, (*place, within), struct)
    if may_be_out_of_range(stored, declared):
        yield Loss(Fate.NARROWED, place, struct, stored, declared)
    if (stored.kind, declared.kind) in ((Kind.FLOAT, Kind.INT), (Kind.DOUBLE, Kind.INT), (Kind.INT, Kind.BOOL)):
        yield Loss(Fate.ROUNDED, place, struct, stored, declared)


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
