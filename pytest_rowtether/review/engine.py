"""Runs a review: selects the tables, and applies each rule and built-in check to them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.profile.model import BUILT_IN_IDS, Profile
from pytest_rowtether.profile.patterns import TablePatterns
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.discovery import Selection, select_tables
from pytest_rowtether.review.builtins.drift import check_drift
from pytest_rowtether.review.builtins.imports import check_import
from pytest_rowtether.review.builtins.row_handles import asset_uses, check_asset_uses, check_handles
from pytest_rowtether.review.jobs import Apply, Job, Relations, work_through
from pytest_rowtether.review.judgement import Operator
from pytest_rowtether.review.outcome import Outcome
from pytest_rowtether.review.results import Counts, Severity
from pytest_rowtether.review.rules import apply_column_rule, apply_game_rule
from pytest_rowtether.review.subject import Scope
from pytest_rowtether.review.workers import for_each
from pytest_rowtether.tables.fieldpath import root_field
from pytest_rowtether.tables.table import ROW_NAME, Table

Progress = Callable[[str, int, int], None]
"""Told the stage, the work done and the work in all, from any thread. It may raise `Cancelled`."""

_TABLE_CHECKS: dict[str, Apply] = {"handles": check_handles, "import": check_import, "source-drift": check_drift}


def no_progress(stage: str, done: int, total: int) -> None:
    pass


@dataclass
class Evaluation:
    """All that a review worked out, before it is summed up."""

    scope: Scope
    selection: Selection
    tables: dict[str, Table | Unavailable]
    outcomes: dict[str, list[Outcome]] = field(default_factory=dict)
    """By rule id, in the order of the report."""
    relations: Relations = field(default_factory=dict)

    def all_outcomes(self) -> list[Outcome]:
        return [outcome for outcomes in self.outcomes.values() for outcome in outcomes]

    def readable_tables(self) -> list[Table]:
        return [table for table in self.tables.values() if isinstance(table, Table)]


def open_scope(
    project: Project, profile: Profile, operators: Mapping[str, Operator], progress: Progress = no_progress
) -> tuple[Scope, Selection]:
    patterns = None if profile.table_paths is None else TablePatterns(profile.table_paths)
    if patterns is None or patterns.globs:
        project.survey(partial(progress, "Scanning assets"))
    named = [rule.table_path for rules in (profile.rules, profile.game_rules) for rule in rules]
    selection = select_tables(project, patterns, list(dict.fromkeys(named)))
    return Scope(project, profile, operators, selection.packages), selection


def builtin_severity(profile: Profile, rule_id: Any) -> Severity | None:
    """None if the check is switched off."""
    setting = profile.builtins.get(rule_id, "Error")
    return None if setting == "Off" else setting


def evaluate_project(
    project: Project, profile: Profile, operators: Mapping[str, Operator], progress: Progress, *, traces: bool = True
) -> Evaluation:
    """Without `traces`, the evaluation is fit only to be summed up."""
    scope, selection = open_scope(project, profile, operators, progress)
    evaluation = Evaluation(scope, selection, _read_tables(scope, progress))
    checking = partial(progress, "Checking rules")
    evaluation.relations = work_through(scope, _plan(evaluation), evaluation.readable_tables(), checking, traces=traces)
    if severity := builtin_severity(profile, "asset-handles"):
        project.survey(partial(progress, "Scanning assets"))
        uses = asset_uses(scope)
        evaluation.outcomes["asset-handles"] = [
            check_asset_uses(scope, package, uses[package], severity) for package in uses
        ]
    return evaluation


def _read_tables(scope: Scope, progress: Progress) -> dict[str, Table | Unavailable]:
    found: dict[str, Table | Unavailable] = {}

    def read(package: str) -> None:
        progress("Reading tables", len(found), len(scope.selected))
        try:
            found[package] = scope.project.table(package)
        except Unavailable as error:
            found[package] = error

    def size(package: str) -> int:
        return scope.project.files.size_hint(file) if (file := scope.project.file_of(package)) else 0

    for_each(sorted(scope.selected, key=size, reverse=True), read, threaded=True)
    return {package: found[package] for package in scope.selected}


def _row_limits(evaluation: Evaluation) -> dict[Table, int]:
    """`maxRecords` is spent on the tables in their order."""
    left, limits = evaluation.scope.profile.max_records, {}
    for table in evaluation.readable_tables():
        if left is not None:
            limits[table] = min(left, len(table))
            left -= limits[table]
    return limits


def _plan(evaluation: Evaluation) -> list[Job]:
    """Enter an outcome for each rule and table, and list the work that fills them in."""
    scope, limits = evaluation.scope, _row_limits(evaluation)
    project, profile = scope.project, scope.profile
    jobs: list[Job] = []

    def enter(rule_id: str, path: str, severity: Severity, apply: Apply | None, field_path: str = "") -> None:
        outcome = Outcome(rule_id, project.resolve(path), severity)
        evaluation.outcomes.setdefault(rule_id, []).append(outcome)
        try:
            table = outcome.table = project.table(path)
        except Unavailable as error:
            if apply:
                outcome.unavailable(project, error)
            return
        if apply is None or (field_path and not len(table)):
            outcome.counts = Counts(not_applicable=len(table))
        else:
            jobs.append(Job(apply, table, outcome, limits.get(table), root_field(table, field_path) or ""))

    for rule_id, rules in profile.column_rules().items():
        enter(rule_id, rules[0].table_path, "Error", partial(apply_column_rule, rules), rules[0].property_path)
    for rule in profile.game_rules:
        apply = partial(apply_game_rule, rule) if rule.enabled else None
        enter(rule.id, rule.table_path, rule.severity, apply, rule.checks[0].field or ROW_NAME)
    # A composite's rows are reported once, in the tables that hold them.
    holders = {
        leaf: None
        for package, table in evaluation.tables.items()
        for leaf in ([leaf.package for leaf in table.leaves()] if isinstance(table, Table) else [package])
    }
    for rule_id in BUILT_IN_IDS:
        evaluation.outcomes[rule_id] = []
        if rule_id in _TABLE_CHECKS and (severity := builtin_severity(profile, rule_id)):
            for package in holders:
                if rule_id != "source-drift" or (project.file_of(package) or "").lower().endswith(".uasset"):
                    enter(rule_id, package, severity, _TABLE_CHECKS[rule_id])
    return jobs
