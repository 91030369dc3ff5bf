"""`import`: what the engine drops or garbles when it imports a text file."""

from collections.abc import Iterator
from dataclasses import replace

import pyarrow.compute as pc

from pytest_rowtether.checks.check import Check
from pytest_rowtether.checks.imports.cell_faults import cell_faults, not_a_class
from pytest_rowtether.checks.imports.wording import CONFLICT, FORMER_DEFAULT, fault_of
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.project.sources import Hash
from pytest_rowtether.results.fault import Fault
from pytest_rowtether.rules.outcome import Outcome, Outcomes
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.cells import compound, scalars
from pytest_rowtether.tables.table import Remark, Table
from pytest_rowtether.tables.text.conflicts import HasConflictMarkers
from pytest_rowtether.tables.text.ragged import shifted_row
from pytest_rowtether.unreal.paths import object_path
from pytest_rowtether.unreal.values import Kind


def check_import(scope: Scope, table: Table, outcome: Outcome) -> None:
    if has_source := bool(scope.project.source_behind(table)):
        _check_source(scope, table, outcome)
    elif not table.exact:
        for remark in [*_faults(table), *_blueprints_for_classes(scope, table)]:
            outcome.report(fault_of(remark, table.file, remark.loses_data))
    outcome.settle_rows(applies=has_source or not table.exact)


def _check_source(scope: Scope, table: Table, outcome: Outcome) -> None:
    from pytest_rowtether.checks.imports.losses import asset_lacks, lost_references, may_be_former_default
    from pytest_rowtether.checks.source_pairs import pairing

    pair = pairing(scope, table)
    assert pair is not None
    for remark in [*_faults(pair.written), *lost_references(pair)]:
        lost = remark.loses_data and pair.hash is Hash.SAME and asset_lacks(pair, remark)
        fault = fault_of(remark, pair.written.file, lost, is_in_asset=lost)
        is_unreadable = lost and remark.kind == "unreadable-cell"
        if is_unreadable and may_be_former_default(pair, str(remark.field), str(remark.value)):
            fault.code = FORMER_DEFAULT
        outcome.report(fault)


def report_conflicts(scope: Scope, outcomes: Outcomes) -> None:
    """Other checks cannot read a file with conflict markers. For this one, the markers are the fault."""
    project = scope.project
    for outcome in outcomes:
        if not (outcome.spoiled and outcome.package):
            continue
        file = project.file_of(outcome.package)
        try:
            preview = project.previews.get(outcome.package.lower())
            if source := preview or project.source_behind(project.table(outcome.package)):
                file = source.file
                project.imported(outcome.package, source)
        except HasConflictMarkers as conflict:
            outcome.faults = [Fault(CONFLICT, file, conflict.line)]
            outcome.settle_places()
        except Unavailable:
            continue  # The outcome already says so.


def _faults(table: Table) -> Iterator[Remark]:
    """A row that lacks a cell is one fault, however many of its values land in the wrong field."""
    in_cells = cell_faults(table)
    misfits = {remark.line: remark for remark in reversed(in_cells) if remark.loses_data}
    shifted = set()
    for remark in table.remarks:
        if remark.kind == "short-row" and (misfit := misfits.get(remark.line)):
            remark = replace(shifted_row(str(misfit.value), str(misfit.field)), row=remark.row, line=remark.line)
        if remark.kind == "shifted-row":
            shifted.add(remark.line)
        yield remark
    yield from (remark for remark in in_cells if remark.line not in shifted)


def _blueprints_for_classes(scope: Scope, table: Table) -> Iterator[Remark]:
    """Blueprints named in a field that holds classes, as the values in its asset show."""
    for field, type in table.fields.items():
        if (type.element or type).kind is not Kind.OBJECT:
            continue
        written = compound.each(table.cells(field))
        found = arrays.where(pc.match_substring_regex(written.raw, r"Blueprint'.*([^C\"]|[^_]C)\"?'"))
        asset = scope.project.asset(table.package) if len(found) else None
        if asset and pc.ends_with(scalars.words(compound.each(asset.table.cells(field))), "_C").true_count:
            paths = map(object_path, pc.take(written.raw, found).to_pylist())
            for path, (row, line) in zip(paths, table.named_rows(written.rows_at(found)), strict=True):
                yield not_a_class(field, path, True, row, line)


CHECK = Check(
    "import",
    "Text imports without loss",
    check_import,
    report_conflicts,
    idle="no selected table has a text source",
    suffices_alone=False,
    about_sources=True,
    revised_in="0.3.0",
    rank=30,
)
