"""Operators on a collection as a whole."""

from collections.abc import Callable, Sequence
from decimal import Context, Decimal
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.operators.operands import Compare, numeric
from pytest_rowtether.profile.consistency import Takes
from pytest_rowtether.profile.model import Expression
from pytest_rowtether.rules.judgement import Judgement, Operator, Reason, unreadable
from pytest_rowtether.rules.pairing import beside, go_together
from pytest_rowtether.rules.subject import Subject
from pytest_rowtether.spelling import count_of, quoted
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array, integer
from pytest_rowtether.tables.cells import scalars
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.cells.equality import identities
from pytest_rowtether.unreal.values import Kind

_EXACT, _SINGLE = Context(prec=40, traps=[]), Context(prec=7, traps=[])


class _Totals(NamedTuple):
    """A sum or a bound for each row, and why one is unknown."""

    numbers: Sequence[Decimal | None]
    doubt: Callable[[int], Reason | None]


def _count(name: str, summary: str, compare: Compare, fault: str) -> Operator:
    def judge(subject: Subject, expression: Expression) -> Judgement:
        cells, sizes = subject.sizes(name)
        limits, doubt = integer(int(float(str(expression.value or 0)))), None
        if expression.other_field:
            limits, doubt = _other_count(subject, expression, cells)

        def why(position: int, _: str) -> str:
            limit = f"{limits[position].as_py():g} ({expression.other_field})" if doubt else limits
            return f"has {count_of(sizes[position].as_py(), 'element')}, {fault} {limit}."

        def why_unknown(position: int) -> Reason | None:
            return doubt(position) if doubt and sizes[position].is_valid else None

        return Judgement(cells, compare(sizes, limits), why, why_unknown)

    return Operator(name, summary, judge, Takes.COUNT, takes_other_field=True)


def _other_count(subject: Subject, expression: Expression, cells: Cells) -> tuple[Array, Callable[[int], Reason]]:
    """The other field's number or, if that is a collection too, its size."""
    other = subject.sibling(expression.other_field)
    if other.holds_elements() or (other.is_collection and not cells.many):
        counted, sizes = other.sizes(expression.operator)
        if counted.many and not go_together(cells, counted):
            raise other.misfit("otherField", "one collection for each row, or a member of the same elements")
        spread = sizes if counted.many else cells.spread(sizes)
        return spread, lambda _: Reason(f"is compared with {other.path}, which cannot be read.", "unreadable")
    numeric(other, expression.operator)
    limits = beside(subject, expression, cells)
    return scalars.numbers(limits), lambda at: _compared_with(other, unreadable(limits, at, "number"))


def _compared_with(other: Subject, reason: Reason | None) -> Reason:
    return Reason(f"is compared with {other.path}, which {reason.phrase if reason else 'is unknown.'}", "unreadable")


def _distinct(subject: Subject, expression: Expression) -> Judgement:
    elements = subject.elements("distinct")
    nested = subject.cells.many and elements.parent is subject.cells
    owners = elements.picks if nested and elements.picks is not None else elements.rows()
    encoded = pc.dictionary_encode(identities(elements))
    keys = pc.add(pc.multiply(owners, integer(len(encoded.dictionary))), encoded.indices)

    def why(_: int, value: str) -> Reason:
        return Reason(f"repeats {quoted(value)}.", about=arrays.fold_word(value))

    return Judgement(elements, _is_first(keys), why)


def _is_first(keys: Array) -> Array:
    """Whether each key is the first of its value. They are nearly in order, so sorting is quicker than hashing."""
    order = pc.sort_indices(keys).view(pa.int64())
    ordered = pc.take(keys, order)
    again = pc.filter(order[1:], pc.equal(ordered[1:], ordered[:-1]))
    return pc.if_else(pc.is_valid(keys), pc.invert(arrays.marked(again, len(keys))), arrays.MAYBE)


def _sum(name: str, summary: str, compare: Compare, fault: str) -> Operator:
    def judge(subject: Subject, expression: Expression) -> Judgement:
        elements = subject.elements(name)
        sums = _sums(numeric(subject, name) if subject.is_collection else elements)
        limits = _limits(subject, expression)
        pairs = zip(sums.numbers, limits.numbers, strict=True)
        signs = [None if total is None or limit is None else float(total.compare(limit)) for total, limit in pairs]
        holds = compare(pa.array(signs, pa.float64()), pa.scalar(0.0, pa.float64()))

        def why(row: int, _: str) -> str:
            limit = f"{limits.numbers[row]} ({expression.other_field})" if expression.other_field else expression.value
            return f"sums to {sums.numbers[row]} over {subject.path}, {fault} {limit}."

        return Judgement(subject.whole(), holds, why, lambda row: sums.doubt(row) or limits.doubt(row))

    return Operator(name, summary, judge, Takes.NUMBER, takes_other_field=True)


def _limits(subject: Subject, expression: Expression) -> _Totals:
    """The value, or the other field's number. Of a collection, that is its sum."""
    if not expression.other_field:
        return _Totals([_EXACT.create_decimal(str(expression.value).strip())] * len(subject.table), lambda _: None)
    other = subject.sibling(expression.other_field)
    sums = _sums(numeric(other, expression.operator))
    return _Totals(sums.numbers, lambda row: _compared_with(other, sums.doubt(row)))


def _sums(terms: Cells) -> _Totals:
    """Each row's sum, in decimal so that 0.1 and 0.2 make 0.3. It is None if a term cannot be read."""
    numbers = scalars.numbers(terms)
    written = pc.cast(pc.cast(numbers, pa.float32()), pa.string()) if terms.kind is Kind.FLOAT else terms.text()
    readable = arrays.only_where(written, pc.is_finite(numbers)).to_pylist()
    rows = terms.rows_at(pa.arange(0, len(terms))).to_pylist()
    sums = [Decimal(0)] * terms.row_count
    unread: dict[int, int] = {}
    for position, (row, term) in enumerate(zip(rows, readable, strict=True)):
        if term is None:
            unread.setdefault(row, position)
        else:
            sums[row] = _EXACT.add(sums[row], _EXACT.create_decimal(term))
    rounding = _SINGLE if terms.kind is Kind.FLOAT else _EXACT
    return _Totals(
        [None if row in unread else rounding.plus(total) for row, total in enumerate(sums)],
        lambda row: unreadable(terms, unread[row], "number") if row in unread else None,
    )


OPERATORS = [
    _count("countMin", "has at least this many elements", pc.greater_equal, "fewer than the minimum of"),
    _count("countMax", "has at most this many elements", pc.less_equal, "more than the maximum of"),
    Operator("distinct", "has no two equal elements", _distinct),
    _sum("sumMin", "has elements that add up to at least the value", pc.greater_equal, "below the minimum of"),
    _sum("sumMax", "has elements that add up to at most the value", pc.less_equal, "above the maximum of"),
]
