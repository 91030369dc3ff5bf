"""The ways to take a field's cells as names of rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import pyarrow.compute as pc

from pytest_rowtether.facts.spots import Spot, spot_at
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
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import field_key
from pytest_rowtether.unreal.values import Kind

WORDS_FOR_NONE = ("-", "0", "-1", "null", "n/a")
_BLANK = ("", "none")
_MOST_NAMES = 5000


@dataclass(eq=False)
class Reading:
    """One way to take a field's cells as names."""

    table: Table
    path: str
    values: Cells
    split: str = ""
    extract: str = ""

    @property
    def kind(self) -> Kind:
        return self.values.kind

    @property
    def keys(self) -> Array:
        return scalars.folded(self.values)

    @cached_property
    def _tally(self) -> list[Array]:
        return list(pc.value_counts(pc.drop_null(self.keys)).flatten())

    @property
    def distinct(self) -> int:
        return len(self._tally[0])

    @cached_property
    def counts(self) -> dict[str, int]:
        """How often each folded name stands there. Of very many it has a sample, and each word for none."""
        names, times = self._tally
        kept = arrays.marked(some_of(names, _MOST_NAMES), len(names))
        kept = pc.or_(kept, pc.is_in(names, arrays.strings(WORDS_FOR_NONE)))
        counts = zip(pc.filter(names, kept).to_pylist(), pc.filter(times, kept).to_pylist(), strict=True)
        return {name: count for name, count in sorted(counts) if name not in _BLANK}

    @cached_property
    def blanks(self) -> int:
        return int(pc.is_in(self.keys, arrays.strings(_BLANK)).true_count)

    @property
    def is_empty_at_an_end(self) -> bool:
        """Whether the first or the last value is blank, or a word for none."""
        return not {*self.keys[:1].to_pylist(), *self.keys[-1:].to_pylist()}.isdisjoint((*_BLANK, *WORDS_FOR_NONE))

    @cached_property
    def repeats_row_names(self) -> bool:
        return repeats(self.values, self.keys, self.table.keys())

    @cached_property
    def names(self) -> set[str]:
        return set(self.counts)

    @cached_property
    def spot(self) -> Spot:
        return spot_at(self.path)

    @cached_property
    def label_words(self) -> frozenset[str]:
        return frozenset(words.words_of(self.spot.label))


def paths_to_try(table: Table, fields: Sequence[str]) -> Iterator[str]:
    for path in field_paths(table, fields)[0]:
        cells = select(table, path)
        names = compound.member_names(cells)
        if cells.kind is Kind.UNTYPED and names and not {"key", "tagname"} & set(map(field_key, names)):
            yield f"{path}.Key"  # With no types, a map from JSON looks like a struct.
        elif not is_map(cells):
            yield path


def readings_of(table: Table, path: str) -> Iterator[Reading]:
    """The cells as they are and, if most look packed as `wood:2|stone:1` does, unpacked. None if they hold no names."""
    values = compound.each(select(table, path))
    if not can_name_rows(values):
        return
    yield (plain := read(table, path))
    if not plain.repeats_row_names and (packing := packing_of(values, plain.counts)):
        yield read(table, path, *packing)


def read(table: Table, path: str, split: str = "", extract: str = "") -> Reading:
    """Its names are those that a column rule with these settings would see."""
    return Reading(table, path, Packing(split, extract).unpack(compound.each(select(table, path))), split, extract)
