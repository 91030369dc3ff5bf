"""Finds the tables that only code names and nothing cooks, and the cooked ones that point at what is never cooked."""

import posixpath
from collections.abc import Set
from contextlib import suppress
from functools import partial

from pytest_rowtether.checks.cooking import wording
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.project.dependencies import dependencies_of
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.references.asset_paths.cells import paths_in
from pytest_rowtether.references.asset_paths.tracing import follow
from pytest_rowtether.references.cooking.cooked import cooking_of
from pytest_rowtether.references.cooking.in_code import paths_in_code
from pytest_rowtether.references.cooking.settings import PACKAGING
from pytest_rowtether.results.fault import Fault, Fix
from pytest_rowtether.results.review import Severity, State
from pytest_rowtether.rules.judgement import Reason
from pytest_rowtether.rules.outcome import Outcome, Outcomes, Skipped
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.rules.verdicts import IDLE, PASSES, Verdict, judge_distinct, report, row_holders
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.assets.dependencies import scan_editor_only
from pytest_rowtether.unreal.paths import object_path, package_of, short_name
from pytest_rowtether.unreal.values import Kind, TableKind


def check_tables(scope: Scope, outcomes: Outcomes) -> None:
    settings = cooking_of(scope.project).settings
    if settings.never_cooked:
        for table in row_holders(scope.project, scope.selected):
            _check_references(scope, table, outcomes)
    if settings.never_cooked or settings.is_selective:
        _check_code(scope, outcomes.of())


def _check_code(scope: Scope, outcome: Outcome) -> None:
    project, cooking, reported = scope.project, cooking_of(scope.project), set()
    selected = {package.lower() for package in scope.selected}
    for path in (path for path in paths_in_code(project) if path.is_for_game):
        table = project.resolve(path.package)
        if table.lower() not in selected or table in reported or not project.file_of(table):
            continue
        reported.add(table)
        never = cooking.settings.never_cooks(table)
        if not never and Part.ASSETS in scope.parts and cooking.may_cook(table):
            outcome.passed()
        elif not never and (
            Part.ASSETS not in scope.parts or not all(project.inventory.skips(*each[:2]) for each in cooking.unread)
        ):
            outcome.notes.append(Skipped(wording.UNTOLD, short_name(table)))
        else:
            details = {"table": table, "folder": never or posixpath.dirname(table), "section": PACKAGING}
            code = wording.LOADS_NEVER_COOKED if never else wording.NOT_COOKED
            outcome.report(Fault(code, path.file, path.line, value=object_path(table), about=table, details=details))


def _check_references(scope: Scope, table: Table, outcomes: Outcomes) -> None:
    project, cooking = scope.project, cooking_of(scope.project)
    if cooking.settings.never_cooks(table.package):
        return
    outcome = outcomes.of(table.package)
    outcome.table = table
    needed, editor_only = _dependencies(scope, table)
    decide = partial(_verdicts, scope, table, editor_only)
    judged = [
        (found.field, judge_distinct(found.cells, found.paths.fill_null("None"), partial(decide, found.cells.kind)))
        for found in paths_in(table, project, with_handles=True)
    ]
    report(outcome, "is cooked", judged)
    in_cells = {fault.missing for fault in outcome.faults}
    for _, reason, _ in decide(Kind.OBJECT, list(map(object_path, needed))):
        if reason.details and reason.missing not in in_cells:  # Such as its row struct, or a string table.
            details = {**reason.details, "table": table.package}
            outcome.report(
                Fault(wording.NEEDS_NEVER_COOKED, missing=reason.missing, about=reason.about, details=details)
            )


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
    project, cooking, code = scope.project, cooking_of(scope.project), wording.NEVER_COOKED

    def verdict(path: str) -> Verdict:
        if not path.startswith("/") or package_of(path) in editor_only:
            return IDLE
        package = package_of(path)
        with suppress(Unavailable):  # Then the path as it is written must do.
            package = follow(project, object_path(package)).package
        if (folder := cooking.settings.never_cooks(package)) is None:
            return PASSES
        if (
            Part.ASSETS in scope.parts
            and table.kind is not TableKind.ASSETS
            and not (cooking.may_cook(table.package) or cooking.unread)
        ):
            return IDLE
        reason = Reason(code.says, code.kind, package.lower(), fix=Fix(code.advice), missing=package)
        severity: Severity | None = "Warning" if kind in (Kind.STRING, Kind.NAME) else None
        return Verdict(State.FAIL, reason._replace(details={"folder": folder}, severity=severity))

    return list(map(verdict, paths))
