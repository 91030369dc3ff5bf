"""The types and values of table fields, whichever file they came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import TypeAlias


@dataclass(frozen=True, slots=True)
class Unknown:
    """A value that could not be read."""

    cause: str
    trace: str = ""
    """What was stored, or a hash of it, so that a change still shows in a diff."""


NO_CPP_DEFAULT = Unknown("it is left at a default that only the C++ code knows")
EMPTY_CPP_DEFAULT = Unknown("it is left empty, and its default is set in C++, which no file shows")
LATER_CPP_DEFAULT = Unknown("the table was saved before the field was as it is now, and C++ computes its default")
CPP_DEFAULTS = (NO_CPP_DEFAULT, EMPTY_CPP_DEFAULT, LATER_CPP_DEFAULT)
"""Values that nobody gave, and that only the game's code could tell."""


@dataclass(frozen=True, slots=True)
class Pairs:
    """The entries of a map. Its keys can be structs, so it is no dict."""

    entries: list[tuple["Value", "Value"]]


Value: TypeAlias = "bool | int | float | str | list[Value] | dict[str, Value] | Pairs | Unknown"


class Kind(StrEnum):
    BOOL = "bool"
    INT = "int"
    FLOAT = "float"
    DOUBLE = "double"
    NAME = "name"
    STRING = "string"
    TEXT = "text"
    ENUM = "enum"
    TAG = "tag"
    OBJECT = "object"
    SOFT_OBJECT = "softObject"
    STRUCT = "struct"
    ARRAY = "array"
    MAP = "map"
    UNTYPED = "untyped"


class TableKind(StrEnum):
    DATA = "data table"
    STRINGS = "string table"
    CURVES = "curve table"
    ASSETS = "asset table"
    """Data assets that the profile's `assetTables` makes into a table."""


COMPOSITE_CLASSES = ("CompositeDataTable", "CompositeCurveTable")
"""How the class name of a table that is made of others ends."""
STRUCT_TYPE = "_StructType"
"""The member that names what an InstancedStruct holds."""
HANDLE_TABLES = {"DataTableRowHandle": "DataTable", "CurveTableRowHandle": "CurveTable"}
"""Each struct that is a row handle, and its member that names the table."""

NUMBERS = frozenset({Kind.INT, Kind.FLOAT, Kind.DOUBLE})
PATHS = frozenset({Kind.OBJECT, Kind.SOFT_OBJECT})
COLLECTIONS = frozenset({Kind.ARRAY, Kind.MAP})
WORDS = frozenset({Kind.NAME, Kind.STRING, Kind.TEXT, Kind.UNTYPED})


@dataclass(frozen=True, slots=True)
class FieldType:
    kind: Kind
    name: str = ""
    """The struct's or enum's short name; `Set` or `GameplayTagContainer` for an array whose order means nothing.

    An untyped field has one if a header names a struct whose members or syntax are not known, such as `SlateBrush`.
    """
    members: Mapping[str, "FieldType"] = field(default_factory=dict)
    """A struct's members in order, by the names that designers see. Empty if no file shows them."""
    element: "FieldType | None" = None
    """An array's element, or a map's value."""
    key: "FieldType | None" = None
    choices: Mapping[str, str] = field(default_factory=dict)
    """An enum's entries as cells hold them, by each other spelling, such as the stored `NewEnumerator0`."""
    default: "Value | None" = None
    """Known for the members of a Blueprint struct, and for those that a C++ header gives a plain literal."""
    stored_name: str = ""
    """A Blueprint member's name with its suffix, which a text file may use as well."""
    display_name: str = ""
    """A C++ field's DisplayName, which may head its column."""
    variants: Mapping[str, "FieldType"] = field(default_factory=dict)
    """The structs that an InstancedStruct was seen to hold, by object path. Its own kind is `UNTYPED`."""
    is_optional: bool = False
    """An optional, or a part of one. Empty text means that it is not set."""
    bounds: range | None = field(default=None, compare=False)
    """The values that an integer can take, if its width is known. The engine converts among widths on load."""
    numbers: Mapping[int, str] = field(default_factory=dict, compare=False)
    """A C++ enum's entries by their values, if its header shows them all."""
    redirected_from: str = field(default="", compare=False)
    """The name that the asset stores for a member, if a Core Redirect leads from that to another."""
    is_class: bool = field(default=False, compare=False)
    """Whether a path must name a class. Only a header or a Blueprint struct shows it: both are stored alike."""
    asset_class: str = field(default="", compare=False)
    """The class of asset that a header says a path must name: `Texture2D` for `TSoftObjectPtr<UTexture2D>`."""

    @property
    def is_unknown(self) -> bool:
        """Whether nothing is known of its values, though its struct may have a name."""
        return self.kind is Kind.UNTYPED and not self.variants

    @property
    def is_handle(self) -> bool:
        return self.kind is Kind.STRUCT and self.name in HANDLE_TABLES

    @property
    def table_member(self) -> str:
        """The member of a handle that names its table."""
        return HANDLE_TABLES.get(self.name, "DataTable")

    def variant(self, value: Mapping[str, Value]) -> "FieldType":
        """The type of one struct value: for an InstancedStruct, the one that the value names."""
        return self.variants.get(str(value.get(STRUCT_TYPE)), self) if self.variants else self

    def known_members(self) -> Mapping[str, "FieldType"]:
        """The members of a struct, or those of an InstancedStruct on whose types its variants agree."""
        if not self.variants:
            return self.members
        found: dict[str, FieldType] = {}
        for variant in self.variants.values():
            for name, type in variant.members.items():
                found[name] = type if found.get(name, type) == type else UNTYPED
        return {name: type.as_optional() for name, type in found.items()}

    def as_optional(self) -> "FieldType":
        members = {name: type.as_optional() for name, type in self.members.items()}
        return replace(self, members=members, default="", is_optional=True)

    @property
    def is_plain_struct(self) -> bool:
        """A struct that is no handle. A handle counts as one value, its row's name."""
        return self.kind is Kind.STRUCT and not self.is_handle

    def __str__(self) -> str:
        if self.kind is Kind.ARRAY:
            return f"array of {self.element}"
        if self.kind is Kind.MAP:
            return f"map of {self.key} to {self.element}"
        kind = Kind.STRUCT if self.kind is Kind.UNTYPED and self.name else self.kind
        return "row handle" if self.is_handle else f"{kind} {self.name}".rstrip()


def integer_type(bits: int, *, signed: bool) -> FieldType:
    least = -(2 ** (bits - 1)) if signed else 0
    return FieldType(Kind.INT, bounds=range(least, least + 2**bits))


UNTYPED = FieldType(Kind.UNTYPED)
HANDLE = FieldType(
    Kind.STRUCT, "DataTableRowHandle", {"DataTable": FieldType(Kind.OBJECT), "RowName": FieldType(Kind.NAME)}
)
