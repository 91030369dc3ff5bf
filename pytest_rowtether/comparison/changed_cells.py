"""The changed cells of a table as a comparison reports them. A change can touch every cell, so it works by column."""

from collections.abc import Sequence
from itertools import chain, repeat

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.results.comparison import ChangedCell, EmptiedField
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.cells.decoding import plain
from pytest_rowtether.tables.cells.equality import holds_nothing
from pytest_rowtether.tables.diff import ChangedColumn
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.values import Unknown, Value

_FEW_ROWS, _MANY_ROWS = 3, 10


def changed_cells(table: Table, columns: Sequence[ChangedColumn]) -> list[ChangedCell]:
    """In the order of the table's rows."""
    if not columns:
        return []
    rows = arrays.integers(list(chain.from_iterable(column.after_rows for column in columns)))
    distinct = pc.dictionary_encode(rows)
    names = pc.take(table.names, distinct.dictionary).to_pylist()
    lines = [line for _, line in table.places(distinct.dictionary.to_pylist())]
    codes = arrays.small_numbers(distinct.indices)
    cells = list(
        map(
            ChangedCell,
            map(names.__getitem__, codes),
            chain.from_iterable(repeat(column.field, len(column.after)) for column in columns),
            chain.from_iterable(column.before if column.all_plain else map(plain, column.before) for column in columns),
            chain.from_iterable(column.after if column.all_plain else map(plain, column.after) for column in columns),
            map(lines.__getitem__, codes),
            arrays.small_numbers(pa.concat_arrays(_edit_numbers(columns))),
        )
    )
    return list(map(cells.__getitem__, arrays.small_numbers(pc.sort_indices(rows))))


def _edit_numbers(columns: Sequence[ChangedColumn]) -> list[arrays.Array]:
    """For each column, numbers that are equal for the same edit of the same field."""
    numbers, start = [], 0
    for column in columns:
        numbers.append(pc.add(pc.dictionary_encode(column.edits).indices, arrays.integer(start)))
        start += len(column.edits)
    return numbers


def emptied_fields(table: Table, columns: Sequence[ChangedColumn]) -> list[EmptiedField]:
    enough = max(_FEW_ROWS, min(len(table) / 2, _MANY_ROWS))
    counts = {column.field: _emptied(column, table.fields[column.field].default) for column in columns}
    return [EmptiedField(field, count) for field, count in counts.items() if count >= enough]


def _emptied(column: ChangedColumn, default: "Value | None") -> int:
    """How many cells lost their value, or were reset to the default."""
    return sum(
        not holds_nothing(before)
        for before, after in zip(column.before, column.after, strict=True)
        if holds_nothing(after) or after == default or (type(after) is Unknown and not after.trace)
    )
