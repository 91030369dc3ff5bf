"""Fails rows after their table was judged, for what shows only among several tables or beside the baseline."""

from collections.abc import Sequence
from functools import cache

import pyarrow.compute as pc

from pytest_rowtether.profile.model import Expression
from pytest_rowtether.results.fault import Fault
from pytest_rowtether.results.review import State
from pytest_rowtether.rules.expressions import Trace
from pytest_rowtether.rules.outcome import Outcome
from pytest_rowtether.tables import arrays


def fail_rows(outcome: Outcome, faults: Sequence[Fault], test: str) -> None:
    """Reports the faults and counts their rows as failed or unknown. An explanation calls what they fail `test`."""
    table, redo = outcome.table, outcome.redo
    if not (faults and table and redo):
        return
    named = pc.is_in(table.names, arrays.strings([fault.row for fault in faults]))
    failed = pc.is_in(table.names, arrays.strings([fault.row for fault in faults if fault.state is State.FAIL]))
    holds = pc.if_else(failed, arrays.FALSE, pc.if_else(named, arrays.MAYBE, arrays.TRUE))

    @cache
    def amended() -> Outcome:
        traced = redo()
        if traced.applies is None:
            traced.settle(named, holds)
        else:
            traced.settle(pc.or_kleene(traced.applies, named), pc.and_kleene(traced.holds, holds))
        traced.checks = [*traced.checks, Trace(Expression.model_construct(operator=test), holds)]
        return traced

    outcome.redo, outcome.counts = amended, amended().counts
    for fault in faults:
        outcome.report(fault)
