"""`asset-handles`: row handles in Blueprints, maps and data assets that name a row or table which is not there."""

from pytest_rowtether.checks.check import Check
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.project.catalog import Removed
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.project.mounts import Absent
from pytest_rowtether.references.index import uses_of
from pytest_rowtether.results.review import Counts, Severity, State
from pytest_rowtether.results.use import Use
from pytest_rowtether.rules.outcome import Outcome, Outcomes, file_gap
from pytest_rowtether.rules.remedies import remedy_for_missing
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.spelling import listing, quoted
from pytest_rowtether.unreal.paths import object_path, short_name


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
        outcomes.of().notes.append(f"Handles into tables outside the repository were not checked: {listing(outside)}.")
    _check_held_tables(scope, outcomes)
    too_old = _TooOld("it was saved before Unreal 4.15, so its header does not list its row handles; save it again")
    for file in survey.unlisted:
        outcomes.of().gaps.append(file_gap(project, file, too_old))


def _check_held_tables(scope: Scope, outcomes: Outcomes) -> None:
    """Assets that hold an absent table as a whole. One that names a row of it has a finding for that row."""
    project, uses = scope.project, uses_of(scope)
    for (file, package), header in project.survey().headers.items():
        if not header.held_tables:
            continue
        by_row = {*header.row_references, *(lookup.table for lookup in header.row_lookups)}
        for target in filter(
            uses.is_absent, (project.resolve(path) for path in header.held_tables if path not in by_row)
        ):
            is_deleted, outcome = project.is_removed(target), outcomes.of(target)
            message = f"{file.rpartition('/')[2]} uses the table {quoted(short_name(target))}, "
            message += "which this change deletes." if is_deleted else f"but there is no {target}."
            message += " Restore the table, or clear the reference in the editor and save."
            place, path = (file, None), object_path(target)
            # Only a deletion shows that the asset worked before, and is not a leftover or work in progress.
            severity: Severity = "Error" if is_deleted else "Warning"
            outcome.add(
                State.FAIL, "absent-table", message, place, value=path, about=package, target=path, severity=severity
            )
            outcome.counts += Counts(fail=1)


def _check_uses(scope: Scope, target: str, uses: list[Use], outcome: Outcome) -> None:
    table, error, name = uses_of(scope).table(target), scope.project.unavailable.get(target), short_name(target)
    if error and not isinstance(error, Absent):
        outcome.unavailable(scope.project, error).counts = Counts(not_evaluable=len(uses))
        # One for each row, so that a change which points at another row shows as something new and unchecked.
        for row, use in {use.target_row.lower(): use for use in uses}.items():
            message = f"{use.file.rpartition('/')[2]} points at the row {quoted(use.target_row)} of {name}"
            message += f", which is unavailable: {error}."
            outcome.add(State.NOT_EVALUABLE, "unread-row", message, (use.file, None), about=row, target=use.target)
        return
    broken = [use for use in uses if use.broken]
    for use in broken:
        if table:
            otherwise = "Restore the row, or open the asset and pick another."
            remedy = remedy_for_missing(scope, use.target_row, [table], is_handle=True, otherwise=otherwise)
            fault = f"of {name}, which has no such row. {remedy}"
        else:
            cause = "this change deletes that table" if isinstance(error, Removed) else f"there is no table {target}"
            fault = f"in {name}, and {cause}. Restore it, or open the asset and pick another row."
        outcome.add(
            State.FAIL,
            "missing-row",
            f"{use.file.rpartition('/')[2]} points at the row {quoted(use.target_row)} {fault}",
            (use.file, None),
            value=use.target_row,
            about=f"{scope.project.mounts.package_of(use.file)} {use.target_row}",
            target=use.target,
        )
    outcome.counts = Counts(len(uses) - len(broken), len(broken))


CHECK = Check(
    "asset-handles",
    "Blueprints and maps point at rows that exist",
    whole_project=_check,
    needs=[Part.ASSETS],
    idle="no Blueprint, map or data asset points into a selected table",
    skips_when_off=Part.ASSETS,
    is_original=True,
    rank=20,
)
