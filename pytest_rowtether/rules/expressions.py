"""Evaluates conditions and checks for all rows at once, in three-valued logic."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.profile.model import Expression
from pytest_rowtether.rules.empty_hops import pass_over_empty_hops, wholly
from pytest_rowtether.rules.judgement import Judgement, Reason
from pytest_rowtether.rules.reached import Reached
from pytest_rowtether.rules.subject import Scope, Subject
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import FALSE, TRUE, Array
from pytest_rowtether.tables.elements import Elements, outer_path
from pytest_rowtether.tables.table import Table


@dataclass
class Trace:
    """An expression and what it gave for each row or element, from which findings are made and explained."""

    expression: Expression
    truths: Array
    judgement: Judgement | None = None
    parts: Sequence["Trace"] = ()
    subjects: Sequence[Subject] = ()
    """The fields that a test read: its own, and then any others."""
    idle: Array | None = None
    """Where it had nothing to look at, as behind an empty reference."""
    elements: Elements | None = None
    """What `truths` is about, if not the rows."""
    picks: Array | None = None
    """If a test was judged once for several elements: for each element, the row of its subjects' table."""

    def leaves(self) -> list["Trace"]:
        return [self] if self.judgement else [leaf for part in self.parts for leaf in part.leaves()]

    def paths(self) -> list[str]:
        """The fields that its tests read, as they are written from the row."""
        return [
            path
            for leaf in self.leaves()
            for path in [subject.path_in_row for subject in leaf.subjects] or leaf.expression.paths
        ]

    def unknown_rows(self) -> Array:
        """The rows in which a test met a value that it could not judge."""
        found = [arrays.integers([])]
        for leaf in self.leaves():
            assert leaf.judgement is not None
            rows = leaf.judgement.cells.rows_at(arrays.where(pc.is_null(leaf.judgement.holds)))
            table = leaf.subjects[0].table if leaf.subjects else leaf.elements
            found.append(pc.take(table.owners, rows) if isinstance(table, Elements) else rows)
        return pa.concat_arrays(found)

    def spread(self, picks: Array | None, expression: Expression) -> "Trace":
        """The trace of a test, with each truth given to the elements that share it."""
        if picks is None:
            return replace(self, expression=expression)
        idle = None if self.idle is None else pc.take(self.idle, picks)
        chosen = picks if self.picks is None else pc.take(self.picks, picks)
        return replace(self, expression=expression, truths=pc.take(self.truths, picks), idle=idle, picks=chosen)


Test = Callable[[Expression, bool], Trace]
"""Judges one test. It is also given the truth to answer where the test has nothing to look at."""


def evaluate(scope: Scope, table: Table, expression: Expression, *, as_condition: bool = False) -> Trace:
    """A test that has nothing to look at passes as a check, and is not met as a condition, also under `not`."""
    return evaluate_with(partial(judge_test, scope, table), table, expression, not as_condition)


def evaluate_with(test: Test, table: Table, expression: Expression, if_idle: bool) -> Trace:
    if expression.not_:
        part = evaluate_with(test, table, expression.not_, not if_idle)
        trace = Trace(expression, pc.invert(part.truths), parts=[part], idle=part.idle)
    elif expression.is_group:
        parts = [evaluate_with(test, table, inner, if_idle) for inner in expression.all or expression.any or []]
        truths = combine(parts, len(table), any_of=expression.any is not None)
        trace = Trace(expression, truths, parts=parts, idle=all_idle(parts))
    else:
        trace = test(expression, if_idle)
    trace.elements = table if isinstance(table, Elements) else None
    return trace


def judge_test(scope: Scope, table: Table, expression: Expression, if_idle: bool) -> Trace:
    if isinstance(table, Elements) and all(map(outer_path, expression.paths)):
        trace = judge_test(scope, table.owner, expression.with_paths(table.path_in_row), if_idle)
        return trace.spread(table.owners, expression)
    subjects = [scope.subject(table, path) for path in expression.paths]
    judgement = scope.operators[expression.operator].judge(subjects[0], expression)
    if isinstance(subjects[0], Reached) and subjects[0].is_collection and not judgement.cells.many:
        judgement = replace(judgement, doubt=partial(_first_doubt, [subjects[0].why_unknown, judgement.doubt]))
    judgement, idle = pass_over_empty_hops(judgement, subjects, expression, if_idle)
    truths = judgement.by_row()
    if idle is not None:
        truths = pc.if_else(idle, TRUE if if_idle else FALSE, truths)
    if judgement.applies is not None:
        exempt = wholly(judgement.cells, pc.invert(judgement.applies))
        idle = exempt if idle is None else pc.or_(idle, exempt)
    return Trace(expression, truths, judgement, subjects=subjects, idle=idle)


def _first_doubt(doubts: Sequence[Callable[[int], Reason | None] | None], position: int) -> Reason | None:
    return next(filter(None, (doubt(position) for doubt in doubts if doubt)), None)


def combine(traces: Sequence[Trace], rows: int, *, any_of: bool = False) -> Array:
    """No expressions at all are true of every row."""
    if not traces:
        return pa.repeat(TRUE, rows)
    return reduce(pc.or_kleene if any_of else pc.and_kleene, (trace.truths for trace in traces))


def all_idle(traces: Sequence[Trace]) -> Array | None:
    """Where none of them had anything to look at. None means nowhere."""
    if not traces or any(trace.idle is None for trace in traces):
        return None
    return reduce(pc.and_, (trace.idle for trace in traces))
