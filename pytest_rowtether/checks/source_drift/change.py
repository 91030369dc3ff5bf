"""A comparison knows, cell by cell, which of an asset and its source is the newer."""

from pytest_rowtether.change.change import Change
from pytest_rowtether.change.sources import PairEdit, edit_of_pair, source_changed_alone
from pytest_rowtether.checks.source_drift import wording
from pytest_rowtether.results.fault import Fault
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
        elif edits := edit_of_pair(change, outcome.package):
            for fault in outcome.faults:
                _tell_newer(fault, edits)
            outcome.settle_rows(applies=True)


def _tell_newer(fault: Fault, edits: PairEdit) -> None:
    # Which rows a reimport would reset depends on what the asset's others hold.
    in_asset = edits.asset and edits.asset.touches(None if fault.code == wording.RESET else fault.row, fault.field)
    in_source = edits.source and edits.source.touches(fault.row, fault.field)
    if in_asset and not in_source:
        if fault.code == wording.MAY_BE_DEFAULT:
            fault.code = fault.code._replace(state=State.FAIL)
        elif fault.state is State.FAIL:
            fault.severity, fault.fix = "Warning", wording.ASSET_IS_NEWER
    elif in_source and not in_asset and fault.state is State.FAIL:
        fault.severity, fault.fix = "Error", fault.fix and wording.SOURCE_CELL_IS_NEWER
