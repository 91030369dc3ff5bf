"""Turns what headers declare into the types of fields, with the defaults that plain literals give."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from pytest_rowtether import limits
from pytest_rowtether.unreal.assets.natives import native_struct
from pytest_rowtether.unreal.assets.versions import Ue5
from pytest_rowtether.unreal.cpp.code import ROW_BASE, Code, Unreadable
from pytest_rowtether.unreal.cpp.declarations import Call, CppType, Enum, Property, Struct
from pytest_rowtether.unreal.cpp.literals import all_known, evaluate, zero
from pytest_rowtether.unreal.redirects import Redirects
from pytest_rowtether.unreal.values import HANDLE_TABLES, UNTYPED, FieldType, Kind, integer_type

_KINDS = {
    name: kind
    for kind, names in {
        Kind.BOOL: "bool",
        Kind.FLOAT: "float",
        Kind.DOUBLE: "double",
        Kind.NAME: "FName",
        Kind.STRING: "FString FUtf8String FAnsiString TFieldPath TLazyObjectPtr",
        Kind.TEXT: "FText",
        Kind.TAG: "FGameplayTag",
        Kind.OBJECT: "TObjectPtr TSubclassOf TWeakObjectPtr TScriptInterface",
        Kind.SOFT_OBJECT: "TSoftObjectPtr TSoftClassPtr TAssetPtr TAssetSubclassOf",
    }.items()
    for name in names.split()
}
_CLASSES = ("TSubclassOf", "TSoftClassPtr", "TAssetSubclassOf", "UClass")
_INTEGERS = {f"{u}int{bits}": integer_type(bits, signed=not u) for u in ("", "u") for bits in (8, 16, 32, 64)}
_INTEGERS |= {"int": _INTEGERS["int32"], "unsignedint": _INTEGERS["uint32"]}
_FILLS_ITSELF = frozenset({"PostSerialize", "PostScriptConstruct", "OnPostDataImport", "OnDataTableChanged"})
"""A struct with one of these may overwrite its defaults."""
_UNSAVED = frozenset({"transient", "skipserialization"})
_DEPRECATED = "_DEPRECATED"
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|_")
_MOST_FIELDS = 64 * limits.COLUMNS


@dataclass
class Definition:
    """A struct of the project, with the fields of its bases."""

    type: FieldType
    owners: list[Struct]
    """The struct, then those of its bases that are in the project."""
    is_whole: bool = True
    """False if a base is outside the project, so that it has more fields than are known."""
    deprecated: set[str] = field(default_factory=set)
    """Fields that still load, and are no longer saved."""
    fixed_arrays: set[str] = field(default_factory=set)
    size: int = 0
    """How many fields it has, at any depth."""
    unreadable: list[Unreadable] = field(default_factory=list)
    """The types of its own fields that are declared in the project and could not be read."""

    def declaration_of(self, name: str) -> Property | None:
        return next((each for owner in self.owners for each in owner.properties if each.name == name), None)

    @property
    def stores_itself(self) -> bool:
        return bool(self.owners[0].traits & {"WithSerializer", "WithStructuredSerializer"})

    @property
    def converts_itself(self) -> bool:
        """Whether its own code is offered what was stored under another type."""
        return any(trait.endswith("SerializeFromMismatchedTag") for trait in self.owners[0].traits)


class Definitions:
    def __init__(self, code: Code, redirects: Redirects) -> None:
        self.code, self.redirects = code, redirects
        self.by_name: dict[str, Definition] = {}
        """The structs that have been defined so far, by the name that assets have for them."""
        self._defined: dict[tuple[str, str], Definition] = {}
        self._open: list[Struct] = []

    def struct(self, struct: Struct) -> Definition:
        """Raises `Unreadable` if the struct or one of its bases is."""
        key = struct.file, struct.name
        if key not in self._defined:
            if len(self._open) > limits.NESTING or any(each is struct for each in self._open):
                raise Unreadable(struct.name, struct.file, "it contains itself, or is nested too deeply; flatten it")
            self._open.append(struct)
            try:
                self._defined[key] = self._define(struct)
            finally:
                self._open.pop()
        self.by_name[struct.name[1:]] = self._defined[key]
        return self._defined[key]

    def enum(self, enum: Enum) -> FieldType:
        """Its `choices` hold each spelling that text may use: a name, a display name, or a redirected former name."""
        first = next((each.name for each in enum.enumerators if each.value == 0), None)
        if enum.is_open:
            return FieldType(Kind.ENUM, enum.name, default=first)
        names = {each.name: each.name for each in enum.enumerators}
        others = {each.display_name or _WORD_START.sub(" ", each.name): each.name for each in enum.enumerators}
        for former in (old.rpartition("::")[2] for each in self.redirects.all for old, _ in each.values):
            if (present := self.redirects.enum_value(enum.name, former)) in names:
                others[former] = present
        taken = set(map(str.lower, names))
        choices = names | {spelling: name for spelling, name in others.items() if spelling.lower() not in taken}
        numbers = {each.value: each.name for each in reversed(enum.choices) if each.value is not None}
        is_counted = all(each.value is not None for each in enum.choices)
        return FieldType(Kind.ENUM, enum.name, choices=choices, default=first, numbers=numbers if is_counted else {})

    def _define(self, struct: Struct) -> Definition:
        base = self.code.near(struct.base, struct.file) if struct.base not in ("", ROW_BASE) else None
        made = Definition(UNTYPED, [struct], is_whole=struct.base in ("", ROW_BASE))
        members = {}
        for each in struct.properties:
            name = each.name.removesuffix(_DEPRECATED)
            if name != each.name:
                made.deprecated.add(name)
            elif not _UNSAVED & each.specifiers.keys():
                members[name] = self._field(each, made)
        if isinstance(base, Struct):  # As in the engine, a struct's own fields come before those of its base.
            inherited = self.struct(base)
            members |= {name: type for name, type in inherited.type.members.items() if name not in members}
            made.owners += inherited.owners
            made.is_whole = inherited.is_whole
            made.deprecated |= inherited.deprecated
            made.fixed_arrays |= inherited.fixed_arrays
            made.unreadable += inherited.unreadable
            made.size += inherited.size
        if made.size > _MOST_FIELDS:
            raise Unreadable(struct.name, struct.file, f"it has more than {_MOST_FIELDS:,} nested fields; split it")
        members = self._constructed(struct, members)
        default = all_known({name: type.default for name, type in members.items()}) if made.is_whole else None
        made.type = FieldType(Kind.STRUCT, struct.name[1:], members, default=default)
        return made

    def _constructed(self, struct: Struct, members: Mapping[str, FieldType]) -> dict[str, FieldType]:
        """The fields with the defaults that the struct's initialisers and constructor leave them."""
        constructor = self.code.constructor(struct)
        passes_arguments = constructor and any(
            constructor.assigned.get(name, Call()) != Call() for name in (struct.name, struct.base, "Super")
        )
        if not constructor or not constructor.is_plain or passes_arguments or struct.methods & _FILLS_ITSELF:
            return {name: _with_no_default(type) for name, type in members.items()}
        written = {each.name: each.initialiser for each in struct.properties} | dict(constructor.assigned)
        own = {each.name for each in struct.properties}
        found = dict(members)
        for name, type in members.items():
            if (expression := written.get(name)) is not None:
                # An inherited field's default is no longer its type's, which `nullptr` or `{}` would bring back.
                value = evaluate(expression, type if name in own else replace(type, default=zero(type)))
                found[name] = _with_no_default(type) if value is None else replace(type, default=value)
        return found

    def _field(self, declared: Property, owner: Definition) -> FieldType:
        type = self._type(declared.type, owner)
        if declared.fixed_length:
            owner.fixed_arrays.add(declared.name)
            type = FieldType(Kind.ARRAY, element=type)
        return replace(type, display_name=declared.specifiers.get("displayname", ""))

    def _type(self, written: CppType, owner: Definition) -> FieldType:
        """Its `default` is what it holds with no initialiser."""
        owner.size += 1
        name, arguments, is_pointer = written
        if is_pointer or name in _KINDS:
            type = FieldType(Kind.OBJECT if is_pointer else _KINDS[name], is_class=name in _CLASSES)
            pointed_at = name if is_pointer else arguments[0].name if arguments else ""
            type = replace(type, asset_class=pointed_at.removeprefix("U"))
        elif name in _INTEGERS:
            type = _INTEGERS[name]
        elif name == "TEnumAsByte" and arguments:
            return self._named(arguments[0].name.partition("::")[0], owner, is_enum=True)
        elif name in ("TArray", "TSet") and arguments:
            type = FieldType(Kind.ARRAY, "Set" * (name == "TSet"), element=self._type(arguments[0], owner))
        elif name == "TMap" and len(arguments) > 1:
            type = FieldType(Kind.MAP, key=self._type(arguments[0], owner), element=self._type(arguments[1], owner))
        elif name == "TOptional" and arguments:
            return self._type(arguments[0], owner).as_optional()
        elif name == "TInstancedStruct":
            return FieldType(Kind.UNTYPED, "InstancedStruct")
        elif engine := _engine_struct(name):
            type = engine
        else:  # The engine's header tool takes no other kind of type, and wants an F in front of each struct.
            return self._named(name.removesuffix("::Type"), owner, is_enum=not name.startswith("F"))
        return replace(type, default=zero(type))

    def _named(self, name: str, owner: Definition, *, is_enum: bool) -> FieldType:
        """A struct or an enum. One of the engine's structs stays untyped, since it may be stored in any way."""
        try:
            found = self.code.near(name, owner.owners[0].file)
            if not isinstance(found, Struct):
                outside = FieldType(Kind.ENUM, name) if is_enum else FieldType(Kind.UNTYPED, name[1:])
                return self.enum(found) if found else outside
            nested = self.struct(found)
        except Unreadable as error:
            owner.unreadable.append(error)
            return UNTYPED
        owner.size += nested.size
        has_own_format = nested.stores_itself or "WithImportTextItem" in found.traits
        return FieldType(Kind.UNTYPED, nested.type.name) if has_own_format else nested.type


def _engine_struct(name: str) -> FieldType | None:
    short = name.removeprefix("F")
    if short in HANDLE_TABLES:
        members = {HANDLE_TABLES[short]: FieldType(Kind.OBJECT), "RowName": FieldType(Kind.NAME)}
        return FieldType(Kind.STRUCT, short, members)
    native = native_struct(short, Ue5.DOUBLE_COORDINATES)
    return native.type if native else None


def _with_no_default(type: FieldType) -> FieldType:
    return replace(type, default=None, members={name: _with_no_default(each) for name, each in type.members.items()})
