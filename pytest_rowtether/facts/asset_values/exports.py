"""The single values in one export of an asset: an object's properties, or a graph node's pins."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pytest_rowtether.facts.spots import Spot, spot_at, values_in
from pytest_rowtether.unreal import engine_classes
from pytest_rowtether.unreal.assets import pins as graph
from pytest_rowtether.unreal.assets.objects import Properties, leaves
from pytest_rowtether.unreal.assets.pins import Pin
from pytest_rowtether.unreal.paths import SUBSCRIPT
from pytest_rowtether.unreal.values import Kind, Value

_MEMBER_SUFFIX = re.compile(r"_\d+_[0-9A-F]{32}")
_KINDS = (Kind.NAME, Kind.STRING, Kind.INT, Kind.TAG, Kind.UNTYPED)
_CATEGORIES = ("name", "string", "int", "int64", "struct")
_SWITCHES = ("K2Node_SwitchName", "K2Node_SwitchString", "K2Node_SwitchInteger")
_COLLECTORS = ("K2Node_MakeArray", "K2Node_MakeSet", "K2Node_MakeMap", "K2Node_Select")


class StoredValue(NamedTuple):
    """A name, string or integer that an object or a graph node holds."""

    value: str
    spot: Spot
    field: str
    """Where it stands, for people: `Chest.Contents[1]`."""
    is_pin: bool = False
    in_table: str = ""
    """The package of the table that a node looks it up in, if the node says."""


def property_values(name: str, properties: Properties) -> Iterator[StoredValue]:
    for path, value, type, owner in leaves(properties):
        if type.kind in _KINDS and isinstance(value, str | int) and not owner.is_handle:
            plain = SUBSCRIPT.sub("", path) + ".TagName" * (type.kind is Kind.TAG and not path.endswith(".TagName"))
            if plain.partition(".")[0] not in engine_classes.EDITOR_PROPERTIES:
                yield StoredValue(str(value), spot_at(plain), f"{name}.{path}")


def pin_values(name: str, kind: str, values: dict[str, Value], pins: list[Pin]) -> Iterator[StoredValue]:
    """`kind` is the node's class, and `values` are its properties."""
    function, owner = (_member(values.get("FunctionReference"), part) for part in ("MemberName", "MemberParent"))
    is_shared = engine_classes.passes_values_on(owner, function)
    is_foreign = graph.never_runs(pins) or (engine_classes.is_engine_class(owner) and not is_shared)
    in_table = _table_of(pins)
    for pin in pins:
        label = _MEMBER_SUFFIX.sub("", pin.name)
        field = f"{name}{function and f' ({function})'}.{label}"
        if kind in _SWITCHES and not pin.is_input and pin.is_linked and pin.name != "Default":
            yield StoredValue(pin.name, Spot("", "", name, is_foreign), name, is_pin=True)
        elif pin.uses_default and pin.default and pin.category in _CATEGORIES:
            for path, value in values_in(pin.default, label):
                if kind in _COLLECTORS:
                    spot = Spot("", "", f"{name} {pin.name.partition(' ')[0] if kind == 'K2Node_MakeMap' else ''}")
                else:
                    spot = spot_at(f"{function}.{path}" if function and "." not in path else path, in_table)
                spot = spot._replace(is_foreign=is_foreign, is_shared=is_shared)
                table = in_table if pin.name == "RowName" and kind == graph.LOOKUP_NODE else ""
                yield StoredValue(value, spot, field, is_pin=True, in_table=table)
    yield from _local_variables(name, values.get("LocalVariables"))


def _table_of(pins: list[Pin]) -> str:
    """The package of the table that is typed into a node beside a row's name."""
    tables = (pin for pin in pins if pin.name in ("DataTable", "Table") and pin.uses_default)
    return next((pin.default_object.partition(".")[0] for pin in tables if pin.default_object != "None"), "")


def _local_variables(name: str, variables: "Value | None") -> Iterator[StoredValue]:
    """A function keeps their defaults as text, in its entry node."""
    for variable in variables if isinstance(variables, list) else ():
        for path, value in values_in(_member(variable, "DefaultValue"), _member(variable, "VarName")):
            yield StoredValue(value, spot_at(path), f"{name.partition('.')[0]}.{path}")


def _member(struct: "Value | None", name: str) -> str:
    value = struct.get(name) if isinstance(struct, dict) else None
    return value if isinstance(value, str) else ""
