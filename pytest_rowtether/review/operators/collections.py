"""Operators on a collection as a whole."""

from decimal import Context, Decimal

import pyarrow as pa

from pytest_rowtether.profile.consistency import Takes
from pytest_rowtether.profile.model import Expression
from pytest_rowtether.review.judgement import Judgement, Operator, Reason, quoted, unreadable
from pytest_rowtether.review.operators.operands import Compare, numeric
from pytest_rowtether.review.subject import Subject
from pytest_rowtether.spelling import count_of
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables import compute as pc
from pytest_rowtether.tables.arrays import Array, integer
from pytest_rowtether.tables.cells import scalars
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.cells.equality import identities
from pytest_rowtether.unreal.values import Kind

_EXACT, _SINGLE = Context(prec=40, traps=[]), Context(prec=7, traps=[])


def _count(name: str, summary: str, compare: Compare, fault: str) -> Operator:
    def judge(subject: Subject, expression: Expression) -> Judgement:
        cells, sizes = subject.sizes(name)
        limit = int(float(str(expression.value)))

        def why(position: int, _: str) -> str:
            return f"has {count_of(sizes[position].as_py(), 'element')}, {fault} {limit}."

        return Judgement(cells, compare(sizes, integer(limit)), why)

    return Operator(name, summary, judge, Takes.COUNT)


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
    """The keys are nearly in order already, so sorting them is quicker than hashing them."""
    order = pc.sort_indices(keys).view(pa.int64())
    ordered = pc.take(keys, order)
    again = pc.filter(order[1:], pc.equal(ordered[1:], ordered[:-1]))
    return pc.if_else(pc.is_valid(keys), pc.invert(arrays.marked(again, len(keys))), arrays.MAYBE)


def _sum(name: str, summary: str, compare: Compare, fault: str) -> Operator:
    def judge(subject: Subject, expression: Expression) -> Judgement:
        elements = subject.elements(name)
        terms = numeric(subject, name) if subject.is_collection else elements
        sums, unread = _sums(terms)
        limit = _EXACT.create_decimal(str(expression.value).strip())
        signs = pa.array([None if total is None else float(total.compare(limit)) for total in sums], pa.float64())
        holds = compare(signs, pa.scalar(0.0, pa.float64()))

        def why(row: int, _: str) -> str:
            return f"sums to {sums[row]} over {subject.path}, {fault} {expression.value}."

        def doubt(row: int) -> Reason | None:
            return unreadable(terms, unread[row], "number") if row in unread else None

        return Judgement(subject.whole(), holds, why, doubt)

    return Operator(name, summary, judge, Takes.NUMBER)


def _sums(terms: Cells) -> tuple[list[Decimal | None], dict[int, int]]:
    """Each row's sum, in decimal so that 0.1 and 0.2 make 0.3; and the first term of a row that cannot be read."""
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
    return [None if row in unread else rounding.plus(total) for row, total in enumerate(sums)], unread


OPERATORS = [
    _count("countMin", "has at least this many elements", pc.greater_equal, "fewer than the minimum of"),
    _count("countMax", "has at most this many elements", pc.less_equal, "more than the maximum of"),
    Operator("distinct", "has no two equal elements", _distinct),
    _sum("sumMin", "has elements that add up to at least the value", pc.greater_equal, "below the minimum of"),
    _sum("sumMax", "has elements that add up to at most the value", pc.less_equal, "above the maximum of"),
]
