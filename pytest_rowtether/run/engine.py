"""Runs a review: selects the tables, and applies each rule and built-in check to them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Protocol

from pytest_rowtether.checks.check import Check, Configured, EachTable, configure
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.profile.model import Profile, Rule
from pytest_rowtether.profile.patterns import TablePatterns
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.discovery import Selection, select_tables
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.results.fault import Fault
from pytest_rowtether.results.review import Counts, Severity
from pytest_rowtether.rules import wording
from pytest_rowtether.rules.applying import apply_column_rule, apply_game_rule
from pytest_rowtether.rules.hops import follow
from pytest_rowtether.rules.judgement import Operator
from pytest_rowtether.rules.outcome import Outcome, Outcomes
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.run.excuses import excuse_errors
from pytest_rowtether.run.tasks import Relations, Task, work_through
from pytest_rowtether.run.workers import for_each
from pytest_rowtether.tables.fieldpath import root_field
from pytest_rowtether.tables.summaries import load_summaries
from pytest_rowtether.tables.table import Table

if TYPE_CHECKING:
    from pytest_rowtether.change.change import Change

Progress = Callable[[str, int, int], None]
"""Told the stage, the work done and the work in all, from any thread. It may raise `Cancelled`."""

_BYTES_WORTH_A_THREAD = 1 << 19
"""Smaller tables keep Python busy, and threads only get in each other's way."""


def no_progress(stage: str, done: int, total: int) -> None:
    pass


@dataclass
class Evaluation:
    """All that a review worked out, before it is summed up."""

    scope: Scope
    selection: Selection
    tables: dict[str, Table | Unavailable]
    checks: list[Configured]
    outcomes: dict[str, Outcomes] = field(default_factory=dict)
    """By rule id, in the order of the report."""
    relations: Relations = field(default_factory=dict)
    change: "Change | None" = None
    """What differs from the baseline, if the review had one."""

    def all_outcomes(self) -> list[Outcome]:
        return [outcome for outcomes in self.outcomes.values() for outcome in outcomes]

    def enabled_checks(self) -> dict[str, Check]:
        """By the id that their findings carry."""
        return {each.rule_id: each.check for each in self.checks if each.severity}

    def readable_tables(self) -> list[Table]:
        return [table for table in self.tables.values() if isinstance(table, Table)]


class Toolkit(Protocol):
    """The operators and checks that a review can use, by name."""

    @property
    def operators(self) -> Mapping[str, Operator]: ...

    @property
    def checks(self) -> Mapping[str, Check]: ...


def parts_needed(profile: Profile, toolkit: Toolkit) -> set[Part]:
    return {part for each in configure(toolkit.checks.values(), profile) if each.severity for part in each.check.needs}


def open_scope(project: Project, toolkit: Toolkit, progress: Progress = no_progress) -> tuple[Scope, Selection]:
    profile = project.profile
    patterns = None if profile.table_paths is None else TablePatterns(profile.table_paths)
    if patterns is None or patterns.globs:
        project.survey(partial(progress, "Scanning assets"))
    selection = select_tables(project, patterns, [*profile.rules, *profile.game_rules])
    return Scope(
        project, profile, toolkit.operators, selection.packages, parts_needed(profile, toolkit), follow=follow
    ), selection


def evaluate_project(
    project: Project, toolkit: Toolkit, progress: Progress, baseline: Project | None = None
) -> Evaluation:
    scope, selection = open_scope(project, toolkit, progress)
    checks = configure(toolkit.checks.values(), project.profile)
    if Part.ASSETS in scope.parts:
        project.survey(partial(progress, "Scanning assets"))
    evaluation = Evaluation(scope, selection, _read_tables(scope, progress), checks)
    if project.loader.is_worth_the_cache:
        load_summaries(project.loaded.values())
    checking = partial(progress, "Checking rules")
    summarisers = [check.summarise for check in evaluation.enabled_checks().values() if check.summarise]
    evaluation.relations = work_through(scope, _plan(evaluation), evaluation.readable_tables(), summarisers, checking)
    for check, rule_id, severity, _ in checks:
        if severity and check.whole_project:
            check.whole_project(scope, evaluation.outcomes[rule_id])
    if baseline:
        _judge_change(evaluation, baseline)
    excuses = [excuse for check in evaluation.enabled_checks().values() for excuse in check.excuses]
    excuse_errors(excuses, evaluation.all_outcomes(), project, baseline)
    for each in checks:
        for outcome in evaluation.outcomes[each.rule_id]:
            if not outcome.is_settled:
                outcome.settle_places()
    for outcome in evaluation.all_outcomes():
        outcome.word()
    return evaluation


def _judge_change(evaluation: Evaluation, baseline: Project) -> None:
    from pytest_rowtether.change.causes import give_causes
    from pytest_rowtether.change.change import Change

    change = evaluation.change = Change(baseline, evaluation.scope)
    for rule_id, check in evaluation.enabled_checks().items():
        if check.on_change:
            check.on_change(change, evaluation.outcomes[rule_id])
    give_causes(change, evaluation.all_outcomes())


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

    sizes = {package: size(package) for package in scope.selected}
    large = sorted((package for package in sizes if sizes[package] >= _BYTES_WORTH_A_THREAD), key=sizes.__getitem__)
    for_each(reversed(large), read, threaded=True)
    for_each((package for package in sizes if package not in found), read, threaded=False)
    return {package: found[package] for package in scope.selected}


def _row_limits(evaluation: Evaluation) -> dict[Table, int]:
    """`maxRecords` is spent on the tables in their order."""
    left, limits = evaluation.scope.profile.max_records, {}
    for table in evaluation.readable_tables():
        if left is not None:
            limits[table] = min(left, len(table))
            left -= limits[table]
    return limits


def _plan(evaluation: Evaluation) -> list[Task]:
    """Enter an outcome for each rule and table, and list the work that fills them in."""
    scope, limits = evaluation.scope, _row_limits(evaluation)
    project, profile = scope.project, scope.profile
    tasks: list[Task] = []

    def enter(outcomes: Outcomes, path: str, apply: EachTable | None, field_path: str = "") -> None:
        outcome = outcomes.of(project.resolve(path))
        try:
            table = outcome.table = project.table(path)
        except Unavailable as error:
            if apply:
                outcome.unavailable(project, error)
            return
        outcome.limit = limits.get(table)
        if apply is None or (field_path and not len(table)):
            outcome.counts = Counts(not_applicable=len(table))
        else:
            tasks.append(Task(apply, table, outcome, root_field(table, field_path) or ""))

    def enter_rule(rule_id: str, rule: Rule, severity: Severity, apply: EachTable | None, field_path: str) -> None:
        outcomes = evaluation.outcomes[rule_id] = Outcomes(rule_id, severity)
        packages = scope.tables_of(rule)
        for package in packages:
            enter(outcomes, package, apply, field_path)
        if apply and not packages:
            outcomes.of().report(Fault(wording.UNMATCHED, project.site.profile_file, details={"glob": rule.table_path}))

    for rule_id, rules in profile.column_rules().items():
        enter_rule(rule_id, rules[0], "Error", partial(apply_column_rule, rules), rules[0].property_path)
    for rule in profile.game_rules:
        apply = partial(apply_game_rule, rule) if rule.enabled else None
        enter_rule(rule.id, rule, rule.severity, apply, rule.main_field)
    # A composite's rows are reported once, in the tables that hold them.
    holders = {
        leaf: None
        for package, table in evaluation.tables.items()
        for leaf in ([leaf.package for leaf in table.leaves()] if isinstance(table, Table) else [package])
    }
    for check, rule_id, severity, is_set in evaluation.checks:
        outcomes = evaluation.outcomes[rule_id] = Outcomes(rule_id, severity or check.severity, is_set)
        for package in holders if severity and check.each_table else ():
            if check.wants(scope, package):
                enter(outcomes, package, check.each_table)
    return tasks
