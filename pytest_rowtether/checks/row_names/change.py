"""What a comparison adds: a likely use is an Error once the change removes its row."""

from collections.abc import Hashable

from pytest_rowtether.change.broken_uses import broken_uses, lost_keys, was_unbroken
from pytest_rowtether.change.change import Change
from pytest_rowtether.change.misspelt_uses import misspelt_uses
from pytest_rowtether.checks.row_names import wording
from pytest_rowtether.checks.row_names.columns import report_strays
from pytest_rowtether.checks.row_names.faults import fault_at
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.references.guessing.columns import GuessedColumn, guessed_columns
from pytest_rowtether.references.guessing.strength import can_be_judged
from pytest_rowtether.results.fault import Fault
from pytest_rowtether.rules.outcome import Outcomes
from pytest_rowtether.rules.remedies import fix_for_missing
from pytest_rowtether.unreal.paths import package_of

_GIVE_WAY = (wording.STRAY, wording.DOUBTFUL_ROW)


def on_change(change: Change, outcomes: Outcomes) -> None:
    for outcome in outcomes:
        for fault in outcome.faults:
            if fault.code is wording.NO_SUCH_TABLE and change.deletes(fault.details["package"]):
                fault.fix = wording.DELETED_TABLE
    for column in guessed_columns(change.scope):
        if column.match.missing:
            _judge_column(change, column, outcomes)
    _report_broken_uses(change, outcomes)
    if Part.CODE in change.scope.parts:
        _report_misspelt_uses(change, outcomes)


def _report_misspelt_uses(change: Change, outcomes: Outcomes) -> None:
    reported = {_place(fault) for outcome in outcomes for fault in outcome.faults}
    for mention, former, table in misspelt_uses(change):
        fix, details = fix_for_missing(change.scope, mention.value, [table]), {"former": former, "table": table.name}
        fault = fault_at(change.scope, mention, wording.NO_LONGER_A_ROW, table.package, fix, **details)
        if _place(fault) not in reported:
            outcomes.of(table.package).report(fault)


def _judge_column(change: Change, column: GuessedColumn, outcomes: Outcomes) -> None:
    scope, match = change.scope, column.match
    package = match.reading.table.package
    if not can_be_judged(match) and was_unbroken(change, match):
        report_strays(scope, column, outcomes.of(package))
    for mention in lost_keys(change, column):
        fault = fault_at(scope, mention, wording.REMOVED_KEY, column.target.package, key=match.best.label)
        outcomes.of(package).report(fault)


def _report_broken_uses(change: Change, outcomes: Outcomes) -> None:
    """Each takes the place of a Warning that was in doubt, and leaves a lookup that has failed already."""
    scope, (uses, gaps) = change.scope, broken_uses(change)
    if gaps:
        outcomes.of().gaps += gaps
    failed = {_place(fault) for outcome in outcomes for fault in outcome.faults if fault.code not in _GIVE_WAY}
    for edit, (mention, verdict, *_) in uses:
        fix = fix_for_missing(scope, mention.value, [edit.new]) if edit.new else wording.DELETED_TABLE
        code, target = wording.REMOVED_ROW[verdict.sign], (edit.new or edit.old).package
        label = ".".join(filter(None, (mention.spot.context, mention.spot.label)))
        fault = fault_at(scope, mention, code, target, fix, table=edit.old.name, label=label)
        if _place(fault) not in failed:
            failed.add(_place(fault))
            outcomes.of(package_of(mention.table or target)).report(fault)
    for outcome in outcomes:
        outcome.faults = [each for each in outcome.faults if each.code not in _GIVE_WAY or _place(each) not in failed]


def _place(fault: Fault) -> Hashable:
    return fault.file, fault.line, fault.row, fault.field, fault.value
