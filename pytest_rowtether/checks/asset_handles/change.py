"""Holds a change to the tables and data assets that it deletes, and to the absent tables that it makes assets hold."""

import re
from collections.abc import Iterator
from dataclasses import replace

from pytest_rowtether.change.assets import added_assets, former_place, removed_assets
from pytest_rowtether.change.change import Change
from pytest_rowtether.checks.asset_handles import wording
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.facts.asset_headers import headers_of
from pytest_rowtether.profile.patterns import TablePatterns
from pytest_rowtether.project.dependencies import dependencies_of, holders_of
from pytest_rowtether.references.holders import rows_by_asset
from pytest_rowtether.references.index import uses_of
from pytest_rowtether.results.fault import Fault
from pytest_rowtether.rules.outcome import Outcomes, file_gap
from pytest_rowtether.unreal.paths import object_path, short_name
from pytest_rowtether.unreal.values import TableKind

_IF_DELETED = {wording.ROW_OF_ABSENT_TABLE: wording.ROW_OF_DELETED_TABLE, wording.ABSENT_TABLE: wording.DELETED_TABLE}
_TABLE_NAME = re.compile(r"(C?DT|CT|ST)_|.*(_DT$|Table)", re.IGNORECASE)


class _Skipped(Unavailable):
    code = "skipped-table"


def on_change(change: Change, outcomes: Outcomes) -> None:
    for outcome in outcomes:
        is_deleted = bool(outcome.package and change.deletes(outcome.package))
        for fault in outcome.faults:
            if is_deleted:
                fault.code = _IF_DELETED.get(fault.code, fault.code)
            elif fault.code == wording.ABSENT_TABLE and not _may_be_leftover(change, fault):
                fault.severity = "Error"
    _report_holders(change, outcomes)
    _report_soft_holders(change, outcomes)
    for file in _new_skipped_tables(change):
        outcomes.of().gaps.append(file_gap(change.after, file, _Skipped(wording.NEW_AND_SKIPPED)))


def _may_be_leftover(change: Change, fault: Fault) -> bool:
    """Whether the baseline's asset may have held the table too, and lacked it as well."""
    before, holder = change.before, former_place(change, fault.about)
    if holder is None or (header := before.survey().headers().get(holder)) is None:
        return holder is not None
    absent = (
        table
        for table in map(before.resolve, header.held_tables)
        if not before.file_of(table) or before.holds_nothing(table)
    )
    return (fault.missing or "").lower() in (change.after.resolve(table).lower() for table in absent)


def _report_holders(change: Change, outcomes: Outcomes) -> None:
    """A header lists only the plainest way to hold a table. Soft paths and data assets take a longer search."""
    project, deleted = change.after, dict(_deleted(change))
    if not deleted:
        return
    judged_by_cell = _judged_by_cell(change)
    for holder, package in holders_of(project, deleted.keys()):
        (file, about), header = holder, project.survey().headers()[holder]
        listed = (*header.held_tables, *header.row_references, *(lookup.table for lookup in header.row_lookups))
        if about in judged_by_cell or package in map(project.resolve, listed):
            continue
        table, row = deleted[package]
        code, path = wording.DELETED_TABLE if table == package else wording.DELETED_DATA_ASSET, object_path(table)
        about += f" {package}" * (table != package)
        outcomes.of(table).report(Fault(code, file, value=row or path, target=path, missing=package, about=about))


def _report_soft_holders(change: Change, outcomes: Outcomes) -> None:
    """A soft path does not say what it leads to, so only the name shows that an absent asset is a table."""
    project, uses = change.after, uses_of(change.scope)
    holders = {asset: header for asset, header in project.survey().notable.items() if header.softly_held_tables}
    judged_by_cell = _judged_by_cell(change) if holders else set()
    for (file, package), header in holders.items():
        tables = [] if package in judged_by_cell else sorted(map(project.resolve, header.softly_held_tables))
        for table in (each for each in tables if not (project.file_of(each) or change.deletes(each))):
            if uses.is_absent(table) and not _lacked(change, package, table):
                path = object_path(table)
                fault = Fault(wording.ABSENT_TABLE, file, value=path, target=path, missing=table, about=package)
                outcomes.of(table).report(replace(fault, severity="Error"))


def _judged_by_cell(change: Change) -> set[str]:
    """The packages of the selected tables, and of the data assets that are their rows."""
    loaded = change.after.loaded
    tables = [loaded[package] for package in change.scope.selected if package in loaded]
    return {package for table in tables for package in (table.package, *rows_by_asset(change.scope, table))}


def _lacked(change: Change, package: str, table: str) -> bool:
    """Whether the baseline's asset may have named the table softly as well."""
    holder = former_place(change, package)
    return any(
        isinstance(found, Unavailable) or table in map(change.after.resolve, found.soft)
        for _, found in dependencies_of(change.before, [holder] if holder else [])
    )


def _deleted(change: Change) -> Iterator[tuple[str, tuple[str, str]]]:
    """Each deleted table or data asset, with its table and the row that it was."""
    before, after = change.before, change.after
    for package in {*before.survey().tables, *before.loaded}:
        if change.deletes(table := after.resolve(package)):
            yield table, (table, "")
    for edit in change.edits() if before.asset_tables else ():
        if edit.old.kind is TableKind.ASSETS:
            rows = rows_by_asset(change.scope, edit.old)
            for file in {file for file, _ in edit.old.places(list(range(len(edit.old))))}:
                package = before.mounts.package_of(file) or ""
                if package.lower() in removed_assets(change) and not after.file_of(after.resolve(package)):
                    yield package, (edit.package, rows.get(package, ""))


def _new_skipped_tables(change: Change) -> Iterator[str]:
    """The files of tables that would be reviewed, had they not been added to a folder that was skipped already."""
    project, profile = change.after, change.after.profile
    if not profile.skip_paths:
        return
    patterns = TablePatterns(["/**"] if profile.table_paths is None else profile.table_paths)
    meant = {path.lower() for path in (*change.scope.selected, *profile.skip_paths)}
    for file, package in added_assets(change).values():
        is_skipped = all(side.inventory.skips(file, package) for side in (change.before, project))
        if is_skipped and patterns.selects(package) and package.lower() not in meant:
            # Art is skipped so that it need not be downloaded.
            looks_like_table = bool(_TABLE_NAME.match(short_name(package)))
            [header] = headers_of(project.loader.scanner, project.files, [(file, package)], looks_like_table)
            if looks_like_table if isinstance(header, Unavailable) else header.is_table:
                yield file
