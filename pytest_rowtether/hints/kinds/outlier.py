"""A number far outside a column whose others are close together, which one digit more or less would bring back."""

from collections.abc import Iterator

import pyarrow.compute as pc

from pytest_rowtether.habits.columns import shown_number
from pytest_rowtether.hints.edited import EditedColumn
from pytest_rowtether.hints.kind import HintKind
from pytest_rowtether.hints.slip import Slip, slip_at
from pytest_rowtether.tables import arrays

_OUTSIDE = "{rows} has {field} {value}, where the other {support:number} {unit}s have {usual}. Is a digit {wrong}?"

_ENOUGH = 5
_TIMES = 5
_SPREAD = 2


def _find(edited: EditedColumn) -> Iterator[Slip]:
    """Zero and negative numbers commonly stand for none, and 1 for no effect, so they show no scale."""
    column = edited.column
    if not column.is_amount:
        return
    amounts = arrays.only_where(column.numbers, pc.greater(column.numbers, 0))
    count = len(amounts) - amounts.null_count - 1
    for extreme in pc.min_max(amounts).values() if count >= _ENOUGH else ():
        found = edited.fresh_among(is_extreme := pc.equal(amounts, extreme))
        if is_extreme.true_count == len(found) == 1:
            value = extreme.as_py()
            least, most = (end.as_py() for end in pc.min_max(pc.filter(amounts, pc.invert(is_extreme))).values())
            mended, wrong = (value * 10, "missing") if value < least else (value / 10, "too many")
            is_far = max(value / most, least / value) >= _TIMES and most <= least * _SPREAD
            if is_far and least * 0.999 <= mended <= most * 1.001 and 1 not in (value, most):
                usual = " to ".join(dict.fromkeys(map(shown_number, (least, most))))
                yield slip_at(column, found.to_pylist(), _OUTSIDE, support=count, usual=usual, wrong=wrong)


KIND = HintKind("outlier", worth=0.7, in_column=_find)
