"""Mentions in the cells of tables, apart from those that a row handle or a column rule covers."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property

import pyarrow.compute as pc

from pytest_rowtether.facts.spots import Spot, spot_at
from pytest_rowtether.memo import remembered
from pytest_rowtether.references.mentions.evidence import topic_at
from pytest_rowtether.references.mentions.mention import Mention
from pytest_rowtether.references.packed_cells import Packing, packing_of
from pytest_rowtether.references.sampling import sample_cells, some_of
from pytest_rowtether.references.words import has_other_meaning, topics_of
from pytest_rowtether.results.use import Origin
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.cells.walk import can_hold, narrowed, walk
from pytest_rowtether.tables.key_search import KeySearch
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import object_path
from pytest_rowtether.unreal.values import Kind

KINDS = (Kind.NAME, Kind.STRING, Kind.INT, Kind.TAG, Kind.UNTYPED)
_VALUES_TO_SAMPLE = 500
_MARKS = b"|;,+:=*"
_NO_NAME = re.compile(r"$|-?\d+\.\d+$|True$|False$|NSLOCTEXT\(")


@dataclass(eq=False)
class Column:
    """The single values at one path of a table."""

    table: Table
    path: str
    cells: Cells
    is_packed: bool = False
    """Whether another column has the same cells taken apart."""
    packing: Packing | None = None
    """How its cells were taken apart, if they were."""

    @cached_property
    def keys(self) -> Array:
        return arrays.fold(self.cells.text())

    @cached_property
    def spot(self) -> Spot:
        is_tag = self.cells.kind is Kind.TAG
        return spot_at(
            self.path + ".TagName" * is_tag, f"{self.table.package} {self.path}" + " packed" * self.is_packed
        )

    @cached_property
    def repeats_row_names(self) -> bool:
        return repeats(self.cells, self.keys, self.table.keys())

    @cached_property
    def sample(self) -> set[str]:
        distinct = pc.unique(pc.drop_null(self.keys))
        return set(pc.take(distinct, some_of(distinct, _VALUES_TO_SAMPLE)).to_pylist())

    def mentions(self, positions: list[int]) -> Iterator[Mention]:
        table, cells = self.table, self.cells
        rows = table.named_rows(cells.rows_of(positions))
        values = arrays.values_at(cells.text(), positions)
        for value, label, (row, line) in zip(values, cells.labels(positions), rows, strict=True):
            yield Mention(value, self.spot, Origin.CELL, table.file, label, line, object_path(table.package), row)


def repeats(cells: Cells, keys: Array, own_keys: Array) -> bool:
    """Whether many cells hold their own row's name or id. A column that names other rows hardly ever does."""
    return not cells.many and bool(pc.equal(keys, cells.spread(own_keys)).true_count * 4 > len(cells))


def _may_hold_names(table: Table, field: str) -> bool:
    """In text with no types, a few cells give away a column of fractions, truths or localised text."""
    type = table.fields[field]
    if type.is_handle or not len(table) or not can_hold(type, KINDS):
        return False
    return type.kind is not Kind.UNTYPED or not all(map(_NO_NAME.match, sample_cells(table, field)))


@remembered
def columns_in(scope: Scope, table: Table, field: str) -> list[Column]:
    if scope.column_rules(table.package, field) or not _may_hold_names(table, field):
        return []
    found = (Column(table, *values) for values in walk(table.cells(field), field, KINDS))
    return [each for column in found if not _is_covered(scope, column) for each in _unpacked(column)]


def _unpacked(column: Column) -> list[Column]:
    """The names in packed cells, and those cells whole, since a row may be named `Sword+1`."""
    cells = column.cells
    is_prose = has_other_meaning(column.spot.label)
    if is_prose or not arrays.bytes_among(cells.raw, _MARKS) or not (packing := packing_of(cells, column.sample)):
        return [column]
    whole = narrowed(cells, pc.fill_null(pc.match_substring_regex(cells.raw, f"[{_MARKS.decode()}]"), arrays.FALSE))
    return [replace(column, cells=packing.unpack(cells), packing=packing), replace(column, cells=whole, is_packed=True)]


def _is_covered(scope: Scope, column: Column) -> bool:
    above = column.cells.parent
    is_handle = column.path.lower().endswith(".rowname") and above and (above.type.is_handle or not above.type.members)
    return bool(is_handle or scope.column_rules(column.table.package, column.path))


def all_columns(scope: Scope, table: Table) -> list[Column]:
    return [column for field in table.fields for column in columns_in(scope, table, field)]


class Tables:
    """All their columns are searched as one array, so the wanted names are hashed once."""

    def __init__(self, scope: Scope, tables: Sequence[Table]) -> None:
        self._columns = [column for table in tables for column in all_columns(scope, table)]
        self._search = KeySearch([column.keys for column in self._columns])
        self._by_spot: dict[Spot, list[Column]] = {}
        for column in self._columns:
            self._by_spot.setdefault(column.spot, []).append(column)

    def find(self, keys: Set[str], topics: Set[str]) -> list[Mention]:
        found: list[Mention] = []
        for number, positions in self._search.find(keys):
            column = self._columns[number]
            # A recipe may be named after the item that it makes, and its `ResultItem` is no id of its own.
            if not column.repeats_row_names or topic_at(column.spot) in topics - topics_of(column.table).keys():
                found += column.mentions(positions)
        return found

    def neighbours(self, mention: Mention) -> list[Set[str]]:
        return [set().union(*(column.sample for column in self._by_spot[mention.spot]))]
