"""Renames a row where the profile names it: in `requiredRows`, in the values of tests, in paths and in waivers."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.mending.renaming.names import Names
from pytest_rowtether.profile.globs import is_glob, name_glob
from pytest_rowtether.profile.model import (
    ColumnRule,
    Expression,
    Failure,
    GameRule,
    Location,
    Profile,
    Rule,
    Waiver,
    walk,
)
from pytest_rowtether.project.readable import readable_tables
from pytest_rowtether.results.use import Use
from pytest_rowtether.rules.links import links_of
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.run.waivers import reaches_rule, reaches_table
from pytest_rowtether.tables.fieldpath import HOP, Misfit, reference_key
from pytest_rowtether.tables.table import ROW_NAME, Table
from pytest_rowtether.unreal.paths import SUBSCRIPT, field_key, package_of

_TAKES_NAMES = ("eq", "neq", "oneOf")


class ProfileRenaming:
    def __init__(
        self, scope: Scope, table: Table, names: Names, uses: Sequence[Use], namesakes: Sequence[Table]
    ) -> None:
        """`uses` are those that are renamed, and `namesakes` the other tables that have a row of the old name."""
        self._scope, self._table, self._names, self._uses, self._namesakes = scope, table, names, uses, namesakes
        self._fields = {(package_of(use.table_path), reference_key(use.field or "")) for use in uses if use.table_path}
        self.doubts: list[Location] = []
        """The places that may mean the row, and are left as they are."""
        self.profile: Profile = scope.profile.model_copy(deep=True)
        for index, rule in enumerate(self.profile.rules):
            self._in_tests(rule, "", walk(rule.conditions, ("rules", index, "conditions")))
        for index, game_rule in enumerate(self.profile.game_rules):
            for key, tests in ("conditions", game_rule.conditions), ("checks", game_rule.checks):
                self._in_tests(game_rule, game_rule.each, walk(tests, ("gameRules", index, key)))
            rows, at = game_rule.required_rows, ("gameRules", index, "requiredRows")
            if isinstance(rows, list) and any(map(names.is_old, rows)) and self._means_row(game_rule, "", ROW_NAME, at):
                game_rule.required_rows = list(map(names.renamed, rows))
        for index, waiver in enumerate(self.profile.waivers):
            self._in_waiver(waiver, ("waivers", index))

    # Rules

    def _in_tests(self, rule: Rule, each: str, tests: Iterator[tuple[Expression, Location]]) -> None:
        names = self._names
        for test, at in tests:
            path = test.field or ROW_NAME
            if test.operator in _TAKES_NAMES and any(map(names.is_old, test.values)):
                if self._means_row(rule, each, path, at):
                    test.value = self._renamed_values(test.value)
            elif test.operator == "matches" and self._stops_matching(str(test.value)):
                self.doubts += [at] * any(self._holds_names(table, each, path) for table in self._tables_of(rule))
            for key in ("field", "other_field"):
                if (renamed := self._with_new_keys(rule, each, getattr(test, key), at)) != getattr(test, key):
                    setattr(test, key, renamed)

    def _renamed_values(self, value: str | list[str]) -> str | list[str]:
        names = self._names
        if isinstance(value, list):
            return list(map(names.renamed, value))
        return ",".join(
            part.replace(part.strip(), names.new) if names.is_old(part) else part for part in value.split(",")
        )

    def _stops_matching(self, pattern: str) -> bool:
        with suppress(re.error):
            return bool(re.fullmatch(pattern, self._names.old)) and not re.fullmatch(pattern, self._names.new)
        return False

    def _with_new_keys(self, rule: Rule, each: str, path: str, at: Location) -> str:
        """`Costs[gold]`, for `Costs[coins]`."""

        def renamed(key: re.Match[str]) -> str:
            is_row = self._names.is_old(key[0][1:-1]) and self._means_row(rule, each, f"{path[: key.start()]}.Key", at)
            return f"[{self._names.new}]" if is_row else key[0]

        return SUBSCRIPT.sub(renamed, path)

    def _means_row(self, rule: Rule, each: str, path: str, at: Location) -> bool:
        """Whether a field's values are rows of the table, in every table that a rule is on. In some is a doubt."""
        truths = [self._holds_names(table, each, path) for table in self._tables_of(rule)]
        return self._settle(truths, at)

    def _settle(self, truths: Sequence[bool], at: Location) -> bool:
        if any(truths) and not all(truths):
            self.doubts.append(at)
        return any(truths) and all(truths)

    def _tables_of(self, rule: Rule) -> list[Table]:
        return readable_tables(self._scope.project, self._scope.tables_of(rule))

    def _holds_names(self, table: Table, each: str, path: str) -> bool:
        with suppress(Misfit, Unavailable):
            if each:
                return self._holds_names(table, "", self._scope.subject(table, each).each().path_in_row(path))
            if field_key(path) == ROW_NAME:
                return self._table in table.leaves()
            if any((leaf.package, reference_key(path)) in self._fields for leaf in table.leaves()):
                return True
            links = links_of(self._scope.subject(table, path.removesuffix(f"{HOP}{ROW_NAME}")))
            leaves = {
                leaf for each in links.destinations if each.table and not each.is_keyed for leaf in each.table.leaves()
            }
            return self._table in leaves and leaves.isdisjoint(self._namesakes)
        return False

    # Waivers

    def _in_waiver(self, waiver: Waiver, at: Location) -> None:
        names = self._names
        if names.is_old(waiver.row):
            if is_glob(names.new) and self._is_on_table(waiver, at):
                raise names.misfit("a waiver", "there it would be a glob")
            if self._is_on_table(waiver, at):
                waiver.row = names.new
        elif (glob := name_glob(waiver.row)).fullmatch(names.old) and not glob.fullmatch(names.new):
            self.doubts += [at] * self._reaches(waiver, self._table)
        for failure in waiver.only or ():
            is_own_row = names.is_old(failure.row) and self._is_on_table(waiver, at)
            is_own_name = is_own_row and failure.field in ("", ROW_NAME)
            if names.is_old(failure.value) and (is_own_name or self._is_at_a_use(waiver, failure)):
                failure.value = names.new
            if is_own_row:
                failure.row = names.new

    def _is_on_table(self, waiver: Waiver, at: Location) -> bool:
        others = [False for other in self._namesakes if self._reaches(waiver, other)]
        return self._settle([self._reaches(waiver, self._table), *others], at)

    def _reaches(self, waiver: Waiver, table: Table) -> bool:
        """A waiver of the profile's own rules reaches only the tables that those are on."""
        profile, loaded = self._scope.profile, self._scope.project.loaded.values()
        wholes = [each for each in list(loaded) if table in each.leaves()]
        rules: list[ColumnRule | GameRule] = [*profile.rules, *profile.game_rules]
        named = [rule for rule in rules if waiver.rule != "*" and reaches_rule(waiver, rule.id)]
        packages = {package for rule in named for package in self._scope.tables_of(rule)}
        return any(reaches_table(waiver, each.path) and (not named or each.package in packages) for each in wholes)

    def _is_at_a_use(self, waiver: Waiver, failure: Failure) -> bool:
        return any(
            use.file == failure.file
            if failure.file
            else (use.row or "").lower() == failure.row.lower()
            and reference_key(use.field or "") == reference_key(failure.field)
            and reaches_table(waiver, use.table_path or "")
            for use in self._uses
        )
