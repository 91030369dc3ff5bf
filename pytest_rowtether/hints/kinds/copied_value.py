"""A value that another row has too, in a column where each row has its own. A copied row leaves these."""

from collections.abc import Iterator

import pyarrow.compute as pc

from pytest_rowtether.habits.columns import Column, Content
from pytest_rowtether.habits.habit import is_unique
from pytest_rowtether.habits.naming import named_after_rows, telling_words, words_at
from pytest_rowtether.hints.edited import EditedColumn
from pytest_rowtether.hints.kind import HintKind
from pytest_rowtether.hints.slip import Slip, slip_at
from pytest_rowtether.tables import arrays

_NAMED_FOR_OTHER = (
    "{rows} has the {field} of {others}, {value:quoted}. In {kept:count row} it is named after its own row."
)
_REPEATED = (
    "{rows} has the same {field} as {others}, {value:quoted}. The other {support:count row} each have their own."
)

_ENOUGH = 3
_MOST_REPEATS = 10


def _find(edited: EditedColumn) -> Iterator[Slip]:
    column = edited.column
    if (
        column.is_in_list
        or column.content is Content.TRUTH
        or (column.content is Content.NUMBER and not column.is_label)
    ):
        return
    habit = is_unique(column)
    if not 0 < habit.broken <= _MOST_REPEATS:
        return
    repeats = arrays.positions_of(pc.invert(habit.holds))
    holders: dict[str, list[int]] = {}
    for position, key in zip(repeats, arrays.values_at(column.keys, repeats), strict=True):
        holders.setdefault(key, []).append(position)
    for pair in (positions for positions in holders.values() if len(positions) == 2):
        # Of two fresh values, the later is the likelier copy.
        copies = [(at, other) for at, other in (pair[::-1], pair) if edited.is_fresh[at].as_py()]
        for at, other in copies:
            if kept := _named_for_other(column, at, other):
                yield slip_at(column, [at], _NAMED_FOR_OTHER, support=kept + _ENOUGH, others=[other], kept=kept)
                break
        else:
            if copies and len(holders) == 1 and habit.kept >= _ENOUGH and column.content is not Content.CHOICE:
                at, other = copies[0]
                yield slip_at(column, [at], _REPEATED, support=habit.kept, habit=habit, others=[other])


def _named_for_other(column: Column, at: int, other: int) -> int:
    """If a value is named after the other row and not its own: how many rows, being most, are named after theirs."""
    own, theirs = map(telling_words, column.row_names([at, other]))
    value = words_at(column, at)
    if not value & (theirs - own) or value & own:
        return 0
    kept, tried = named_after_rows(column, without=at)
    return kept if kept * 3 >= tried * 2 else 0


KIND = HintKind("copied-value", worth=0.8, in_column=_find)
