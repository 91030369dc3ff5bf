"""The two sides of a comparison: a field, and a literal or another field of its row."""

from collections.abc import Callable
from decimal import Decimal, InvalidOperation
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.rules.judgement import Reason, shown_values, unreadable
from pytest_rowtether.rules.subject import Subject
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.cells import scalars
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.cells.decoding import EXACT_INTEGERS
from pytest_rowtether.unreal.values import NUMBERS, Kind

Compare = Callable[[Any, Any], Array]
"""An Arrow kernel, such as `pc.less`."""

_ZERO, _LARGE = pa.scalar(0.0, pa.float64()), pa.scalar(float(EXACT_INTEGERS), pa.float64())


def numeric(subject: Subject, operator: str) -> Cells:
    values = subject.values()
    if values.kind not in (*NUMBERS, Kind.UNTYPED):
        raise subject.misfit(operator, "a number")
    return values


def compare_numbers(compare: Compare, cells: Cells, bound: "str | Cells") -> Array:
    """32-bit floats compare at their own precision, and integers too large for a double as they are written."""
    left = scalars.numbers(cells)
    right = scalars.numbers(bound) if isinstance(bound, Cells) else pa.scalar(float(bound), pa.float64())
    kinds = {cells.kind, bound.kind if isinstance(bound, Cells) else cells.kind}
    if Kind.FLOAT in kinds:
        return compare(scalars.to_single(left), scalars.to_single(right))
    result = compare(left, right)
    if Kind.DOUBLE in kinds or (isinstance(bound, str) and abs(float(bound)) < EXACT_INTEGERS):
        return result

    def exactly(at: Array) -> Array:
        others = pc.take(bound.text(), at).to_pylist() if isinstance(bound, Cells) else [bound] * len(at)
        pairs = zip(pc.take(cells.text(), at).to_pylist(), others, strict=True)
        return compare(pa.array([_sign(*pair) for pair in pairs], pa.float64()), _ZERO)

    too_close = pc.and_(pc.equal(left, right), pc.greater_equal(pc.abs(left), _LARGE))
    return arrays.patch(result, too_close, exactly)


def _sign(left: str, right: str) -> float | None:
    try:
        return float(Decimal(left).compare(Decimal(right)))
    except InvalidOperation:
        return None


def other_doubt(
    cells: Cells, other: Cells, name: str, read: Callable[[Cells], Array], reads_as: str
) -> Callable[[int], Reason | None]:
    def doubt(position: int) -> Reason | None:
        if read(other)[position].is_valid or not read(cells)[position].is_valid:
            return None
        return Reason(f"is compared with {name}, which {unreadable(other, position, reads_as).phrase}", "unreadable")

    return doubt


def shown_at(cells: Cells, position: int) -> str:
    return shown_values(cells, [position])[0]
