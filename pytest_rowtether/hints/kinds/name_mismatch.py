"""A value that disagrees with the name of its row, where the other rows' agree with theirs."""

from collections.abc import Iterator

import pyarrow.compute as pc

from pytest_rowtether.habits.columns import Column, Content
from pytest_rowtether.habits.habit import is_row_name
from pytest_rowtether.habits.naming import choices_in_names, long_words
from pytest_rowtether.hints.edited import EditedTable
from pytest_rowtether.hints.kind import HintKind
from pytest_rowtether.hints.slip import Slip, slip_at
from pytest_rowtether.references import words
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array

_NOT_ROW_NAME = "{rows} has {field} {value:quoted}. In the other {support:count row} it is the row's name."
_OTHER_CHOICE = (
    "{rows} has {field} {value:quoted}, though its name suggests {named:quoted}. "
    "In the other {support:count row} with such a name, the two agree."
)

_ENOUGH = 3
_ENOUGH_IDS = 2


def _find(edited: EditedTable) -> Iterator[Slip]:
    """The name may be what the change wrote, so every value of a renamed row counts as fresh."""
    for each in edited.touched_columns:
        column = each.column
        if column.path in edited.table.fields and not column.cells.many and len(column) == len(edited.table):
            is_fresh = pc.or_(each.is_fresh, edited.has_new_name)
            if column.content is Content.CHOICE:
                yield from _other_choice(column, is_fresh)
            elif column.content in (Content.TEXT, Content.NUMBER):
                yield from _not_row_name(column, is_fresh)


def _not_row_name(column: Column, is_fresh: Array) -> Iterator[Slip]:
    habit = is_row_name(column)
    is_id = words.says_id(column.member) or words.words_of(column.member)[-1:] in (("number",), ("num",))
    if habit.broken != 1 or habit.kept < (_ENOUGH_IDS if is_id else _ENOUGH):
        return
    [at] = arrays.positions_of(pc.invert(habit.holds))
    [name], value = column.row_names([at]), column.shown(at)
    if value and is_fresh[at].as_py() and (is_id or not _is_title_for(name, value)):
        yield slip_at(column, [at], _NOT_ROW_NAME, support=habit.kept, habit=habit)


def _is_title_for(name: str, value: str) -> bool:
    """A title may well have punctuation, or more words, where its row's name has none."""
    letters = "".join(filter(str.isalnum, value.lower()))
    return name.lower() in letters or bool(long_words(name) & long_words(value))


def _other_choice(column: Column, is_fresh: Array) -> Iterator[Slip]:
    """`FireFox` is of the type Air, while `WaterSnake` is of Water and `EarthGolem` of Earth."""
    named = choices_in_names(column, first=arrays.where(is_fresh))
    held = dict(zip(named, arrays.values_at(column.keys, list(named)), strict=True))
    kept = [key for at, key in held.items() if key in map(arrays.fold_word, named[at])]
    broken = [at for at, key in held.items() if key is not None and key not in map(arrays.fold_word, named[at])]
    if len(broken) == 1 and len(set(kept)) >= _ENOUGH and is_fresh[broken[0]].as_py():
        yield slip_at(column, broken, _OTHER_CHOICE, support=len(kept), named=named[broken[0]][0])


KIND = HintKind("name-mismatch", worth=0.9, in_table=_find)
