"""Fits the types that an asset stores to those that the C++ headers declare, as loading it does."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pytest_rowtether.unreal.cpp.code import Unreadable, is_in_cpp
from pytest_rowtether.unreal.cpp.definitions import Definition, Definitions, has_own_format
from pytest_rowtether.unreal.loading.conversions import Convert, converter, innermost, loads_as
from pytest_rowtether.unreal.loading.places import Change, Loss, Place, Variant, Within
from pytest_rowtether.unreal.loading.successors import are_alike, successors
from pytest_rowtether.unreal.values import (
    LATER_CPP_DEFAULT,
    NUMBERS,
    PATHS,
    STRUCT_TYPE,
    UNTYPED,
    WORDS,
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


@dataclass
class Fit:
    """One table's row type, fitted."""

    definitions: Definitions
    losses: list[Loss] = field(default_factory=list)
    enums: list[tuple[Place, FieldType]] = field(default_factory=list)
    """Each place that stores a C++ enum whose enumerators are known."""
    unreadable: dict[str, Unreadable] = field(default_factory=dict)
    structs: dict[str, Definition] = field(default_factory=dict)
    """The definitions that were used, by the struct's name."""

    def members(self, stored: FieldType, declared: FieldType, place: Place = ()) -> dict[str, Filling]:
        """`declared` is a struct of the project, or `UNTYPED` for one that is taken as it is stored."""
        if declared.kind is Kind.UNTYPED:
            return {
                name: Filling(self._fit(type, UNTYPED, (*place, name)), name) for name, type in stored.members.items()
            }
        definition = self.structs[declared.name] = self.definitions.by_name[declared.name]
        self.unreadable |= {error.name: error for error in definition.unreadable}
        names = {name.lower(): name for name in declared.members}
        kept = {name.lower() for name in (*definition.deprecated, STRUCT_TYPE)}
        origins: dict[str, Filling] = {}
        order: list[str] = []
        removed: list[str] = []
        for name, type in stored.members.items():
            own = names.get(name.lower()) or names.get(self._redirected(definition, name).lower())
            order.append(own or name)
            if own:
                is_one_item = own in definition.fixed_arrays and type.kind is not Kind.ARRAY
                now = UNTYPED if is_one_item else declared.members[own]
                origins[own] = self._member(type, now, (*place, name), declared.name)
            elif name.lower() in kept or not definition.is_whole:
                origins[name] = Filling(Fitted(type), name)
            else:
                removed.append(name)
        heirs = _heirs(order, stored.members, definition) if removed else {}
        for name in removed:
            heir = heirs.get(name, "")
            loss = Loss(Change.REMOVED, (*place, name), declared.name, stored.members[name], declared.members.get(heir))
            self.losses.append(loss._replace(successor=heir))
        return origins | {
            name: Filling(Fitted(type), None) for name, type in declared.members.items() if name not in origins
        }

    def struct_at(self, path: str) -> FieldType:
        """`UNTYPED` unless the project's headers settle what the struct holds."""
        return self._look_up(path) if is_in_cpp(path) else UNTYPED

    def _look_up(self, name: str) -> FieldType:
        try:
            struct = self.definitions.code.struct(name)
            definition = self.definitions.struct(struct) if struct else None
        except Unreadable as error:
            self.unreadable[error.name] = error
            return UNTYPED
        return definition.type if definition and not has_own_format(definition) else UNTYPED

    def _redirected(self, definition: Definition, name: str) -> str:
        """A redirect may name the base that declares the field."""
        renamed = (self.definitions.redirects.field(owner.name[1:], name) for owner in definition.owners)
        return next((each for each in renamed if each != name), name)

    def _member(self, stored: FieldType, declared: FieldType, place: Place, struct: str) -> Filling:
        if not loads_as(stored, declared) or self._is_other_struct(stored, declared):
            self.losses.append(Loss(Change.RETYPED, place, struct, stored, declared))
            return Filling(Fitted(declared), None)
        if innermost(stored).kind in (Kind.FLOAT, Kind.DOUBLE) and innermost(declared).kind is Kind.INT:
            self.losses.append(Loss(Change.ROUNDED, place, struct, stored, declared))
        type, convert = self._fit(stored, declared, place)
        type = replace(type, display_name=declared.display_name, may_be_omitted=declared.may_be_omitted)
        return Filling(Fitted(replace(type, default=declared.default), convert), str(place[-1]))

    def _is_other_struct(self, stored: FieldType, declared: FieldType) -> bool:
        old, new = innermost(stored), innermost(declared)
        if not (old.kind is new.kind is Kind.STRUCT and old.name) or old.name.lower() == new.name.lower():
            return False
        # The engine converts among its own shapes, such as from `Vector` to `Vector3f`.
        return new.name in self.definitions.by_name or old.members.keys() != new.members.keys()

    def _fit(self, stored: FieldType, declared: FieldType, place: Place) -> Fitted:
        """For two types of which `loads_as` holds."""
        if stored.variants:
            return self._variants(stored, place)
        if stored.kind is Kind.UNTYPED:  # such as the elements of arrays that are all empty
            return Fitted(stored if declared.kind is Kind.UNTYPED else declared)
        if declared.kind not in (stored.kind, Kind.UNTYPED):
            if declared.kind is Kind.STRUCT:
                return Fitted(stored)
            return Fitted(declared, converter(stored.kind, declared.kind))
        if declared.is_class:
            return Fitted(replace(stored, is_class=True))
        if declared.bounds:
            return Fitted(replace(stored, bounds=declared.bounds))
        if stored.kind is Kind.ENUM:
            return Fitted(self._enum(stored, declared, place))
        if stored.kind is Kind.STRUCT:
            return self._struct(stored, declared, place)
        return self._collection(stored, declared, place) if stored.element else Fitted(stored)

    def _enum(self, stored: FieldType, declared: FieldType, place: Place) -> FieldType:
        if declared.kind is Kind.UNTYPED and not stored.choices:
            try:
                enum = self.definitions.code.enum(stored.name)
                declared = self.definitions.enum(enum) if enum else declared
            except Unreadable as error:
                self.unreadable[error.name] = error
        if not declared.choices:
            return stored
        self.enums.append((place, declared))
        default = declared.default if stored.default is None and not stored.stored_name else stored.default
        return replace(stored, name=declared.name, choices=declared.choices, default=default)

    def _struct(self, stored: FieldType, declared: FieldType, place: Place) -> Fitted:
        if declared.kind is Kind.UNTYPED and not any(each.stored_name for each in stored.members.values()):
            declared = self._look_up(f"F{stored.name}")
        if declared.name not in self.definitions.by_name:
            declared = UNTYPED
        origins = self.members(stored, declared, place)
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
        variants = {
            path: self._struct(type, self.struct_at(path), (*place, Variant(path)))
            for path, type in stored.variants.items()
        }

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


def _heirs(order: list[str], stored: Mapping[str, FieldType], definition: Definition) -> dict[str, str]:
    """The new field that each lost one seems to have been renamed to. `order` is that of the stored fields."""
    declared = definition.type.members
    written = {each.name: each.type for owner in definition.owners for each in owner.properties}

    def fits(old: str, new: str) -> bool:
        before, after = innermost(stored[old]), innermost(declared[new])
        if not loads_as(stored[old], declared[new]):
            return False
        if after.kind is Kind.UNTYPED:  # One of the engine's structs, which only the header names.
            names = (each.name for each in (written[new], *written[new].arguments))
            return ("FInstancedStruct" if before.variants else f"F{before.name}") in names
        if are_alike(old, new) and any({before.kind, after.kind} <= kinds for kinds in (NUMBERS, PATHS, WORDS)):
            return True
        return before.kind is after.kind and before.name in ("", after.name)

    return successors(order, list(declared), fits)
