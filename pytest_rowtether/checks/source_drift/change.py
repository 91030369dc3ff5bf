"""A comparison knows, cell by cell, which of an asset and its source is the newer."""

from contextlib import suppress

from pytest_rowtether.change.change import Change
from pytest_rowtether.change.sources import PairEdit, edit_of_pair, source_changed_alone
from pytest_rowtether.checks.source_drift import wording
from pytest_rowtether.checks.source_drift.curves import curve_source
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.results.fault import Fault
from pytest_rowtether.results.review import State
from pytest_rowtether.rules.outcome import Outcomes
from pytest_rowtether.unreal.values import TableKind


def on_change(change: Change, outcomes: Outcomes) -> None:
    for outcome in outcomes:
        if outcome.package is None or outcome.spoiled or not outcome.faults:
            continue
        are_curves = outcome.table and outcome.table.kind is TableKind.CURVES
        if source_changed_alone(change, outcome.package):
            for fault in outcome.faults:
                if fault.state is State.FAIL:
                    fault.severity, fault.fix = "Error", fault.fix and wording.SOURCE_IS_NEWER
        elif edits := (_edit_of_curves if are_curves else edit_of_pair)(change, outcome.package):
            for fault in outcome.faults:
                _tell_newer(fault, edits)
            outcome.settle_rows(applies=True)


def _edit_of_curves(change: Change, package: str) -> PairEdit | None:
    """What a change did to a curve table, if it left the source as it was."""
    with suppress(Unavailable):
        sides = [(side, side.asset(package)) for side in (change.before, change.after)]
        old, new = (asset and curve_source(side, asset) for side, asset in sides)
        return PairEdit(change.edit_of(package), None) if old and new and old.data == new.data else None
    return None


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
