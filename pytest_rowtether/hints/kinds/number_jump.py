"""A number that is edited to 9999, or to many times what it was, as when a value is tried out and left in."""

from collections.abc import Iterator

import pyarrow.compute as pc

from pytest_rowtether.hints.edited import EditedColumn
from pytest_rowtether.hints.kind import HintKind
from pytest_rowtether.hints.slip import Slip, slip_at
from pytest_rowtether.tables import arrays

_JUMPED = "In {rows}, {field} went from {old} to {value}. No {unit} had more than {most}."

_TIMES = 10
_BEYOND_ALL = 5
_FEW = 3
"""More edits than this are a new scale, and no slip."""


def _find(edited: EditedColumn) -> Iterator[Slip]:
    column = edited.column
    if edited.earlier is None or not column.is_amount:
        return
    new, old = column.numbers, edited.old_numbers
    jumped = pc.and_(pc.greater(old, 0), pc.greater_equal(new, pc.multiply(old, _TIMES)))
    if not jumped.true_count:
        return
    before = pc.if_else(edited.is_fresh, old, new)
    most = pc.max(before).as_py()
    is_nines = pc.and_(pc.match_substring_regex(column.keys, "^9{3,}$"), pc.greater(new, most))
    is_far = pc.greater_equal(new, most * _BEYOND_ALL)
    found = arrays.positions_of(pc.and_(jumped, is_nines))
    if not found and jumped.true_count <= _FEW <= len(column):
        # A number that leaves 1 or its default is set for the first time.
        default = column.cells.type.default
        was_set = pc.and_(pc.not_equal(old, 1), pc.not_equal(old, default if isinstance(default, int | float) else 1))
        found = arrays.positions_of(pc.and_(pc.and_(jumped, is_far), was_set))
    if found:
        yield slip_at(column, found, _JUMPED, support=len(column), old=edited.old_shown(found[0]), most=f"{most:.7g}")


KIND = HintKind("number-jump", worth=0.8, in_column=_find)
