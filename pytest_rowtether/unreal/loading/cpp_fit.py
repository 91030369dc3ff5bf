"""Fits the types that an asset stores to those that the C++ headers declare, as loading it does."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pytest_rowtether.unreal.cpp.code import Unreadable, is_in_cpp
from pytest_rowtether.unreal.cpp.declarations import Enum
from pytest_rowtether.unreal.cpp.definitions import Definition, Definitions
from pytest_rowtether.unreal.loading.conversions import Convert, Loads, conversion, converter, innermost
from pytest_rowtether.unreal.loading.field_names import likely_heirs, targets
from pytest_rowtether.unreal.loading.places import Fate, Loss, Place, Variant, Within, number_losses
from pytest_rowtether.unreal.values import (
    LATER_CPP_DEFAULT,
    NUMBERS,
    STRUCT_TYPE,
    UNTYPED,
    FieldType,
    Kind,
    Pairs,
    Value,
)


class Fitted(NamedTuple):
    type: FieldType
    convert: Convert | None = None
    """Makes a stored value into the loaded one. None if they are the same."""


class Filling(NamedTuple):
    """Where a loaded field gets its value."""

    fitted: Fitted
    stored_as: str | None
    """None if it gets its default."""

    @property
    def default(self) -> Value:
        return LATER_CPP_DEFAULT if self.fitted.type.default is None else self.fitted.type.default


class LoadedField(NamedTuple):
    """A stored field that a struct of the project takes."""

    place: Place
    struct: str
    name: str
    """As the header has it."""
    stored: FieldType


@dataclass
class Fit:
    """One table's row type, fitted."""

    definitions: Definitions
    losses: list[Loss] = field(default_factory=list)
    unclaimed: list[Loss] = field(default_factory=list)
    """Stored fields that no header declares, and that a base outside the project or the struct's own code may load."""
    loaded: list[LoadedField] = field(default_factory=list)
    held_structs: list[tuple[Place, str]] = field(default_factory=list)
    """Where InstancedStructs hold each struct, and its path after redirects."""
    enums: list[tuple[Place, FieldType]] = field(default_factory=list)
    """Each place that stores a C++ enum whose enumerators are known."""
    unreadable: dict[str, Unreadable] = field(default_factory=dict)
    structs: dict[str, Definition] = field(default_factory=dict)
    """The definitions that were used, by the struct's name."""

    def members(self, stored: FieldType, declared: FieldType, place: Place = (), path: str = "") -> dict[str, Filling]:
        """`declared` is a struct of the project, or `UNTYPED` for one that is taken as it is stored.

        `path` is the struct's object path, if the asset gives it.
        """
        if declared.kind is Kind.UNTYPED:
            return {
                name: Filling(self._fit(type, UNTYPED, (*place, name)), name) for name, type in stored.members.items()
            }
        definition = self.structs[declared.name] = self.definitions.by_name[declared.name]
        self.unreadable |= {error.name: error for error in definition.unreadable}
        names = {name.lower(): name for name in declared.members}
        deprecated = set(map(str.lower, definition.deprecated))
        has_others = not definition.is_whole or definition.stores_itself
        origins: dict[str, Filling] = {}
        order: list[str] = []
        left: list[Loss] = []
        for name, target in targets(stored, definition, path, self.definitions.redirects):
            type, inner, own = stored.members[name], (*place, name), names.get(target.lower())
            order.append(own or type.redirected_from or name)
            if own:
                is_one_item = own in definition.fixed_arrays and type.kind is not Kind.ARRAY
                origins[own] = self._member(
                    type, UNTYPED if is_one_item else declared.members[own], inner, declared.name
                )
                self.loaded.append(LoadedField(inner, declared.name, own, type))
                continue
            fate = Fate.DEPRECATED if target.lower() in deprecated else Fate.REMOVED
            if name == STRUCT_TYPE or fate is Fate.DEPRECATED or has_others:
                origins[name] = Filling(Fitted(type), name)
            if name != STRUCT_TYPE:
                left.append(Loss(fate, inner, declared.name, type, via=target if target != order[-1] else ""))
        heirs = likely_heirs(order, {loss.name: loss.stored for loss in left}, definition) if left else {}
        for loss in left:
            heir = heirs.get(loss.name, "")
            losses = self.unclaimed if has_others and loss.fate is Fate.REMOVED else self.losses
            losses.append(loss._replace(successor=heir, declared=declared.members.get(heir)))
        return origins | {
            name: Filling(Fitted(type), None) for name, type in declared.members.items() if name not in origins
        }

    def struct_at(self, path: str) -> FieldType:
        """`UNTYPED` unless the project's headers settle what the struct holds."""
        return self._look_up(path) if is_in_cpp(path) else UNTYPED

    def _look_up(self, name: str) -> FieldType:
        try:
            struct = self.definitions.code.struct(name)
            return self.definitions.struct(struct).type if struct else UNTYPED
        except Unreadable as error:
            self.unreadable[error.name] = error
            return UNTYPED

    def _member(self, stored: FieldType, declared: FieldType, place: Place, struct: str) -> Filling:
        loads = self._conversion(stored, declared)
        if loads is not Loads.YES:
            self.losses.append(
                Loss(Fate.RETYPED if loads is Loads.NO else Fate.UNSURE, place, struct, stored, declared)
            )
            return Filling(Fitted(declared), None)
        self.losses += number_losses(stored, declared, place, struct)
        type, convert = self._fit(stored, declared, place)
        type = replace(type, display_name=declared.display_name, default=declared.default)
        return Filling(Fitted(type, convert), str(place[-1]))

    def _conversion(self, stored: FieldType, declared: FieldType) -> Loads:
        """A struct of the project may convert values itself. An enum's values become numbers only while it exists."""
        loads, old, new = conversion(stored, declared), innermost(stored), innermost(declared)
        if loads is Loads.NO and (own := self.definitions.by_name.get(new.name)):
            return Loads.MAYBE if own.converts_itself else loads
        if loads is Loads.YES and old.kind is Kind.ENUM and new.kind in NUMBERS:
            return loads if self._declared_enum(old.name) else Loads.MAYBE
        return loads

    def _fit(self, stored: FieldType, declared: FieldType, place: Place) -> Fitted:
        """For two types that the engine converts."""
        if stored.variants:
            return self._variants(stored, place)
        if stored.kind is Kind.UNTYPED:  # such as the elements of arrays that are all empty
            return Fitted(stored if declared.kind is Kind.UNTYPED else declared)
        if declared.kind not in (stored.kind, Kind.UNTYPED):
            if declared.kind is Kind.STRUCT:
                return Fitted(stored)
            return Fitted(declared, converter(stored, declared))
        if declared.is_class or declared.asset_class:
            return Fitted(replace(stored, is_class=declared.is_class, asset_class=declared.asset_class))
        if declared.bounds:
            return Fitted(replace(stored, bounds=declared.bounds))
        if stored.kind is Kind.ENUM:
            return Fitted(self._enum(stored, declared, place))
        if stored.kind is Kind.STRUCT:
            return self._struct(stored, declared, place)
        return self._collection(stored, declared, place) if stored.element else Fitted(stored)

    def _declared_enum(self, name: str) -> Enum | None:
        try:
            return self.definitions.code.enum(name) if name else None
        except Unreadable as error:
            self.unreadable[error.name] = error
            return None

    def _enum(self, stored: FieldType, declared: FieldType, place: Place) -> FieldType:
        if declared.kind is Kind.UNTYPED and not stored.choices and (own := self._declared_enum(stored.name)):
            declared = self.definitions.enum(own)
        if not declared.choices:
            if enum := self._declared_enum(declared.name):  # Flags, whose cells may hold several entries.
                self.enums.append(
                    (place, replace(declared, choices={each.name: each.name for each in enum.enumerators}))
                )
            return stored
        self.enums.append((place, declared))
        default = declared.default if stored.default is None and not stored.stored_name else stored.default
        return replace(stored, name=declared.name, choices=declared.choices, default=default)

    def _struct(self, stored: FieldType, declared: FieldType, place: Place, path: str = "") -> Fitted:
        if declared.kind is Kind.UNTYPED and not any(each.stored_name for each in stored.members.values()):
            declared = self._look_up(f"F{stored.name}")
        definition = self.definitions.by_name.get(declared.name)
        if definition is None or (definition.stores_itself and not stored.members):
            declared = UNTYPED
        origins = self.members(stored, declared, place, path)
        members = {name: origin.fitted.type for name, origin in origins.items()}
        type = replace(stored, name=stored.name or declared.name, members=members)
        if is_unchanged(stored, origins):
            return Fitted(type)

        def convert(value: Value) -> Value:
            if not isinstance(value, dict):
                return value
            return {
                name: _apply(origin.fitted, value[origin.stored_as]) if origin.stored_as in value else origin.default
                for name, origin in origins.items()
            } | ({STRUCT_TYPE: value[STRUCT_TYPE]} if STRUCT_TYPE in value else {})

        return Fitted(replace(type, default=stored.default and convert(stored.default)), convert)

    def _collection(self, stored: FieldType, declared: FieldType, place: Place) -> Fitted:
        within = Within.VALUES if stored.key else Within.ELEMENTS
        element = self._fit(stored.element or UNTYPED, declared.element or UNTYPED, (*place, within))
        key = self._fit(stored.key or UNTYPED, declared.key or UNTYPED, (*place, Within.KEYS))

        def convert(value: Value) -> Value:
            if isinstance(value, Pairs):
                return Pairs([(_apply(key, name), _apply(element, item)) for name, item in value.entries])
            return [_apply(element, item) for item in value] if isinstance(value, list) else value

        type = replace(stored, element=element.type, key=stored.key and key.type)
        return Fitted(type, convert if element.convert or key.convert else None)

    def _variants(self, stored: FieldType, place: Place) -> Fitted:
        variants = {}
        for saved, held in stored.variants.items():
            inner, path = (*place, Variant(saved)), self.definitions.redirects.struct(saved)
            self.held_structs.append((inner, path))
            variants[saved] = self._struct(held, self.struct_at(path), inner, path)

        def convert(value: Value) -> Value:
            fitted = variants.get(str(value.get(STRUCT_TYPE))) if isinstance(value, dict) else None
            return _apply(fitted, value) if fitted else value

        type = replace(stored, variants={path: fitted.type for path, fitted in variants.items()})
        return Fitted(type, convert if any(fitted.convert for fitted in variants.values()) else None)


def is_unchanged(stored: FieldType, origins: Mapping[str, Filling]) -> bool:
    """Whether each value loads as it is stored."""
    return origins.keys() == stored.members.keys() and all(
        origin.stored_as == name and not origin.fitted.convert for name, origin in origins.items()
    )


def _apply(fitted: Fitted, value: Value) -> Value:
    return fitted.convert(value) if fitted.convert else value
