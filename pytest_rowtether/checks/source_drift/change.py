"""A comparison knows which of an asset and its source is the newer."""

from pytest_rowtether.change.change import Change
from pytest_rowtether.change.sources import edit_to_asset_alone, source_changed_alone
from pytest_rowtether.checks.source_drift import wording
from pytest_rowtether.results.review import State
from pytest_rowtether.rules.outcome import Outcomes


def on_change(change: Change, outcomes: Outcomes) -> None:
    for outcome in outcomes:
        if outcome.package is None or outcome.spoiled or not outcome.faults:
            continue
        if source_changed_alone(change, outcome.package):
            for fault in outcome.faults:
                if fault.state is State.FAIL:
                    fault.severity, fault.fix = "Error", fault.fix and wording.SOURCE_IS_NEWER
        elif edit := edit_to_asset_alone(change, outcome.package):
            for fault in outcome.faults:
                # Which rows a reimport would reset depends on what the others hold.
                is_edit = edit.touches(None if fault.code == wording.RESET else fault.row, fault.field)
                if is_edit and fault.code == wording.MAY_BE_DEFAULT:
                    fault.code = fault.code._replace(state=State.FAIL)
                elif is_edit and fault.state is State.FAIL:
                    fault.severity, fault.fix = "Warning", wording.ASSET_IS_NEWER
            outcome.settle_rows(applies=True)
