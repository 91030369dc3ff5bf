"""The game rules that tables meet, or nearly meet, today."""

from collections.abc import Iterator, Set
from itertools import chain, count

from pytest_rowtether.habits.columns import column_of
from pytest_rowtether.habits.habit import Habit, is_filled, is_row_name, is_unique, rule_id
from pytest_rowtether.investigation.starter.comments import commented_entries
from pytest_rowtether.investigation.starter.offers import Offer, identity_of
from pytest_rowtether.profile.model import walk
from pytest_rowtether.references import words
from pytest_rowtether.references.guessing.targets import id_fields
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import field_key


class GameRules:
    def __init__(self, scope: Scope, profile_text: str) -> None:
        """A rule that the profile's text holds as a comment keeps its id, and no other rule takes it."""
        self._scope = scope
        commented = commented_entries(profile_text.split("\n")).items()
        self._ids = {rule.id.lower() for rule in scope.profile.game_rules}
        self._former_ids = {
            identity: id
            for identity, (entry, _) in commented
            if identity[0] == "gameRules" and (id := str(entry.get("id", "")).lower()) and id not in self._ids
        }
        self._ids.update(self._former_ids.values())
        self._tested = {
            (package, field_key(path), test.operator)
            for rule in scope.profile.game_rules
            for test, _ in walk(rule.checks)
            for path in test.paths
            for package in scope.tables_of(rule)
        }

    def on_ids(self, table: Table, references: Set[tuple[str, str]]) -> Iterator[Offer]:
        """An id is the row's name or, unless it names other rows, no two rows share it."""
        size = len(table)
        for field in id_fields(table) if size else ():
            column, is_id = column_of(table, field), words.says_id(field)
            is_reference = (table.path, field) in references or self._scope.column_rules(table.package, field)
            named = is_row_name(column)
            if named.kept * 3 >= size * 2 and (is_id or named.kept >= 2):
                reason = f"{field} is the row's name in {named.kept:,} of {size:,} rows."
                # Titles and line numbers equal row names by habit, and the game need not mind when they stop.
                yield from self._offer(named, reason, is_id and named.kept >= 2 and named.kept * 4 >= size * 3)
            elif is_id and size >= 3 and not is_reference:
                unique, filled = is_unique(column), is_filled(column)
                alone = unique.kept + filled.broken
                if alone * 2 >= size and filled.kept * 2 > size:
                    reason = f"{alone:,} of {size:,} rows share their {field} with no other."
                    yield from self._offer(unique, reason, alone * 5 >= size * 4)

    def _offer(self, habit: Habit, reason: str, strong: bool) -> Iterator[Offer]:
        table, field = habit.column.table, habit.column.path
        if (table.package, field_key(field), habit.check["operator"]) not in self._tested:
            rule = {"tablePath": table.package, "checks": [habit.check]}
            id = self._former_ids.get(identity_of("gameRules", rule)) or self._new_id(table, f"{field} {habit.name}")
            yield Offer("gameRules", {"id": id, **rule}, reason, strong)

    def _new_id(self, table: Table, title: str) -> str:
        titles = chain([title, f"{table.name} {title}"], (f"{table.name} {title} {number}" for number in count(2)))
        self._ids.add(chosen := next(each for each in map(rule_id, titles) if each not in self._ids))
        return chosen
