"""A number that lies far outside a column whose others are close together."""

from collections.abc import Iterator

import pyarrow.compute as pc

from pytest_rowtether.hints.edited import EditedColumn
from pytest_rowtether.hints.kind import HintKind
from pytest_rowtether.hints.slip import Slip, slip_at
from pytest_rowtether.tables import arrays

_OUTSIDE = "{rows} has {field} {value}, where {support:number} other {unit}s have {usual}."

_ENOUGH = 5
_TIMES = 5


def _find(edited: EditedColumn) -> Iterator[Slip]:
    """Zero and negative numbers commonly stand for none, and 1 for no effect, so they show no scale."""
    column = edited.column
    if not column.is_amount:
        return
    amounts = arrays.only_where(column.numbers, pc.greater(column.numbers, 0))
    count = len(amounts) - amounts.null_count - 1
    if count < _ENOUGH:
        return
    for extreme in pc.min_max(amounts).values():
        found = edited.fresh_among(is_extreme := pc.equal(amounts, extreme))
        if is_extreme.true_count == len(found) == 1:
            least, most = (end.as_py() for end in pc.min_max(pc.filter(amounts, pc.invert(is_extreme))).values())
            gap = max(extreme.as_py() / most, least / extreme.as_py())
            if gap >= _TIMES and gap >= 2 * most / least and extreme.as_py() != 1 and most != 1:
                usual = " to ".join(dict.fromkeys(f"{end:.7g}" for end in (least, most)))
                yield slip_at(column, found.to_pylist(), _OUTSIDE, support=count, usual=usual)


KIND = HintKind("outlier", worth=0.6, in_column=_find)
