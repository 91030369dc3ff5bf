"""A table's values as they must be written for an import to give them back, or the reason why they cannot be."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple, TypeVar

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether import limits
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.spelling import shorten
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.cells.decoding import decode
from pytest_rowtether.tables.table import Table
from pytest_rowtether.tables.text.importing import TextTable
from pytest_rowtether.tables.text.row_names import import_names
from pytest_rowtether.tables.text.sheet import Sheet
from pytest_rowtether.unreal import syntax
from pytest_rowtether.unreal.values import (
    CPP_DEFAULTS,
    NUMBERS,
    STRUCT_TYPE,
    UNTYPED,
    FieldType,
    Kind,
    Pairs,
    TableKind,
    Unknown,
    Value,
)

Spelled = TypeVar("Spelled")

TEXT_MACRO = re.compile(r"(?s)\s*(?:NSLOCTEXT|LOCTEXT|INVTEXT|LOCTABLE|LOCGEN_\w+)\s*\(.*\)\s*")
_WITHOUT_KEY = re.compile(r'(?s)NSLOCTEXT\("(?:[^"\\]|\\.)*", "", (".*")\)')


class Unwritable(Unavailable):
    """A table cannot be written so that importing it gives the same table."""


class Column(NamedTuple):
    field: str
    type: FieldType
    values: "list[Value | None]"
    """Each distinct value once. None stands for the struct's default, which a file gives by leaving the value out."""
    picks: Array
    """For each row, the position of its value."""

    def spelled(self, spell: Callable[[Value, FieldType], Spelled], default: Spelled) -> list[Spelled]:
        """One entry for each row."""
        spellings = [default if value is None else spell(value, self.type) for value in self.values]
        return list(map(spellings.__getitem__, arrays.small_numbers(self.picks)))

    def as_cells(self, spell: Callable[[Value, FieldType], Spelled], blank: Spelled) -> list[Spelled]:
        """For a sheet, which cannot leave a cell out. A blank one stands for the default of only some types."""
        if None in self.values and not (self.type.is_optional or self.type.kind in (*NUMBERS, Kind.BOOL, Kind.ENUM)):
            raise Unwritable(f"{self.field} is left at a default that only C++ knows, which no cell can stand for")
        return self.spelled(spell, blank)


def columns_to_write(table: Table) -> list[Column]:
    """Texts keep their keys, as in `NSLOCTEXT("ns", "key", "wording")`. Raises Unwritable."""
    if table.kind is not TableKind.DATA:
        raise Unwritable(f"it is a {table.kind}, and only a data table can be written")
    for remark in import_names(Sheet(table.names, (), lambda _: table.names))[2]:
        name = shorten(remark.value or "")
        raise Unwritable(f'an import would {"drop" if remark.loses_data else "rename"} its row "{name}"; rename it')
    return [_column(table, field) for field in table.fields if not _is_left_to_default(table, field)]


def _is_left_to_default(table: Table, field: str) -> bool:
    """Whether its file has no column for a field, whose default only C++ knows."""
    is_absent = isinstance(table, TextTable) and not table.preserves and field not in table.given
    return is_absent and table.fields[field].default is None


def _column(table: Table, field: str) -> Column:
    type, distinct = table.fields[field], pc.dictionary_encode(_keyed_text(table, field))
    values: list[Value | None] = []
    try:
        for value in decode(Cells(distinct.dictionary, _verbatim(type), exact=table.exact)):
            values.append(None if _is_default(value, type) else _writable(value, type, table.exact))
    except Unwritable as error:
        row = table.names[pc.index(distinct.indices, pa.scalar(len(values), pa.int32())).as_py()].as_py()
        raise Unwritable(f"{field} of its row {shorten(row)} cannot be written: {error}") from None
    return Column(field, type, values, distinct.indices)


def _keyed_text(table: Table, field: str) -> Array:
    if table.parents is None or not all(field in parent.fields for parent in table.parents):
        return table.keyed_cells(field).raw
    parts = [arrays.strings([]), *(_keyed_text(parent, field) for parent in table.parents)]
    return pc.take(pa.concat_arrays(parts), table.inherited)


def is_untyped(type: FieldType) -> bool:
    return not (type.variants or type.members) and type.kind in (Kind.UNTYPED, Kind.STRUCT)


def _verbatim(type: FieldType) -> FieldType:
    """The type with strings in place of texts and of what has no type, so that decoding leaves those as they are."""
    if type.kind is Kind.TEXT or is_untyped(type):
        return replace(type, kind=Kind.STRING)
    is_collection = type.kind in (Kind.ARRAY, Kind.MAP)
    return replace(
        type,
        members={name: _verbatim(member) for name, member in type.members.items()},
        variants={path: _verbatim(variant) for path, variant in type.variants.items()},
        element=_verbatim(type.element or UNTYPED) if is_collection else None,
        key=_verbatim(type.key or UNTYPED) if is_collection else None,
    )


def _is_default(value: Value, type: FieldType) -> bool:
    if isinstance(value, Unknown):
        return value in CPP_DEFAULTS
    return type.is_optional and value == ""


def _writable(value: Value, type: FieldType, is_stored: bool) -> Value:
    """The value without the members that are left at their defaults. `is_stored` says that it is an asset's."""
    if isinstance(value, str):
        return _writable_word(value, type, is_stored)
    if isinstance(value, dict):
        types = type.variant(value).members
        if type.variants and value.get(STRUCT_TYPE) not in type.variants:
            raise Unwritable("it holds a struct whose members no asset shows")
        members = ((name, item, types.get(name, UNTYPED)) for name, item in value.items())
        return {name: _writable(item, of, is_stored) for name, item, of in members if not _is_default(item, of)}
    if isinstance(value, list):
        return [_writable(item, type.element or UNTYPED, is_stored) for item in value]
    if isinstance(value, Pairs):
        keys, items = type.key or UNTYPED, type.element or UNTYPED
        return Pairs([(_writable(k, keys, is_stored), _writable(item, items, is_stored)) for k, item in value.entries])
    if isinstance(value, Unknown):
        raise Unwritable(value.cause)
    if not math.isfinite(value):
        raise Unwritable("it is not a finite number")
    if type.bounds and isinstance(value, int) and value not in type.bounds:
        raise Unwritable(f"{value} is outside the field's range, {type.bounds[0]} to {type.bounds[-1]}")
    return value


def _writable_word(word: str, type: FieldType, is_stored: bool) -> Value:
    if type.kind is Kind.TEXT and is_stored:
        return _stored_text(word)
    if any(name.startswith("NewEnumerator") for name in type.choices):  # A Blueprint enum is written as it is shown.
        entries = list(type.choices.values()).count(word)
        if entries != 1:
            raise Unwritable(f'the enum {type.name} has {"several entries" if entries else "no entry"} "{word}"')
    if syntax.UNKNOWN in word:
        raise Unwritable(syntax.read_unknown(word[word.index(syntax.UNKNOWN) :]).cause)
    return word


def _stored_text(text: str) -> str:
    """Plain wording would be given a key by the import, and so be sent for translation."""
    if text.startswith("LOCGEN_") and TEXT_MACRO.fullmatch(text):
        raise Unwritable("the game puts this text together from parts, whose keys would be lost")
    if without_key := _WITHOUT_KEY.fullmatch(text):
        return syntax.unquote(without_key[1])
    return f"INVTEXT({syntax.quote(text)})" if text and not TEXT_MACRO.fullmatch(text) else text


def untyped_parts(text: str, depth: int = 0) -> Value:
    """Cell text with no type as the struct, list or map that it looks like. Each word in it stays a string."""
    if not text.lstrip().startswith("(") or depth > limits.NESTING:
        return syntax.unquote(text) if depth else text
    with suppress(syntax.Malformed):
        items = [(name, untyped_parts(item, depth + 1)) for name, item in syntax.split(text)]
        if items and all(name for name, _ in items):
            return dict(items)
        if not any(name for name, _ in items):
            pairs = [(item[0], item[1]) for _, item in items if isinstance(item, list) and len(item) == 2]
            # The engine has no lists of lists.
            return Pairs(pairs) if items and len(pairs) == len(items) else [item for _, item in items]
    return text
