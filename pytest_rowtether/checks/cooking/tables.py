"""Finds the tables that only code names and nothing cooks, and the cooked ones that point at what is never cooked."""

import posixpath
from collections.abc import Set
from contextlib import suppress
from functools import partial

from pytest_rowtether.checks.cooking import wording
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.project.dependencies import dependencies_of, holders_of
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.project.readable import row_holders
from pytest_rowtether.references.asset_paths.cells import paths_in
from pytest_rowtether.references.asset_paths.tracing import follow
from pytest_rowtether.references.cooking.cooked import cooking_of
from pytest_rowtether.references.cooking.in_code import alters_cook, paths_in_code
from pytest_rowtether.references.cooking.settings import PACKAGING
from pytest_rowtether.results.fault import Fault, Fix
from pytest_rowtether.results.review import Severity, State
from pytest_rowtether.rules.judgement import Reason
from pytest_rowtether.rules.outcome import Outcome, Outcomes, Skipped
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.rules.verdicts import IDLE, PASSES, Verdict, judge_distinct, report
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.assets.dependencies import scan_editor_only
from pytest_rowtether.unreal.paths import object_path, package_of, short_name
from pytest_rowtether.unreal.values import Kind, TableKind


def check_tables(scope: Scope, outcomes: Outcomes) -> None:
    settings = cooking_of(scope.project).settings
    if excludes := settings.never_cooked or settings.bans:
        for table in row_holders(scope.project, scope.selected):
            _check_references(scope, table, outcomes)
        for package in filter(scope.project.unavailable.__contains__, scope.selected):
            outcomes.of(package).unavailable(scope.project, scope.project.unavailable[package])
    if excludes or settings.is_selective:
        _check_code(scope, outcomes.of())
    if settings.never_cooked and settings.is_selective and Part.ASSETS in scope.parts:
        _check_holders(scope, outcomes.of())


def _check_holders(scope: Scope, outcome: Outcome) -> None:
    """The Blueprints and maps that may be cooked, and that refer to a table which never is."""
    project, cooking, code = scope.project, cooking_of(scope.project), wording.LOADS_NEVER_COOKED
    never_cooks, tables = cooking.settings.never_cooks, set(scope.selected)
    for (file, holder), table in holders_of(project, set(filter(never_cooks, tables))):
        if holder not in tables and not never_cooks(holder) and cooking.may_cook(holder):
            details = {"table": table, "folder": never_cooks(table)}
            outcome.report(Fault(code, file, value=object_path(table), about=f"{holder} {table}", details=details))


def _check_code(scope: Scope, outcome: Outcome) -> None:
    project, cooking = scope.project, cooking_of(scope.project)
    paths = {project.resolve(path.package): path for path in reversed(paths_in_code(project)) if path.is_for_game}
    for table in (table for table in scope.selected if table in paths and project.file_of(table)):
        ban = cooking.settings.ban_on(table)
        if folder := cooking.settings.never_cooks(table):
            code = wording.LOADS_NEVER_COOKED
        elif ban:
            code = wording.LOADS_BANNED
        elif doubt := _doubt(scope, table):
            outcome.notes.append(Skipped(doubt, short_name(table)))
            continue
        elif cooking.may_cook(table):
            outcome.passed()
            continue
        else:
            code, folder = wording.NOT_COOKED, posixpath.dirname(table)
        path, details = paths[table], {"table": table, "folder": folder, "section": PACKAGING, "ini": ban and ban.file}
        outcome.report(Fault(code, path.file, path.line, value=object_path(table), about=table, details=details))


def _doubt(scope: Scope, table: str) -> str | None:
    """Why it cannot be told whether a table is cooked. What `skipPaths` lists is taken to refer to no table."""
    project, cooking = scope.project, cooking_of(scope.project)
    if alters_cook(project):
        return wording.DECIDED_IN_CODE
    if Part.ASSETS not in scope.parts:
        return wording.ASSETS_UNREAD
    is_hidden = not cooking.may_cook(table) and not all(project.inventory.skips(*each[:2]) for each in cooking.unread)
    return wording.ASSETS_UNREAD if is_hidden else None


def _is_left_out(scope: Scope, table: Table) -> bool:
    """An asset table has no package of its own to ask about."""
    if Part.ASSETS not in scope.parts or table.kind is TableKind.ASSETS:
        return False
    cooking = cooking_of(scope.project)
    return not (cooking.may_cook(table.package) or cooking.unread)


def _check_references(scope: Scope, table: Table, outcomes: Outcomes) -> None:
    project, cooking = scope.project, cooking_of(scope.project)
    if cooking.settings.never_cooks(table.package):
        return
    outcome = outcomes.of(table.package)
    outcome.table = table
    needed, editor_only = _dependencies(scope, table)
    decide = partial(_verdicts, scope, table, editor_only)
    judged = [
        (found.field, judge_distinct(found.cells, found.paths, partial(decide, found.cells.kind)))
        for found in paths_in(table, project, with_handles=True)
    ]
    report(outcome, "is cooked", judged)
    in_cells = {fault.missing for fault in outcome.faults}
    for _, reason, _ in decide(Kind.OBJECT, list(map(object_path, needed))):
        if reason.details and reason.missing not in in_cells:  # Such as its row struct, or a string table.
            details = {**reason.details, "table": table.package}
            code = wording.NEEDS_NEVER_COOKED if details["folder"] else wording.NEEDS_BANNED
            outcome.report(Fault(code, missing=reason.missing, about=reason.about, details=details))


def _dependencies(scope: Scope, table: Table) -> tuple[list[str], set[str]]:
    """What the table's own asset refers to, and which of that is only for the editor."""
    project, assets = scope.project, [(table.file, table.package)]
    if project.mounts.package_of(table.file) != table.package or not table.exact:
        return [], set()
    [(_, found)], [editor_only] = dependencies_of(project, assets), project.asset_facts(scan_editor_only, assets)
    if isinstance(found, Unavailable) or isinstance(editor_only, Unavailable):
        return [], set()
    return [*found.hard, *found.soft], set(editor_only)


def _verdicts(scope: Scope, table: Table, editor_only: Set[str], kind: Kind, paths: list[str]) -> list[Verdict]:
    project, settings = scope.project, cooking_of(scope.project).settings

    def verdict(path: str) -> Verdict:
        if not path.startswith("/") or package_of(path) in editor_only:
            return IDLE
        package = package_of(path)
        with suppress(Unavailable):  # Then the path as it is written must do.
            package = follow(project, object_path(package)).package
        folder, ban = settings.never_cooks(package), settings.ban_on(package)
        if not (folder or ban):
            return PASSES
        if _is_left_out(scope, table) or (not folder and settings.ban_on(table.package)):
            return IDLE
        code, details = wording.NEVER_COOKED if folder else wording.BANNED, {"folder": folder, "ini": ban and ban.file}
        reason = Reason(code.says, code.kind, package.lower(), fix=Fix(code.advice), missing=package)
        severity: Severity | None = "Warning" if kind in (Kind.STRING, Kind.NAME) else code.severity
        return Verdict(State.FAIL, reason._replace(details=details, severity=severity))

    return list(map(verdict, paths))
