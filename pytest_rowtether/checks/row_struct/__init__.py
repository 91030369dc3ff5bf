"""`row-struct`: stored values that the row struct no longer loads."""

from typing import TYPE_CHECKING

from pytest_rowtether.checks.check import Check
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.project.loader import digest
from pytest_rowtether.results.review import Counts, Gap, State
from pytest_rowtether.rules.outcome import Outcome, Outcomes
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables.asset_table import Asset
from pytest_rowtether.tables.table import Table

if TYPE_CHECKING:
    from pytest_rowtether.unreal.loading.cpp_fit import Fit


def _check_table(scope: Scope, table: Table, outcome: Outcome) -> None:
    _report_load_faults(table, outcome)
    is_previewed = table.package.lower() in scope.project.previews  # An import replaces every stored value.
    asset = None if is_previewed else scope.project.asset(table.package)
    is_judged = asset is not None and _check_asset(scope, asset, outcome)
    outcome.settle_rows(applies=is_judged or bool(outcome.faults))


def _check_composites(scope: Scope, outcomes: Outcomes) -> None:
    """A composite has no rows of its own, but can leave out a parent's."""
    loaded = scope.project.loaded
    waiting = [loaded[package] for package in scope.selected if package in loaded]
    seen = set(waiting)
    for table in waiting:
        if table.parents is not None and table.load_faults:
            outcome = outcomes.of(table.package)
            _report_load_faults(table, outcome)
            failed = sum(fault.loses_data for fault in table.load_faults)
            outcome.counts = Counts(0, failed, 0, len(table.load_faults) - failed)
        waiting += [parent for parent in table.parents or () if parent not in seen]
        seen.update(table.parents or ())


def _report_load_faults(table: Table, outcome: Outcome) -> None:
    for fault in table.load_faults:
        row = table.find_row(fault.row) if fault.row else None
        [place] = [(table.file, None)] if row is None else table.places([row])
        state = State.FAIL if fault.loses_data else State.NOT_EVALUABLE
        outcome.add(
            state, fault.kind, fault.message, place, fault.row, fault.field, fault.value, about=fault.value or ""
        )


def _check_asset(scope: Scope, asset: Asset, outcome: Outcome) -> bool:
    """Gives whether any struct or enum of the project was there to judge it by."""
    saved, fit = scope.project.row_structs.loading(asset)
    if saved.stored.as_saved:
        from pytest_rowtether.checks.row_struct.fields import report_blueprint_fields

        report_blueprint_fields(scope, saved, outcome)
    if fit:
        _check_fit(scope, saved, fit, outcome)
    if any(side and side.inventory.texts(Part.CODE).files for side in (scope.project, scope.baseline)):
        from pytest_rowtether.checks.row_struct.missing_struct import report_missing_struct

        report_missing_struct(scope, asset.table, outcome)
    return bool(saved.stored.as_saved or (fit and (fit.structs or fit.enums)))


def _check_fit(scope: Scope, saved: Asset, fit: "Fit", outcome: Outcome) -> None:
    from pytest_rowtether.checks.row_struct.enumerators import report_enumerators
    from pytest_rowtether.checks.row_struct.fields import report_cpp_fields
    from pytest_rowtether.checks.row_struct.stored_rows import StoredRows

    rows = StoredRows(saved.stored.row_names, saved.stored.column)
    report_cpp_fields(scope, saved, fit, rows, outcome)
    report_enumerators(scope, saved, fit, rows, outcome)
    files = scope.project.inventory.texts(Part.CODE).files
    for error in fit.unreadable.values():
        outcome.gaps.append(Gap(error.code, error.name, str(error), error.file, content=digest(files[error.file])))


CHECK = Check(
    "row-struct",
    "Row structs load what their tables store",
    _check_table,
    _check_composites,
    needs=[Part.CODE],
    idle="no selected asset has a row struct that is in the project",
    suffices_alone=False,
    rank=70,
)
