"""A table's values as the three-way merge sees them, whichever kind of file they came from."""

from collections.abc import Iterator, Mapping
from functools import cache, cached_property

from pytest_rowtether.tables.cells.decoding import decode, show
from pytest_rowtether.tables.cells.equality import canonical, differ
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import field_key
from pytest_rowtether.unreal.values import UNTYPED, FieldType, Kind, TableKind, Value


class Held:
    """A value with its type. Spelling is no difference between two, nor is the order of a set or a map."""

    is_json = False

    def __init__(self, name: str, value: Value, type: FieldType) -> None:
        self.name, self._value, self.type = name, value, type

    @property
    def value(self) -> Value:
        return self._value

    @property
    def text(self) -> str:
        return show(self.value)

    @property
    def is_blank(self) -> bool:
        return self.type == UNTYPED and self.value == ""

    @cached_property
    def members(self) -> "Mapping[str, Held] | None":
        if not isinstance(self.value, dict):
            return None
        types = self.type.variant(self.value).members
        return {field_key(name): Held(name, item, types.get(name, UNTYPED)) for name, item in self.value.items()}

    def equals(self, other: "Held") -> bool:
        if self.type == other.type:
            return not differ(self.value, other.value, self.type)
        ignore_case = self.type.kind is not other.type.kind  # Only one of them may be known for a name.
        return len({canonical(each.value, each.type, ignore_case=ignore_case) for each in (self, other)}) == 1


class HeldTable(Held):
    """Only the columns of rows whose text differs are decoded. With no `table`, it has no rows."""

    def __init__(self, table: Table | None) -> None:
        super().__init__("", "", UNTYPED)
        self.table = table
        self.column = cache(self._decoded)

    @cached_property
    def members(self) -> "Mapping[str, HeldRow]":
        if (table := self.table) is None:
            return {}
        names = table.names.to_pylist()
        keys = names if table.kind is TableKind.STRINGS else table.keys().to_pylist()
        texts = zip(keys, *(table.cells(field).raw.to_pylist() for field in table.fields), strict=True)
        return {
            text[0]: HeldRow(name, self, index, text)
            for index, (name, text) in enumerate(zip(names, texts, strict=True))
        }

    @cached_property
    def fields(self) -> Mapping[str, FieldType]:
        return self.table.fields if self.table else {}

    @cached_property
    def header(self) -> str:
        return "\0".join(self.fields)

    def _decoded(self, field: str) -> list[Value]:
        assert self.table is not None
        return decode(self.table.cells(field), verbatim=True)


class HeldRow(Held):
    def __init__(self, name: str, table: HeldTable, position: int, text: tuple[str, ...]) -> None:
        super().__init__(name, "", FieldType(Kind.STRUCT, members=table.fields))
        self.table, self.position, self._text = table, position, text

    @cached_property
    def value(self) -> Value:
        return dict(self._cells())

    def equals(self, other: Held) -> bool:
        assert isinstance(other, HeldRow)
        return (self._text == other._text and self.table.header == other.table.header) or super().equals(other)

    def _cells(self) -> Iterator[tuple[str, Value]]:
        return ((field, self.table.column(field)[self.position]) for field in self.table.fields)
