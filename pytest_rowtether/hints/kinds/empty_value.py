"""The only value of a column that is left empty."""

from collections.abc import Iterator

import pyarrow.compute as pc

from pytest_rowtether.habits.habit import is_filled
from pytest_rowtether.hints.edited import EditedColumn
from pytest_rowtether.hints.kind import HintKind
from pytest_rowtether.hints.slip import Slip, slip_at

_ONLY_ROW = "{rows} is the only one of {total:count row} with no {field}."
_ONLY_ELEMENT = "{rows} has the only one of {total:count element} with no {field}."

_ENOUGH = 5


def _find(edited: EditedColumn) -> Iterator[Slip]:
    column = edited.column
    habit = is_filled(column)
    if habit.broken == 1 and habit.kept >= _ENOUGH and len(empty := edited.fresh_among(pc.invert(habit.holds))):
        says = _ONLY_ELEMENT if column.is_in_list else _ONLY_ROW
        yield slip_at(column, empty.to_pylist(), says, support=habit.kept, habit=habit, total=habit.kept + 1)


KIND = HintKind("empty-value", worth=0.7, in_column=_find)
