"""`asset-handles`: row handles in Blueprints, maps and data assets that name a row or table which is not there."""

from pytest_rowtether.checks.asset_handles import wording
from pytest_rowtether.checks.check import Check
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.project.mounts import Absent
from pytest_rowtether.project.readable import table_if_readable
from pytest_rowtether.references.index import uses_of
from pytest_rowtether.results.fault import Fault
from pytest_rowtether.results.use import Use
from pytest_rowtether.rules.outcome import Outcome, Outcomes, file_gap
from pytest_rowtether.rules.remedies import fix_for_missing
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.spelling import listing
from pytest_rowtether.unreal.paths import object_path


class _TooOld(Unavailable):
    code = "old-asset"


def _check(scope: Scope, outcomes: Outcomes) -> None:
    project, uses = scope.project, uses_of(scope)
    reviewed = {part for package in scope.selected for part in uses.made_of(package)}
    survey, outside = project.survey(), []
    other_assets = {each for each in uses.header_targets() if each.lower() in survey.classes}.difference(survey.tables)
    unread = {item.package.lower() for item in survey.unread if scope.profile.table_paths is None}
    for target, parts in uses.header_targets().items():
        is_no_known_table = uses.is_absent(target) or target in other_assets or target.lower() in unread
        if is_no_known_table or not parts.isdisjoint(reviewed):
            if in_assets := [use for use in uses.into(target)[0] if use.table_path is None]:
                _check_uses(scope, target, in_assets, outcomes.of(target))
        elif project.file_of(target) is None:
            outside.append(target)
    if outside:
        outcomes.of().notes.append(f"{wording.OUTSIDE}: {listing(outside)}.")
    _check_held_tables(scope, outcomes)
    for file in survey.unlisted:
        outcomes.of().gaps.append(file_gap(project, file, _TooOld(wording.TOO_OLD)))


def _check_held_tables(scope: Scope, outcomes: Outcomes) -> None:
    """Assets that hold an absent table as a whole. One that names a row of it has a finding for that row."""
    project, uses = scope.project, uses_of(scope)
    for (file, package), header in project.survey().notable.items():
        if not header.held_tables:
            continue
        by_row = {*header.row_references, *(lookup.table for lookup in header.row_lookups)}
        held = (project.resolve(path) for path in header.held_tables if path not in by_row)
        for table in filter(uses.is_absent, held):
            path = object_path(table)
            fault = Fault(wording.ABSENT_TABLE, file, value=path, target=path, missing=table, about=package)
            outcomes.of(table).report(fault)


def _check_uses(scope: Scope, target: str, uses: list[Use], outcome: Outcome) -> None:
    table, error = table_if_readable(scope.project, target), scope.project.unavailable.get(target)
    if error and not isinstance(error, Absent):
        outcome.unavailable(scope.project, error)
        # One for each row, so that a change which points at another row shows as something new and unchecked.
        for row, use in {use.target_row.lower(): use for use in uses}.items():
            details = {"row_name": use.target_row, "cause": str(error)}
            outcome.report(Fault(wording.UNREAD_ROW, use.file, target=use.target, about=row, details=details))
        outcome.settle_places()
        return
    outcome.passed(sum(not use.broken for use in uses))
    for use in (use for use in uses if use.broken):
        row, code = use.target_row, wording.MISSING_ROW if table else wording.ROW_OF_ABSENT_TABLE
        fault = Fault(code, use.file, value=row, target=use.target, missing=row if table else target)
        fault.about = f"{scope.project.mounts.package_of(use.file)} {row}"
        fault.details = {"row_name": row, "table": target}
        if table:
            fault.fix = fix_for_missing(scope, row, [table], is_handle=True, otherwise=code.advice)
        outcome.report(fault)


CHECK = Check(
    "asset-handles",
    "Blueprints and maps point at rows that exist",
    whole_project=_check,
    needs=[Part.ASSETS],
    idle="no Blueprint, map or data asset points into a selected table",
    skips_when_off=Part.ASSETS,
    revised_in="0.3.0",
    rank=20,
)
