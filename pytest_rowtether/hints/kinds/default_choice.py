"""A new row that keeps the entry which an enum starts with, where that is one of many and most rows chose another."""

from collections.abc import Iterator

import pyarrow.compute as pc

from pytest_rowtether.habits.columns import Column, Content
from pytest_rowtether.habits.naming import long_words
from pytest_rowtether.hints.edited import EditedTable
from pytest_rowtether.hints.kind import HintKind
from pytest_rowtether.hints.slip import Slip, slip_at
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array, text

_KEPT = (
    "In {rows}, {field} is {value:quoted}, which is what a new row starts with. "
    "Of the {older:number} older rows, {support:number} have another entry."
)

_MANY_ENTRIES = 5
_FEW = 2


def _find(edited: EditedTable) -> Iterator[Slip]:
    for column in (each.column for each in edited.columns):
        if column.content is Content.CHOICE and column.cells.type.choices and not column.is_in_list:
            yield from _in_column(column, pc.is_null(pc.take(edited.old_rows, column.rows)))


def _in_column(column: Column, is_added: Array) -> Iterator[Slip]:
    """An entry such as None never equals a key, and is no one's pick: `empty-value` looks at that."""
    type = column.cells.type
    default = str(type.default or next(iter(type.choices.values())))
    is_default = pc.equal(column.keys, text(arrays.fold_word(default)))
    found, older = arrays.positions_of(pc.and_(is_default, is_added)), pc.filter(column.keys, pc.invert(is_added))
    chose = pc.and_not(pc.invert(is_default), is_added).true_count
    if len(found) <= _FEW and len(pc.unique(older)) >= _MANY_ENTRIES and chose * 3 >= len(older) * 2:
        # A row that is named after the entry means it.
        names = zip(found, column.row_names(found), strict=True)
        if found := [at for at, name in names if not long_words(name) & long_words(default)]:
            yield slip_at(column, found, _KEPT, support=chose, older=len(older))


KIND = HintKind("default-choice", worth=0.5, in_table=_find)
