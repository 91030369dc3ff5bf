"""Holds a change to the tables that it deletes."""

from pytest_rowtether.change.change import Change
from pytest_rowtether.checks.asset_handles import wording
from pytest_rowtether.rules.outcome import Outcomes

_IF_DELETED = {wording.ROW_OF_ABSENT_TABLE: wording.ROW_OF_DELETED_TABLE, wording.ABSENT_TABLE: wording.DELETED_TABLE}


def on_change(change: Change, outcomes: Outcomes) -> None:
    for outcome in outcomes:
        if outcome.package and change.deletes(outcome.package):
            for fault in outcome.faults:
                fault.code = _IF_DELETED.get(fault.code, fault.code)
