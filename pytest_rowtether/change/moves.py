"""Tables that have moved and left no redirector, as a text table never can."""

import json
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from functools import cached_property

import pyarrow.compute as pc

from pytest_rowtether.profile.model import Profile
from pytest_rowtether.profile.patterns import TablePatterns
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.discovery import all_tables
from pytest_rowtether.project.readable import readable_tables
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import field_key, object_path, short_name

Moves = Mapping[str, str]
"""New packages, by the old ones in lower case."""


def find_moves(before: Project, after: Project) -> Moves:
    """A removed table lives on as an added one of its name, or else as one with its columns and most of its rows."""
    removed = [table for package, table in sorted(before.loaded.items()) if after.is_removed(after.resolve(package))]
    if not removed:
        return {}
    added = [package for package in all_tables(after) if before.file_of(package) is None]
    by_name, by_columns = defaultdict(list), defaultdict(list)
    for package in added:
        by_name[short_name(package).lower()].append(package)
    for table in readable_tables(after, added):
        by_columns[_columns(table)].append(table)
    origins: dict[str, str] = {}
    named = {name: _Heirs(readable_tables(after, packages), origins) for name, packages in by_name.items()}
    shaped = {columns: _Heirs(tables, origins) for columns, tables in by_columns.items()}
    for old in sorted(removed, key=lambda table: table.name.lower() not in by_name):
        heirs = named.get(old.name.lower()) or shaped.get(_columns(old))
        namesakes = (package for package in by_name.get(old.name.lower(), []) if package not in origins)
        if found := (heirs and heirs.with_most_rows_of(old)) or next(namesakes, None):
            origins[found] = old.package.lower()
    return {old: new for new, old in origins.items()}


class _Heirs:
    """Added tables, of which those not yet `taken` may be a removed one."""

    def __init__(self, tables: list[Table], taken: Container[str]) -> None:
        self._tables, self._taken = tables, taken

    @cached_property
    def _holders(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for position, table in enumerate(self._tables):
            for key in table.keys().to_pylist():
                found[key].append(position)
        return found

    def with_most_rows_of(self, old: Table) -> str | None:
        free = (new for new in self._likely(old) if new.package not in self._taken)
        return next((new.package for new in free if _shares_most_rows(old, new)), None)

    def _likely(self, old: Table) -> Iterable[Table]:
        """In their order. A table with most of the rows has one of any half of them, so the rarer half is looked up."""
        if len(self._tables) == 1:
            return self._tables
        holders = sorted((self._holders.get(key, []) for key in old.keys().to_pylist()), key=len)
        positions = set().union(*holders[: (len(old) + 1) // 2])
        return map(self._tables.__getitem__, sorted(positions))


def _columns(table: Table) -> frozenset[str]:
    return frozenset(map(field_key, table.fields))


def _shares_most_rows(old: Table, new: Table) -> bool:
    return bool(pc.is_in(old.keys(), value_set=new.keys()).true_count * 2 > len(old))


def follow_moves(profile: Profile, moves: Moves) -> Profile:
    """The same checks, on the same tables in their new places."""
    if not moves:
        return profile
    # A path can stand in any property: a destination, a check's value, a waiver's rule.
    spellings = {_as_json(form(old)): _as_json(form(new)) for old, new in moves.items() for form in (str, object_path)}
    path = re.compile(rf"""(?<=["':])(?:{"|".join(map(re.escape, spellings))})(?=["':])""", re.IGNORECASE)
    text = path.sub(lambda found: spellings.get(found[0].lower(), found[0]), profile.model_dump_json())
    followed = Profile.model_validate_json(text)
    if profile.table_paths and followed.table_paths:
        was_selected = TablePatterns(profile.table_paths).selects
        is_selected = TablePatterns(followed.table_paths).selects
        followed.table_paths += [new for old, new in moves.items() if was_selected(old) and not is_selected(new)]
    return followed


def _as_json(path: str) -> str:
    return json.dumps(path, ensure_ascii=False)[1:-1]
