"""The ways to take a field's cells as names of rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import pyarrow.compute as pc

from pytest_rowtether.facts.spots import Spot, spot_at
from pytest_rowtether.memo import remembered
from pytest_rowtether.references import words
from pytest_rowtether.references.mentions.in_tables import repeats
from pytest_rowtether.references.packed_cells import Packing, packing_of
from pytest_rowtether.references.sampling import some_of
from pytest_rowtether.rules.field_paths import field_paths, is_map
from pytest_rowtether.rules.links import can_name_rows
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.cells import compound, scalars
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.fieldpath import select
from pytest_rowtether.tables.summaries import summary
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import field_key
from pytest_rowtether.unreal.values import Kind

WORDS_FOR_NONE = ("-", "0", "-1", "null", "n/a")
_BLANK = ("", "none")
_MOST_NAMES = 5000


class _Outline(NamedTuple):
    kind: Kind
    size: int
    repeats_row_names: bool


class _Tally(NamedTuple):
    distinct: int
    counts: dict[str, int]
    """How often each folded name stands there. Of very many it has a sample, and each word for none."""
    blanks: int
    is_empty_at_an_end: bool
    """Whether the first or the last value is blank, or a word for none."""


@dataclass(eq=False)
class Reading:
    """One way to take a field's cells as names: those that a column rule with these settings would see.

    Only `values` and `keys` need the table to be decoded. The rest is kept among its summaries.
    """

    table: Table
    path: str
    split: str = ""
    extract: str = ""

    @property
    def values(self) -> Cells:
        return _values(self.table, self.path, self.split, self.extract)

    @property
    def keys(self) -> Array:
        return scalars.folded(self.values)

    @cached_property
    def outline(self) -> _Outline:
        return _outline(self.table, self.path, self.split, self.extract)

    @cached_property
    def tally(self) -> _Tally:
        return _tally(self.table, self.path, self.split, self.extract)

    @property
    def kind(self) -> Kind:
        return self.outline.kind

    @cached_property
    def names(self) -> set[str]:
        return set(self.tally.counts)

    @cached_property
    def spot(self) -> Spot:
        return spot_at(self.path)

    @cached_property
    def label_words(self) -> frozenset[str]:
        return frozenset(words.words_of(self.spot.label))


@remembered
def _values(table: Table, path: str, split: str, extract: str) -> Cells:
    return Packing(split, extract).unpack(compound.each(select(table, path)))


@summary
def _outline(table: Table, path: str, split: str, extract: str) -> _Outline:
    values = _values(table, path, split, extract)
    return _Outline(values.kind, len(values), repeats(values, scalars.folded(values), table.keys()))


@summary
def _tally(table: Table, path: str, split: str, extract: str) -> _Tally:
    keys = scalars.folded(_values(table, path, split, extract))
    names, times = pc.value_counts(pc.drop_null(keys)).flatten()
    distinct, no_names = len(names), (*_BLANK, *WORDS_FOR_NONE)
    if distinct > _MOST_NAMES:
        kept = pc.or_(arrays.marked(some_of(names, _MOST_NAMES), distinct), pc.is_in(names, arrays.strings(no_names)))
        names, times = pc.filter(names, kept), pc.filter(times, kept)
    counts = dict(sorted(zip(names.to_pylist(), times.to_pylist(), strict=True)))
    blanks, ends = sum(counts.pop(blank, 0) for blank in _BLANK), {*keys[:1].to_pylist(), *keys[-1:].to_pylist()}
    return _Tally(distinct, counts, blanks, not ends.isdisjoint(no_names))


@summary
def paths_to_try(table: Table, *fields: str) -> list[str]:
    found = []
    for path in field_paths(table, fields)[0]:
        cells = select(table, path)
        names = compound.member_names(cells)
        if cells.kind is Kind.UNTYPED and names and not {"key", "tagname"} & set(map(field_key, names)):
            found.append(f"{path}.Key")  # With no types, a map from JSON looks like a struct.
        elif not is_map(cells):
            found.append(path)
    return found


def readings_of(table: Table, path: str) -> list[Reading]:
    """The cells as they are and, if most look packed as `wood:2|stone:1` does, unpacked. None if they hold no names."""
    return [Reading(table, path, *packing) for packing in _packings(table, path)]


@summary
def _packings(table: Table, path: str) -> list[Packing]:
    plain = Reading(table, path)
    if not can_name_rows(plain.values):
        return []
    packing = None if plain.outline.repeats_row_names else packing_of(plain.values, plain.tally.counts)
    return [Packing(), packing] if packing else [Packing()]
