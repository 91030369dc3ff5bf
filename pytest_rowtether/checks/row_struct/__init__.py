"""`row-struct`: stored values that the row struct no longer loads."""

from collections.abc import Iterator

from pytest_rowtether.checks.check import Check
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.project.loader import digest
from pytest_rowtether.results.fault import Code, Fault
from pytest_rowtether.results.review import Gap, State
from pytest_rowtether.rules.outcome import Outcome, Outcomes
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables.asset_table import Asset
from pytest_rowtether.tables.table import Table


def _check_table(scope: Scope, table: Table, outcome: Outcome) -> None:
    project = scope.project
    faults, is_judged = list(_load_faults(table)), False
    is_previewed = table.package.lower() in project.previews  # An import replaces every stored value.
    if not is_previewed and (asset := project.asset(table.package)):
        saved, fit = project.row_structs.loading(asset)
        if saved.stored.as_saved or project.inventory.texts(Part.CODE).files:
            faults += _asset_faults(project, asset)
        for error in fit.unreadable.values() if fit else ():
            content = digest(project.inventory.texts(Part.CODE).files[error.file])
            outcome.gaps.append(Gap(error.code, error.name, str(error), error.file, content=content))
        is_judged = bool(saved.stored.as_saved or (fit and (fit.structs or fit.enums)))
    for fault in faults:
        outcome.report(fault)
    outcome.settle_rows(applies=is_judged or bool(faults))


def _check_composites(scope: Scope, outcomes: Outcomes) -> None:
    """A composite has no rows of its own, but can leave out a parent's."""
    loaded = scope.project.loaded
    waiting = [loaded[package] for package in scope.selected if package in loaded]
    seen = set(waiting)
    for table in waiting:
        for fault in _load_faults(table) if table.parents is not None else ():
            fault.file = table.file
            outcomes.of(table.package).report(fault)
        waiting += [parent for parent in table.parents or () if parent not in seen]
        seen.update(table.parents or ())


def _asset_faults(project: Project, asset: Asset) -> Iterator[Fault]:
    from pytest_rowtether.checks.row_struct import enumerators, fields, missing_struct, stored_rows

    saved, fit = project.row_structs.loading(asset)
    if saved.stored.as_saved:
        yield from fields.blueprint_field_faults(project, saved)
    if fit:
        rows = stored_rows.StoredRows(saved.stored.row_names, saved.stored.column)
        yield from filter(None, (fields.cpp_field_fault(project, saved, fit, rows, loss) for loss in fit.losses))
        yield from enumerators.enumerator_faults(project, fit, rows)
    yield from missing_struct.missing_struct_faults(project, asset)


def _load_faults(table: Table) -> Iterator[Fault]:
    for each in table.load_faults:
        code = Code(each.kind, "{says}", "{advice}", state=State.FAIL if each.loses_data else State.NOT_EVALUABLE)
        details = {"says": each.says, "advice": each.advice}
        yield Fault(code, row=each.row, field=each.field, value=each.value, about=each.value or "", details=details)


CHECK = Check(
    "row-struct",
    "Row structs load what their tables store",
    _check_table,
    _check_composites,
    needs=[Part.CODE],
    idle="no selected asset has a row struct that is in the project",
    suffices_alone=False,
    revised_in="0.3.0",
    rank=70,
)
