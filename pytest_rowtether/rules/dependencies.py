"""The column rules that give a rule's fields their meaning, so that a change to one is a change to the rule."""

from pytest_rowtether.profile.model import ColumnRule, GameRule, walk
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables.elements import path_in_row
from pytest_rowtether.tables.fieldpath import has_hop, reference_key, references_in


def column_rules_behind(scope: Scope, rule: GameRule | ColumnRule) -> list[ColumnRule]:
    """No table is read, so past a hop these are the rules on a field of that name in any table."""
    if isinstance(rule, ColumnRule):
        return _along_hops(scope, [rule.property_path, *rule.paths_read])
    tests = [test for test, _ in walk([*rule.conditions, *rule.checks])]
    fields, paths = [test.field for test in tests], [path for test in tests for path in test.paths]
    if rule.each:
        fields, paths = ([rule.each, *(path_in_row(rule.each, path) for path in some)] for some in (fields, paths))
    own = [each for package in scope.tables_of(rule) for path in fields for each in scope.column_rules(package, path)]
    if rule.has_glob:  # A table that joins the glob does not change the rule.
        own = list({id(each): each for each in own}.values())
    return own + _along_hops(scope, paths)


def _along_hops(scope: Scope, paths: list[str]) -> list[ColumnRule]:
    keys = {reference_key(part) for path in paths if has_hop(path) for part in (*references_in(path), path)}
    return [rule for rule in scope.profile.rules if reference_key(rule.property_path) in keys] if keys else []
