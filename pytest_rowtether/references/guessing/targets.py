"""Where a reference could look its names up: row names, a column of ids or types, or the start of row names."""

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import pyarrow.compute as pc

from pytest_rowtether.memo import remembered
from pytest_rowtether.references import words
from pytest_rowtether.references.mentions.in_tables import repeats
from pytest_rowtether.rules.destinations import key_label
from pytest_rowtether.rules.packing import names_within
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.cells import scalars
from pytest_rowtether.tables.key_search import KeySearch
from pytest_rowtether.tables.summaries import summary
from pytest_rowtether.tables.table import ROW_NAME, Table
from pytest_rowtether.unreal.values import Kind, TableKind

_ID_KINDS = (Kind.NAME, Kind.STRING, Kind.INT, Kind.UNTYPED)
_SMALL_NUMBERS = frozenset(map(str, range(1, 100)))
_ROWS_WORTH_A_SET = 5000
_GROUP_WORDS = frozenset({"group", "pool"})
_STEMS = (r"^(.*)_\d+$", r"^(.*)_[^_]+$", r"^([^_]+)_")
"""Of `cave_bat_1`, `cave_bat_fang` and `bat_left_wing`. Of two that fit equally, the earlier is suggested."""


@dataclass(eq=False)
class TargetKeys:
    table: Table
    field: str = ""
    extract: str = ""
    is_type_column: bool = False
    """Whether `field` is no id, and only happens to tell the rows apart."""

    @cached_property
    def keys(self) -> Array:
        if self.extract:
            return arrays.fold(names_within(self.table.cells(ROW_NAME), self.extract))
        return _keys_in(self.table, self.field) if self.field else self.table.keys()

    @cached_property
    def numbered_rows(self) -> int:
        """How many rows it has if its keys count up from a small number, and else 0."""
        return len(self.table) if self.among(_SMALL_NUMBERS) else 0

    def among(self, names: Set[str]) -> set[str]:
        """Those of some folded names that it has."""
        if len(self.table) <= _ROWS_WORTH_A_SET:
            return self._key_set.intersection(names)
        return set(pc.unique(pc.filter(self.keys, pc.is_in(self.keys, arrays.strings(names)))).to_pylist())

    @cached_property
    def _key_set(self) -> set[str]:
        return set(self.keys.to_pylist())

    def is_telling(self, name: str) -> bool:
        """Whether it means anything that a name is among its keys. Small numbers are in every numbered table."""
        return not words.is_integer(name) or words.is_unusual_number(name, self.numbered_rows)

    @property
    def label(self) -> str:
        """What one of its keys is, such as "row of DT_Items"."""
        return key_label(self.table.name, self.field, self.extract)

    @property
    def way(self) -> tuple[str, str]:
        """Targets can share a rule only if they are looked up in the same way."""
        return self.field, self.extract

    @property
    def indirectness(self) -> int:
        return 2 + _STEMS.index(self.extract) if self.extract else int(bool(self.field))


@summary
def _keys_in(table: Table, field: str) -> Array:
    return scalars.folded(table.cells(field))


@remembered
def id_fields(table: Table) -> list[str]:
    """The fields that are named like the rows' own id: `Id`, `Name` or, in DT_Items, `ItemId` and `ItemName`."""

    def is_id(field: str) -> bool:
        topic, is_name = words.topic_of(field), words.words_of(field)[-1:] == ("name",)
        is_own = not topic or words.topics_of(table).get(topic) == 2
        return is_own and (is_name or words.says_id(field))

    return [field for field in _single_fields(table) if is_id(field)]


def _single_fields(table: Table, *more: Kind) -> Iterator[str]:
    for field, type in table.fields.items():
        if type.kind in (*_ID_KINDS, *more) and "." not in field:
            yield field


def _names_own_group(table: Table, field: str) -> bool:
    """`GroupId`, or `DropGroupId` in DT_Drops. In DT_Monsters, that names a group of another table."""
    topics = {words.topic_of(word) for word in words.words_of(field)} - {""}
    is_own = topics <= _GROUP_WORDS or not topics.isdisjoint(words.topics_of(table))
    return is_own and words.topic_of(field) in _GROUP_WORDS and words.says_id(field)


@summary
def _key_fields(table: Table) -> list[str]:
    """Ids that differ from the row names, and those that rows share on purpose, such as `DropGroupId`."""
    groups = (field for field in _single_fields(table) if _names_own_group(table, field))
    return [field for field in dict.fromkeys([*id_fields(table), *groups]) if _has_own_keys(table, field)]


def _has_own_keys(table: Table, field: str) -> bool:
    cells = table.cells(field)
    if cells.may_hold("("):
        return False
    # In a table that is numbered by line, some ids equal their line by chance.
    is_repeat = repeats(cells, scalars.folded(cells), table.keys()) and not TargetKeys(table).numbered_rows
    return not is_repeat and pc.equal(scalars.folded(cells), table.keys()).true_count < len(table)


class Targets:
    """The row names and id columns of some tables."""

    def __init__(self, tables: Sequence[Table]) -> None:
        tables = [table for table in dict.fromkeys(tables) if len(table) and table.kind is not TableKind.STRINGS]
        self.all = [TargetKeys(table, field) for table in tables for field in ("", *_key_fields(table))]
        self._search = KeySearch([target.keys for target in self.all])
        self._by_name: dict[str, list[TargetKeys]] = {}
        self._by_topic: dict[str, list[TargetKeys]] = {}
        self._by_table: dict[str, list[TargetKeys]] = {}
        for target in self.all:
            for topic in words.topics_of(target.table):
                self._by_topic.setdefault(topic, []).append(target)
            self._by_table.setdefault(target.table.package, []).append(target)

    def look_for(self, names: Set[str]) -> None:
        """Prepares `holding` for these names, in one pass over all the keys."""
        for number, positions in self._search.find(names - self._by_name.keys()):
            target = self.all[number]
            for name in filter(target.is_telling, set(arrays.values_at(target.keys, positions))):
                self._by_name.setdefault(name, []).append(target)

    def holding(self, names: Iterable[str]) -> list[TargetKeys]:
        """Those for which one of the names is a telling key."""
        return list(dict.fromkeys(chain.from_iterable(self._by_name.get(name, ()) for name in names)))

    def about(self, topic: str) -> list[TargetKeys]:
        return self._by_topic.get(topic, [])

    def within(self, table: Table) -> list[TargetKeys]:
        return self._by_table.get(table.package, [])


@remembered
def stems_of(table: Table) -> list[TargetKeys]:
    """The ways to take its row names apart."""
    return [TargetKeys(table, extract=stem) for stem in _STEMS] if arrays.bytes_among(table.names, b"_") else []


@remembered
def type_columns(table: Table, label: str) -> list[TargetKeys]:
    """Those that end like a field's name and tell the rows apart, as `Type` in DT_Shots may for `ShotType`."""
    own, ids = words.words_of(label), id_fields(table)
    fields = (name for name in _single_fields(table, Kind.ENUM, Kind.TAG) if _ends_with(own, words.words_of(name)))
    found = (TargetKeys(table, field, is_type_column=True) for field in fields if field not in ids)
    return [target for target in found if len(pc.unique(target.keys)) * 4 >= max(len(table) * 3, 8)]


def _ends_with(whole: tuple[str, ...], end: tuple[str, ...]) -> bool:
    return whole[-len(end) :] == end
