"""A number that is edited to 9999, or to many times what it was, as when a value is tried out and left in."""

from collections.abc import Iterator

import pyarrow.compute as pc

from pytest_rowtether.habits.columns import shown_number
from pytest_rowtether.hints.edited import EditedColumn
from pytest_rowtether.hints.kind import HintKind
from pytest_rowtether.hints.slip import Slip, slip_at
from pytest_rowtether.tables import arrays

_JUMPED = "In {rows}, {field} went from {olds} to {news}. Before, no {unit} had more than {most}."

_TIMES = 10
_BEYOND_ALL = 5
_FEW = 3
"""More edits than this are a new scale, and fewer values show none."""


def _find(edited: EditedColumn) -> Iterator[Slip]:
    column = edited.column
    if edited.earlier is None or not column.is_amount:
        return
    new, old = column.numbers, edited.old_numbers
    jumped = pc.and_(pc.greater(old, 0), pc.greater_equal(new, pc.multiply(old, _TIMES)))
    if not jumped.true_count:
        return
    most = pc.max(pc.if_else(edited.is_fresh, old, new)).as_py()
    is_nines = pc.and_(pc.match_substring_regex(column.keys, "^9{3,}$"), pc.greater(new, most))
    found = arrays.positions_of(pc.and_(jumped, is_nines))
    if not found and jumped.true_count <= _FEW <= len(column):
        # A number that leaves 1 or its default is set for the first time.
        default = column.cells.type.default
        was_set = pc.and_(pc.not_equal(old, 1), pc.not_equal(old, default if isinstance(default, int | float) else 1))
        found = arrays.positions_of(pc.and_(pc.and_(jumped, was_set), pc.greater_equal(new, most * _BEYOND_ALL)))
    if found:
        olds, news = (", ".join(dict.fromkeys(map(shown, found[:_FEW]))) for shown in (edited.old_shown, column.shown))
        yield slip_at(column, found, _JUMPED, support=len(column), olds=olds, news=news, most=shown_number(most))


KIND = HintKind("number-jump", worth=0.9, in_column=_find)
