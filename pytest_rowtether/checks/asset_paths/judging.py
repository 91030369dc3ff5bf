"""Judges the paths in a table's cells, less those that a rule of the profile judges."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import pyarrow.compute as pc

from pytest_rowtether.memo import remembered
from pytest_rowtether.profile.model import GameRule
from pytest_rowtether.project.readable import row_holders
from pytest_rowtether.references.asset_paths.cells import Paths, paths_in
from pytest_rowtether.results.review import State
from pytest_rowtether.rules.expressions import combine, evaluate
from pytest_rowtether.rules.outcome import Outcome
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.rules.verdicts import IDLE, Verdict, judge_distinct, report
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import FALSE
from pytest_rowtether.tables.fieldpath import Misfit
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import field_key, object_path
from pytest_rowtether.unreal.values import FieldType, Kind

OPERATOR = "assetExists"
_IS_DEFAULT = " It is the default of the row's struct."


def judge_table(scope: Scope, table: Table, outcome: Outcome) -> None:
    judged = []
    for found in paths_in(table, scope.project):
        decide = partial(_verdicts, scope, found.cells.type)
        paths = _without_ruled(scope, table, found)
        judged.append((found.field, judge_distinct(found.cells, paths, decide, outcome.notes)))
    report(outcome, OPERATOR, judged)


def _verdicts(scope: Scope, type: FieldType, paths: list[str]) -> list[Verdict]:
    if set(paths) <= {"None"}:
        return [IDLE] * len(paths)
    from pytest_rowtether.references.asset_paths.finder import finder_of

    finder = finder_of(scope)
    verdicts = map(partial(finder.in_field, type), paths, finder.verdicts(paths, upcoming=partial(_all_paths, scope)))
    return [
        _softened(each, path, type) if each.state is State.FAIL else each
        for path, each in zip(paths, verdicts, strict=True)
    ]


def _softened(verdict: Verdict, path: str, type: FieldType) -> Verdict:
    """The engine does not load a plain string, and a row at its struct's default does not store the path."""
    reason = verdict.reason
    if type.kind in (Kind.STRING, Kind.NAME):
        reason = reason._replace(kind="missing-asset-in-string", severity="Warning")
    elif isinstance(type.default, str) and object_path(type.default) == path:
        reason = reason._replace(kind="missing-default-asset", severity="Warning", phrase=reason.phrase + _IS_DEFAULT)
    return verdict._replace(reason=reason)


def _all_paths(scope: Scope) -> Iterator[str]:
    for table in row_holders(scope.project, scope.selected):
        for found in paths_in(table, scope.project):
            yield from pc.unique(pc.drop_null(found.paths)).to_pylist()


def _place(field: str) -> str:
    """A rule on a map is about its values."""
    return field_key(field).removesuffix(".value")


@remembered
def _rules(scope: Scope) -> dict[tuple[str, str], list[GameRule]]:
    """The rules that demand an asset of a field, by table and field."""
    found: dict[tuple[str, str], list[GameRule]] = {}
    for rule in scope.profile.game_rules:
        if not rule.enabled or (rule.each and rule.conditions):
            continue
        checks = (check for check in rule.checks if check.operator == OPERATOR and not check.value)
        for field in [".".join(filter(None, (rule.each, check.field))) for check in checks]:
            packages = scope.tables_of(rule)
            # A composite's rows are checked in its parents, where conditions could pick other rows.
            parents = [] if rule.conditions else [table.package for table in row_holders(scope.project, packages)]
            for package in dict.fromkeys([*packages, *parents]):
                found.setdefault((package.lower(), _place(field)), []).append(rule)
    return found


def _without_ruled(scope: Scope, table: Table, found: Paths) -> arrays.Array:
    paths = found.paths
    for rule in _rules(scope).get((table.package.lower(), _place(found.field)), ()):
        with suppress(Misfit):  # The rule then judges nothing, and says so itself.
            traces = [evaluate(scope, table, condition) for condition in rule.conditions]
            ruled = pc.fill_null(combine(traces, len(table), any_of=rule.any_condition), FALSE)
            paths = pc.if_else(found.cells.spread(ruled), arrays.text("None"), paths)
    return paths
