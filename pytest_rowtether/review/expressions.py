"""Evaluates conditions and checks for all rows at once, in three-valued logic."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import pyarrow as pa

from pytest_rowtether.profile.model import Expression
from pytest_rowtether.review.judgement import Judgement
from pytest_rowtether.review.subject import Scope
from pytest_rowtether.tables import compute as pc
from pytest_rowtether.tables.arrays import TRUE, Array
from pytest_rowtether.tables.table import Table


@dataclass
class Trace:
    """An expression and what it gave for each row. It is kept, so that a finding can be explained later."""

    expression: Expression
    truths: Array
    judgement: Judgement | None = None
    parts: Sequence["Trace"] = ()

    def leaves(self) -> list["Trace"]:
        return [self] if self.judgement else [leaf for part in self.parts for leaf in part.leaves()]


def evaluate(scope: Scope, table: Table, expression: Expression) -> Trace:
    if expression.not_:
        part = evaluate(scope, table, expression.not_)
        return Trace(expression, pc.invert(part.truths), parts=[part])
    if expression.is_group:
        parts = [evaluate(scope, table, inner) for inner in expression.all or expression.any or []]
        return Trace(expression, combine(parts, len(table), any_of=expression.any is not None), parts=parts)
    judgement = scope.operators[expression.operator].judge(scope.subject(table, expression.field), expression)
    return Trace(expression, judgement.by_row(), judgement)


def combine(traces: Sequence[Trace], rows: int, *, any_of: bool = False) -> Array:
    """No expressions at all are true of every row."""
    if not traces:
        return pa.repeat(TRUE, rows)
    return reduce(pc.or_kleene if any_of else pc.and_kleene, (trace.truths for trace in traces))
