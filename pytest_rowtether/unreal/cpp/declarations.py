"""What a header says of a struct or an enum, in C++'s own terms."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

_LAST_ENTRY = re.compile(r"(\w+_)?MAX")
_MODULE = re.compile(r"(?:^|/)Source/(?:(?:[^/]+/)*?([^/]+)/(?:Public|Private|Classes)/|([^/]+)/)", re.IGNORECASE)


class Symbol(NamedTuple):
    """A name in an expression, such as `EHull::Wood`. It is empty for any expression that is not plain."""

    name: str = ""


class Call(NamedTuple):
    """A call such as `FVector(1, 2, 3)`. Bare braces or parentheses have no `name`."""

    name: str = ""
    arguments: tuple["Expression", ...] = ()


Expression: TypeAlias = bool | int | float | str | Symbol | Call
COMPUTED = Symbol()


class CppType(NamedTuple):
    name: str
    arguments: tuple["CppType", ...] = ()
    is_pointer: bool = False


class Property(NamedTuple):
    name: str
    type: CppType
    line: int
    specifiers: Mapping[str, str]
    """Those of its `UPROPERTY`, metadata included, by name in lower case."""
    initialiser: Expression | None = None
    fixed_length: str = ""
    """What stands in the brackets of `int32 Costs[3]`."""
    is_editor_only: bool = False
    """It stands under `#if WITH_EDITORONLY_DATA`, so a packaged game has no such field."""


class Constructor(NamedTuple):
    """What a struct's default constructor does."""

    assigned: Mapping[str, Expression]
    is_plain: bool = True
    """False if it may also set members in ways that were not followed."""


@dataclass(frozen=True)
class Struct:
    name: str
    file: str
    line: int
    base: str = ""
    properties: list[Property] = field(default_factory=list)
    methods: frozenset[str] = frozenset()
    """Those that it declares."""
    traits: frozenset[str] = frozenset()
    """What its `TStructOpsTypeTraits` switch on, such as `WithSerializer`."""

    @property
    def path(self) -> str:
        """Its object path, as far as its header's folders show its module."""
        module = _MODULE.search(self.file)
        return f"/Script/{module[1] or module[2] if module else ''}.{self.name[1:]}"


class Enumerator(NamedTuple):
    name: str
    display_name: str
    """Empty unless its `UMETA` gives one."""
    is_hidden: bool
    value: int | None
    """None if it is computed."""


@dataclass(frozen=True)
class Enum:
    name: str
    file: str
    line: int
    enumerators: list[Enumerator]
    is_open: bool = False
    """Whether it has more values than these: any mix of its flags, or those under an `#if`."""

    @property
    def choices(self) -> list[Enumerator]:
        """The enumerators without a closing `MAX`, which only counts the others."""
        return [each for each in self.enumerators if not _LAST_ENTRY.fullmatch(each.name)]


class Unparsed(NamedTuple):
    """A struct or enum whose declaration could not be followed."""

    name: str
    file: str
    line: int


Declaration: TypeAlias = Struct | Enum | Unparsed


class Class(NamedTuple):
    name: str
    base: str
    properties: list[str]
    """The names of its own `UPROPERTY`s. One that cannot be followed is empty."""


class Header(NamedTuple):
    """What one file declares, by names in C++. Nothing in it has a `file` yet."""

    types: dict[str, Declaration]
    classes: dict[str, Class]
    constructors: dict[str, Constructor | None]
    """Default constructors. None for one that is declared here, and defined elsewhere."""
