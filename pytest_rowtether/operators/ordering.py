"""Operators that hold a number to a bound."""

import pyarrow.compute as pc

from pytest_rowtether.operators.operands import Compare, compare_numbers, numeric, other_doubt, shown_at
from pytest_rowtether.profile.consistency import Takes
from pytest_rowtether.profile.model import Expression
from pytest_rowtether.rules.judgement import Judgement, Operator
from pytest_rowtether.rules.pairing import beside
from pytest_rowtether.rules.subject import Subject
from pytest_rowtether.tables.cells import scalars
from pytest_rowtether.tables.cells.column import Cells


def _bound(name: str, summary: str, compare: Compare, fault: str, *, one_suffices: bool = False) -> Operator:
    def against_value(cells: Cells, limit: str) -> Judgement:
        def why(_: int, value: str) -> str:
            return f"is {value}, {fault} {limit}."

        holds = compare_numbers(compare, cells, limit)
        return Judgement(cells, holds, why, reads_as="number", one_suffices=one_suffices)

    def against_field(cells: Cells, other: Cells, field: str) -> Judgement:
        def why(position: int, value: str) -> str:
            return f"is {value}, {fault} {shown_at(other, position)} ({field})."

        holds = compare_numbers(compare, cells, other)
        doubt = other_doubt(cells, other, field, scalars.numbers, "number")
        return Judgement(cells, holds, why, doubt, reads_as="number", one_suffices=one_suffices)

    def judge(subject: Subject, expression: Expression) -> Judgement:
        cells = numeric(subject, name)
        if not expression.other_field:
            return against_value(cells, str(expression.value).strip())
        numeric(subject.sibling(expression.other_field), name)
        return against_field(cells, beside(subject, expression, cells), expression.other_field)

    return Operator(name, summary, judge, Takes.NUMBER, takes_other_field=True)


OPERATORS = [
    _bound("gt", "is greater than the value", pc.greater, "not above", one_suffices=True),
    _bound("lt", "is less than the value", pc.less, "not below", one_suffices=True),
    _bound("min", "is at least the value", pc.greater_equal, "below the minimum of"),
    _bound("max", "is at most the value", pc.less_equal, "above the maximum of"),
]
