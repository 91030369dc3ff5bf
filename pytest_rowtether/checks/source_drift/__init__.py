"""`source-drift`: an asset and its source differ in value."""

from pytest_rowtether.checks.check import Check
from pytest_rowtether.project.discovery import unpaired_text_notes
from pytest_rowtether.rules.outcome import Outcome
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.values import TableKind


def check_drift(scope: Scope, table: Table, outcome: Outcome) -> None:
    project, compared = scope.project, False
    if project.source_behind(table):
        from pytest_rowtether.checks.source_drift.drift import report_drift

        compared = report_drift(scope, table, outcome)
    elif table.kind is TableKind.CURVES and (asset := project.asset(table.package)) and asset.stored.source_file:
        from pytest_rowtether.checks.source_drift.curves import curve_drift, curve_source

        if source := curve_source(project, asset):
            compared = True
            for fault in curve_drift(project, asset, source):
                outcome.report(fault)
    outcome.notes += unpaired_text_notes(project, [table.package])
    outcome.settle_rows(applies=compared)


CHECK = Check(
    "source-drift",
    "Assets agree with their sources",
    check_drift,
    idle="no selected asset has a text source",
    wants=lambda scope, package: (scope.project.file_of(package) or "").lower().endswith(".uasset"),
    about_sources=True,
    worsens=False,  # Old drift becomes an Error when its file is touched at all, even just requoted.
    revised_in="0.3.0",
    rank=40,
)
