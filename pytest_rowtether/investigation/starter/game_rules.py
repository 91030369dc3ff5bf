"""The game rules that tables meet, or nearly meet, today."""

import re
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from itertools import chain, count

from pytest_rowtether.investigation.starter.comments import commented_entries
from pytest_rowtether.investigation.starter.offers import Offer, identity_of
from pytest_rowtether.profile.model import Expression, walk
from pytest_rowtether.references import words
from pytest_rowtether.references.guessing.targets import id_fields
from pytest_rowtether.rules.expressions import evaluate
from pytest_rowtether.rules.field_paths import sample_of
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables.fieldpath import Misfit
from pytest_rowtether.tables.table import ROW_NAME, Table
from pytest_rowtether.unreal.paths import field_key
from pytest_rowtether.unreal.values import NUMBERS, WORDS, Kind

_TABLES_TRIED = 20
_IS_ROW_NAME = {"operator": "eq", "otherField": ROW_NAME}
_UNIQUE = {"operator": "unique"}
_EXAMPLES: list[tuple[str, frozenset[Kind], dict[str, str]]] = [
    ("not-negative", NUMBERS | {Kind.UNTYPED}, {"operator": "min", "value": "0"}),
    ("filled-in", WORDS, {"operator": "present"}),
]
"""The end of an example's id, the kinds of field that it suits, and its check."""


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
            is_id = words.says_id(field)
            is_reference = (table.path, field) in references or self._scope.column_rules(table.package, field)
            same = self._rows_meeting(table, field, _IS_ROW_NAME)
            if same * 3 >= size * 2 and (is_id or same >= 2):
                reason = f"{field} is the row's name in {same:,} of {size:,} rows."
                # Titles and line numbers equal row names by habit, and the game need not mind when they stop.
                is_sure = is_id and same >= 2 and same * 4 >= size * 3
                yield from self._offer(table, field, "is-row-name", _IS_ROW_NAME, reason, is_sure)
            elif is_id and size >= 3 and not is_reference:
                alone = self._rows_meeting(table, field, _UNIQUE)
                if alone * 2 >= size and self._rows_meeting(table, field, {"operator": "present"}) * 2 > size:
                    reason = f"{alone:,} of {size:,} rows share their {field} with no other."
                    yield from self._offer(table, field, "is-unique", _UNIQUE, reason, alone * 5 >= size * 4)

    def examples(self, tables: Sequence[Table], used: set[str]) -> Iterator[Offer]:
        """Rules on the project's own fields, to show the form. `used` names fields to pass over."""
        largest = [sample_of(table) for table in sorted(tables, key=len, reverse=True)[:_TABLES_TRIED] if len(table)]
        for ending, kinds, test in _EXAMPLES:
            fields = ((table, name) for table in largest for name, type in table.fields.items() if type.kind in kinds)
            for table, name in fields:
                if name.strip() and name not in used and self._rows_meeting(table, name, test) == len(table):
                    yield from self._offer(table, name, ending, test, "An example, to show the form.", False)
                    used.add(name)
                    break

    def _rows_meeting(self, table: Table, field: str, test: dict[str, str]) -> int:
        with suppress(Misfit):
            return int(
                evaluate(self._scope, table, Expression.model_validate({"field": field, **test})).truths.true_count
            )
        return 0

    def _offer(
        self, table: Table, field: str, ending: str, test: dict[str, str], reason: str, strong: bool
    ) -> Iterator[Offer]:
        if (table.package, field_key(field), test["operator"]) not in self._tested:
            rule = {"tablePath": table.package, "checks": [{"field": field, **test}]}
            id = self._former_ids.get(identity_of("gameRules", rule)) or self._new_id(table, f"{field} {ending}")
            yield Offer("gameRules", {"id": id, **rule}, reason, strong)

    def _new_id(self, table: Table, title: str) -> str:
        titles = chain([title, f"{table.name} {title}"], (f"{table.name} {title} {number}" for number in count(2)))
        ids = (re.sub(r"[\W_]+", "-", each).strip("-").lower() for each in titles)
        self._ids.add(chosen := next(each for each in ids if each not in self._ids))
        return chosen
