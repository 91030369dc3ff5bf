"""The only zero in a column of amounts."""

from collections.abc import Iterator

import pyarrow.compute as pc

from pytest_rowtether.habits.habit import is_positive
from pytest_rowtether.hints.edited import EditedColumn
from pytest_rowtether.hints.kind import HintKind
from pytest_rowtether.hints.slip import Slip, slip_at
from pytest_rowtether.tables import arrays

_ONLY_ZERO = "{rows} has {field} 0, where the other {support:number} {unit}s have at least {least}."

_ENOUGH = 7


def _find(edited: EditedColumn) -> Iterator[Slip]:
    column = edited.column
    if not (column.is_amount and len(zeros := edited.fresh_among(pc.equal(column.numbers, 0))) == 1):
        return
    habit = is_positive(column)
    if habit.broken == 1 and habit.kept >= _ENOUGH:
        others = arrays.only_where(column.numbers, habit.holds)
        # A column that counts its rows starts at zero.
        if pc.max(others).as_py() != habit.kept or len(pc.unique(column.numbers)) < len(column):
            least = column.shown(pc.index(others, pc.min(others)).as_py())
            yield slip_at(column, zeros.to_pylist(), _ONLY_ZERO, support=habit.kept, habit=habit, least=least)


KIND = HintKind("only-zero", worth=0.6, in_column=_find)
