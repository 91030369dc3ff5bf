"""Turns the traces of a rule into each row's state, and into findings."""

from collections.abc import Sequence
from itertools import compress

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.results.fault import Code, Fault
from pytest_rowtether.results.review import State
from pytest_rowtether.rules import wording
from pytest_rowtether.rules.expressions import Trace, combine
from pytest_rowtether.rules.judgement import Judgement, Reason, shown_values
from pytest_rowtether.rules.outcome import Outcome, without_indices
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import MAYBE, TRUE, Array
from pytest_rowtether.tables.cells.column import all_by_owner
from pytest_rowtether.tables.elements import Elements
from pytest_rowtether.tables.fieldpath import root_field
from pytest_rowtether.tables.table import Table


def conclude(outcome: Outcome, applies: Array, advice: str = "") -> None:
    """Settle an outcome from its traces. `applies` has a truth for each row or, under `each`, for each element."""
    table, limit = outcome.table, outcome.limit
    assert table is not None
    elements = outcome.checks[0].elements if outcome.checks else None
    units = elements or table
    outcome.fields_read = _fields_read(table, [*outcome.conditions, *outcome.checks])
    holds = combine(outcome.checks, len(units))
    by_row = _by_row(elements, applies, holds) if elements else (applies, holds)
    undecided = pc.is_null(applies) if applies.null_count else None
    if limit is not None and limit < len(table):
        outcome.report(Fault(wording.MAX_RECORDS, details={"limit": limit, "rows": len(table)}))
        within = pc.less(pa.arange(0, len(table)), arrays.integer(limit))
        by_row = pc.if_else(within, by_row[0], MAYBE), by_row[1]
        within = pc.take(within, elements.owners) if elements else within
        applies, undecided = pc.if_else(within, applies, MAYBE), pc.and_(pc.is_null(applies), within)
    failed = outcome.settle(*by_row)
    failed = pc.and_not(applies, holds) if elements else failed
    for check in outcome.checks if outcome.counts.fail else []:
        rows = failed if len(outcome.checks) == 1 else pc.and_not(failed, check.truths)
        _report_failed(outcome, units, check, rows, advice)
    if undecided is not None:
        _report_unknown(outcome, units, outcome.conditions, undecided)
    if holds.null_count:
        _report_unknown(outcome, units, outcome.checks, pc.and_(applies, pc.is_null(holds)))


def _by_row(elements: Elements, applies: Array, holds: Array) -> tuple[Array, Array]:
    """A rule applies to a row if it does to some element. The row then takes the worst state among its elements."""
    owners, size = elements.owners, len(elements.owner)
    some_apply = pc.invert(all_by_owner(pc.invert(applies), owners, size))
    return some_apply, all_by_owner(pc.if_else(applies, holds, TRUE), owners, size)


def _fields_read(table: Table, traces: Sequence[Trace]) -> set[str]:
    paths = (path for trace in traces for path in trace.paths())
    return {field for path in paths if (field := root_field(table, path))}


def _report_failed(outcome: Outcome, table: Table, check: Trace, rows: Array, advice: str) -> None:
    if not check.judgement:
        _report_rows(outcome, table, check, rows, "{subject} does not meet {test}.", advice)
        return
    _report(outcome, table, check, rows, State.FAIL, advice)
    owners = check.judgement.cells.rows()
    if check.judgement.one_suffices and owners is not None:  # With no elements, none can suffice.
        filled = arrays.marked(owners, check.judgement.cells.row_count)
        bare = pc.and_not(rows, filled if check.picks is None else pc.take(filled, check.picks))
        _report_rows(outcome, table, check, bare, "{subject} has no elements to meet {test}.", advice)


def _report_unknown(outcome: Outcome, table: Table, traces: Sequence[Trace], rows: Array) -> None:
    """Each row is reported once, by the first test that it left unknown."""
    for trace, leaf in [(each, leaf) for each in traces for leaf in each.leaves() if leaf.truths.null_count]:
        own = pc.and_(rows, pc.is_null(leaf.truths))
        own = own if leaf is trace else pc.and_(own, pc.is_null(trace.truths))
        if own.true_count:
            _report(outcome, table, leaf, own, State.NOT_EVALUABLE)
        if own.true_count == rows.true_count:
            return
        rows = pc.and_not(rows, own)


def _report(outcome: Outcome, table: Table, trace: Trace, rows: Array, state: State, advice: str = "") -> None:
    """Add a finding for each value at fault in some rows. Of a row's unknown values, only the first gets one."""
    judgement, fails = trace.judgement, state is State.FAIL
    assert judgement is not None
    cells, table = judgement.cells, trace.subjects[0].table if trace.subjects else table
    if trace.picks is not None:
        rows = arrays.marked(pc.filter(trace.picks, rows), len(table))
    positions = _at_fault(judgement, rows, fails)
    owners = cells.rows_of(positions)
    names, labels = arrays.values_at(table.names, owners), cells.labels(positions)
    values, references = shown_values(cells, positions), cells.reached_through(positions)
    found = zip(positions, owners, names, labels, values, table.places(owners), references, strict=True)
    done: set[int] = set()
    for position, owner, row, label, value, place, reference in found:
        if owner in done:
            continue
        reason = judgement.reason(position, value, False if fails else None)
        if reason.spoils_rule:
            _report_once(outcome, table, without_indices(label), reason)
            continue
        fault = reason.fault(state, trace.expression.operator, label)
        (fault.file, fault.line), fault.row, fault.value = place, row, value
        fault.about, fault.rule_advice = reference + reason.about, advice
        outcome.faults.append(fault)
        if not fails or judgement.one_suffices:
            done.add(owner)


def _at_fault(judgement: Judgement, rows: Array, fails: bool) -> list[int]:
    cells = judgement.cells
    if cells.rows() is None:
        return arrays.positions_of(rows)
    suspects = arrays.positions_of(pc.invert(judgement.holds) if fails else pc.is_null(judgement.holds))
    return list(compress(suspects, arrays.values_at(rows, cells.rows_of(suspects))))


def _report_once(outcome: Outcome, table: Table, label: str, reason: Reason) -> None:
    if not any(fault.target == reason.target and fault.row is None for fault in reversed(outcome.faults)):
        fault = reason.fault(State.NOT_EVALUABLE, "", label)
        fault.file = table.file
        outcome.report(fault)


def _report_rows(outcome: Outcome, table: Table, check: Trace, failed: Array, says: str, advice: str) -> None:
    """A finding for each row or element that fails as a whole, with no one value at fault."""
    rows, code = arrays.positions_of(failed), Code(check.expression.operator or "group", says)
    labels = table.elements.labels(rows) if isinstance(table, Elements) else [""] * len(rows)
    field = check.leaves()[0].expression.field
    for name, label, place in zip(arrays.values_at(table.names, rows), labels, table.places(rows), strict=True):
        details = {"subject": label or "The row", "test": str(check.expression)}
        outcome.report(Fault(code, *place, name, label or field, details=details, rule_advice=advice))
