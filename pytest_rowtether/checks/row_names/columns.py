"""Judges the columns that no rule declares, and whose values show them to be references."""

import json
from collections.abc import Sequence
from functools import reduce

import pyarrow.compute as pc

from pytest_rowtether.checks.row_names import wording
from pytest_rowtether.checks.row_names.faults import fault_at
from pytest_rowtether.references.guessing.columns import GuessedColumn, judged_columns
from pytest_rowtether.rules.outcome import Outcome, Outcomes
from pytest_rowtether.rules.remedies import fix_for_missing
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.fieldpath import root_field


def check_columns(scope: Scope, outcomes: Outcomes) -> None:
    by_table: dict[str, list[GuessedColumn]] = {}
    for reference in judged_columns(scope):
        # A guess from one name would be dropped, and not fail, if that name were misspelt. So it passes nothing.
        if len(reference.match.found) > 1 or reference.strays.true_count:
            by_table.setdefault(reference.column.table.package, []).append(reference)
    for package, references in by_table.items():
        _check_table(scope, references, outcomes.of(package))


def _check_table(scope: Scope, references: Sequence[GuessedColumn], outcome: Outcome) -> None:
    for reference in references:
        report_strays(scope, reference, outcome)
    filled = reduce(pc.or_, (each.column.cells.any_in_row(each.filled) for each in references))
    failed = reduce(pc.or_, (each.column.cells.any_in_row(each.strays) for each in references))
    outcome.passed(filled.true_count - failed.true_count)


def report_strays(scope: Scope, reference: GuessedColumn, outcome: Outcome) -> None:
    match, column, target = reference.match, reference.column, reference.target
    table = outcome.table = column.table
    outcome.fields_read.add(root_field(table, column.path) or column.path)
    rule = match.as_rule(bool(match.reading.tally.blanks or match.words_for_none), match.words_for_none)
    for mention in column.mentions(arrays.positions_of(reference.strays)):
        fix = fix_for_missing(scope, mention.value, [] if match.best.indirectness else [target])
        fault = fault_at(scope, mention, wording.STRAY, target.package, fix, key=match.best.label)
        fault.rule_advice = wording.HOW_TO_DECLARE.format(rule=json.dumps(rule, ensure_ascii=False))
        outcome.report(fault)
