"""The baseline's headers tell a rename from a deletion, and a deleted struct from one of the engine's."""

from pytest_rowtether.change.change import Change
from pytest_rowtether.change.declarations import fields_deleted_earlier, renamed_enumerators
from pytest_rowtether.checks.row_struct import wording
from pytest_rowtether.checks.row_struct.fields import cpp_field_fault
from pytest_rowtether.checks.row_struct.missing_struct import missing_struct_fault
from pytest_rowtether.checks.row_struct.stored_rows import StoredRows
from pytest_rowtether.results.fault import Fault
from pytest_rowtether.rules.outcome import Outcome, Outcomes
from pytest_rowtether.tables.asset_table import Asset
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.cpp.code import lies_in_module
from pytest_rowtether.unreal.loading.places import label
from pytest_rowtether.unreal.loading.successors import are_alike


def on_change(change: Change, outcomes: Outcomes) -> None:
    for outcome in outcomes:
        table = outcome.table
        if table is None or outcome.spoiled or table.package.lower() in change.after.previews:
            continue
        if asset := change.after.asset(table.package):
            _tell_renames(change, asset, outcome)
            if not any(fault.code in (wording.STRUCT_DELETED, wording.STRUCT_MOVED) for fault in outcome.faults):
                for fault in filter(None, [_lost_struct(change, asset.table)]):
                    outcome.report(fault)
                    outcome.settle_rows(applies=True)


def _tell_renames(change: Change, asset: Asset, outcome: Outcome) -> None:
    """A field that is added where another was deleted before is not that one renamed."""
    saved, fit = change.after.row_structs.loading(asset)
    for fault in list(outcome.faults):
        if fault.code == wording.ENUMERATOR_LOST:
            if (heirs := renamed_enumerators(change, fault.details["enum"])) is not None:
                fault.fix = wording.enumerator_fix(heirs.get(str(fault.value)), fault.details["formers"])
        elif fit and fault.code == wording.RENAMED:
            loss = next(each for each in fit.losses if (label(each.place), each.struct) == (fault.field, fault.about))
            was_gone = loss.place in fields_deleted_earlier(change, asset.table.package)
            if was_gone and not are_alike(str(loss.place[-1]), loss.successor):
                rows = StoredRows(saved.stored.row_names, saved.stored.column)
                removal = cpp_field_fault(change.after, saved, fit, rows, loss.with_no_successor())
                outcome.faults[outcome.faults.index(fault)] = removal or fault


def _lost_struct(change: Change, table: Table) -> Fault | None:
    path = table.row_struct
    fault = missing_struct_fault(change.after, table, was_declared=True)
    if not (fault and (former := change.before.row_structs.readable_struct(path))):
        return None
    if fault.code == wording.STRUCT_MOVED:
        return fault if lies_in_module(former.file, path) else None
    # A plugin can leave the repository and still be installed with the engine.
    if "/plugins/" in f"/{former.file.lower()}" and not change.after.row_structs.code.module_folder(path):
        fault.severity = "Warning"
    return fault
