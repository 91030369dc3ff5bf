"""Checks a profile against the tables that it names: fields, operators and destinations. It judges no data."""

from collections.abc import Iterator
from dataclasses import dataclass

from pytest_rowtether.errors import ProfileError, Unavailable
from pytest_rowtether.profile.additions import additions
from pytest_rowtether.profile.loading import located
from pytest_rowtether.profile.model import ColumnRule, Expression, GameRule, Location, Problem, walk
from pytest_rowtether.results.review import Data, ExitCode
from pytest_rowtether.rules.branches import branches_of
from pytest_rowtether.rules.expressions import evaluate
from pytest_rowtether.rules.links import declared_links, links_of
from pytest_rowtether.rules.required_rows import required_rows
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.run.engine import open_scope
from pytest_rowtether.spelling import listing
from pytest_rowtether.tables.fieldpath import Misfit
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import package_of
from pytest_rowtether.workspace import Workspace


@dataclass(slots=True)
class Validation(Data):
    valid: bool
    tables: int
    rules: int
    errors: list[str]
    unverified: list[str]
    """Tables that are there but cannot be read, so that the rules on them could not be tried."""
    notes: list[str]

    @classmethod
    def refused(cls, error: ProfileError) -> "Validation":
        """Of a profile that does not load."""
        return cls(False, 0, 0, str(error).split("\n"), [], [])

    @property
    def exit_code(self) -> ExitCode:
        return ExitCode.USAGE if self.errors else ExitCode.NOT_CLEAN if self.unverified else ExitCode.CLEAN


def validate(workspace: Workspace, *, for_editor_plugin: bool = False) -> Validation:
    profile = workspace.profile
    scope, selection = open_scope(workspace.project(), workspace.extensions)
    errors: list[Problem] = [(("tablePaths",), f"{glob} matches no table.") for glob in selection.unmatched]
    unverified: list[Problem] = []
    asides: list[Problem] = []
    rules: list[tuple[Location, ColumnRule | GameRule]] = [
        *((("rules", index), rule) for index, rule in enumerate(profile.rules)),
        *((("gameRules", index), rule) for index, rule in enumerate(profile.game_rules)),
    ]
    targets = dict(_destinations(scope))
    in_rules = {*targets, *(package for _, rule in rules for package in scope.tables_of(rule))}
    for package, at in (targets | _selected(scope)).items():
        try:
            scope.project.table(package)
        except Unavailable as error:
            is_there = scope.project.file_of(package)
            problems = errors if not is_there else unverified if package in in_rules else asides
            problems.append((at, f"{package_of(package)} is unavailable: {error}."))
    for at, rule in rules:
        if not (packages := scope.tables_of(rule)):
            errors.append(((*at, "tablePath"), f"{rule.table_path} matches no selected table."))
        errors += [problem for package in packages for problem in _misfits(scope, package, rule, at)]
        if isinstance(rule, GameRule) and rule.required_rows:
            try:
                required_rows(rule, scope.project)
            except (Misfit, Unavailable) as error:
                problems = errors if isinstance(error, Misfit) else unverified
                problems.append(((*at, "requiredRows"), f"{str(error).rstrip('.')}."))
    extras = additions(profile) if for_editor_plugin else []
    notes = [f"The RowTether editor plugin would not know these additions: {listing(extras, 20)}."] if extras else []
    return Validation(
        valid=not (errors or unverified),
        tables=len(scope.selected),
        rules=len(profile.column_rules()) + len(profile.game_rules),
        errors=located(workspace.document, errors),
        unverified=located(workspace.document, unverified),
        notes=[*located(workspace.document, asides), *notes],
    )


def _selected(scope: Scope) -> dict[str, Location]:
    """The selected tables, each with the place in the profile that asks for it."""
    named: dict[str, Location] = dict.fromkeys(scope.selected, ("tablePaths",))
    for index, path in enumerate(scope.profile.table_paths or []):
        if (package := scope.project.resolve(path)) in named:
            named[package] = ("tablePaths", index)
    return named


def _destinations(scope: Scope) -> Iterator[tuple[str, Location]]:
    """The last rule comes first, so that a table keeps the place of the first rule that names it."""
    for index, rule in reversed(list(enumerate(scope.profile.rules))):
        if rule.targets and not _is_on_handles(scope, rule):
            for target in rule.targets:
                yield scope.project.resolve(target), ("rules", index, "targetTablePath")


def _is_on_handles(scope: Scope, rule: ColumnRule) -> bool:
    """A handle names its own table. Older profiles give it a target too, which is ignored."""
    try:
        subjects = [scope.subject(scope.project.table(path), rule.property_path) for path in scope.tables_of(rule)]
        return all(links_of(subject).tables is not None for subject in subjects)
    except (Misfit, Unavailable):
        return False


def _misfits(scope: Scope, package: str, rule: ColumnRule | GameRule, at: Location) -> Iterator[Problem]:
    try:
        table = scope.project.table(package)
    except Unavailable:  # It is reported as a table.
        return
    if not (len(table) or table.fields):  # An empty table of a C++ struct shows no fields.
        return
    if isinstance(rule, ColumnRule):
        yield from _column_misfits(scope, table, rule, at)
        return
    try:
        units = scope.subject(table, rule.each).each() if rule.each else table
    except Misfit as error:
        yield (*at, "each"), str(error)
        return
    yield from _misfit_tests(scope, units, rule.conditions, (*at, "conditions"))
    yield from _misfit_tests(scope, units, rule.checks, (*at, "checks"))


def _column_misfits(scope: Scope, table: Table, rule: ColumnRule, at: Location) -> Iterator[Problem]:
    """A condition may fit an element and not the row, so they are tried one by one only to find the line at fault."""
    try:
        subject = scope.subject(table, rule.property_path)
        declared_links(subject, rule)
        branches_of(subject)
    except Misfit as error:
        in_conditions = list(_misfit_tests(scope, table, rule.conditions, (*at, "conditions")))
        yield from in_conditions
        if all(message != str(error) for _, message in in_conditions):
            yield (*at, "propertyPath"), str(error)


def _misfit_tests(scope: Scope, table: Table, expressions: list[Expression], at: Location) -> Iterator[Problem]:
    for expression, place in walk(expressions, at):
        try:
            if not expression.is_group:
                evaluate(scope, table, expression)
        except Misfit as error:
            yield (*place, "field"), str(error)
