"""The row and cell changes between two sides."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.change.change import Change
from pytest_rowtether.change.table_edit import TableEdit
from pytest_rowtether.comparison.changed_cells import changed_cells, emptied_fields
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.readable import table_if_readable
from pytest_rowtether.references.index import Uses
from pytest_rowtether.results.comparison import ChangedCell, RemovedKey, TableChange
from pytest_rowtether.results.use import Certainty, Use
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.cells.causes import spreadsheet_damage
from pytest_rowtether.tables.cells.decoding import decode, plain
from pytest_rowtether.tables.cells.equality import canonical
from pytest_rowtether.tables.diff import difference
from pytest_rowtether.tables.table import Table
from pytest_rowtether.tables.text_keys import key_changes
from pytest_rowtether.tables.workbook import with_table
from pytest_rowtether.unreal.paths import object_path

_ROWS_WITH_VALUES = 100

Renames = dict[str, str]


class _Version(NamedTuple):
    """A table as one side has it."""

    package: str
    table: Table | None
    file: str | None
    content: str | None
    """The hash of its file."""

    @classmethod
    def of(cls, project: Project, package: str) -> "_Version":
        table = table_if_readable(project, package)
        file = table.file if table else project.file_of(package)
        return cls(package, table, file, project.inputs.get(file or ""))


def table_changes(account: Change, scopes: Sequence[Scope], paths: Iterable[str]) -> list[TableChange]:
    """`scopes` are the candidate under its own profile and, if that changed, under the baseline's."""
    before, after = account.before, account.after
    origins: dict[str, str] = {}
    for path in paths:
        package, origin = after.resolve(path), before.resolve(path)
        if package not in origins or before.file_of(origin):
            origins[package] = origin
    moved = {new: origins.pop(old) for old in list(origins) if (new := account.moves().get(old.lower()))}
    changes, indexes = [], [Uses(scope, before.parents_of) for scope in scopes]
    for package, origin in sorted((origins | moved).items()):
        old = _Version.of(before, origin)
        change, renames = _change(old, _Version.of(after, package), account)
        if change:
            change.removed_keys = _removed_keys(package, old.table, change.removed_rows, renames, indexes)
            if package in moved and old.table:
                keys = _removed_keys(origin, old.table, old.table.names.to_pylist(), {}, indexes)
                change.left_behind = [
                    use for key in keys for use in key.consumers if use.certainty is Certainty.CERTAIN
                ]
            changes.append(change)
    return changes


def _change(old: _Version, new: _Version, account: Change) -> tuple[TableChange | None, Renames]:
    path, previewed = object_path(new.package), new.package.lower() in account.after.previews
    if account.deletes(new.package):
        rows = old.table.names.to_pylist() if old.table else []
        return TableChange(path, "removed", old.file, removed_rows=rows), {}
    if old.table and new.table:
        edit = account.edit_from(old.package, new.package)
        return _change_of_values(edit, new.table, account.after) if edit else (None, {})
    if new.table and old.file is None:
        values = _values_of(new.table, pa.arange(0, len(new.table)))
        return TableChange(
            path,
            "added",
            new.file,
            added_rows=new.table.names.to_pylist(),
            added_values=values,
            list_new_values=partial(_new_values, new.table, pa.arange(0, len(new.table)), []),
        ), {}
    same = not (old.table or new.table or previewed) and old.content == new.content
    # With no file, there is only a profile that no longer says where the table is.
    return None if same or new.file is None else TableChange(path, "unreadable", new.file), {}


def _change_of_values(edit: TableEdit, new: Table, after: Project) -> tuple[TableChange | None, Renames]:
    old = edit.old
    change, renames = TableChange(new.path, "changed", new.file), {}
    if _has_same_parents(old, new, after):  # They show what changed, but for what now overrides what.
        change.changed_cells = _overridden_cells(old, new)
    else:
        _fill(change, edit, new)
        renames = edit.renamed_rows
    if old.package != new.package:
        change.change, change.moved_from = "moved", old.path
    elif change == TableChange(new.path, "changed", new.file):
        return None, {}
    if new.package.lower() in after.previews:
        change.change = "previewed"
    return change, renames


def _has_same_parents(old: Table, new: Table, after: Project) -> bool:
    if old.parents is None or new.parents is None:
        return False
    return [after.resolve(parent.package) for parent in old.parents] == [parent.package for parent in new.parents]


def _fill(change: TableChange, edit: TableEdit, new: Table) -> None:
    found = edit.difference
    change.added_rows, change.removed_rows = edit.added_rows, edit.removed_rows
    change.rekeyed_fields, change.rekeyed_cells = key_changes(edit.old, new)
    change.added_fields, change.removed_fields = found.added_fields, found.removed_fields
    if renamed := edit.renamed_fields:
        change.renamed_fields, found = renamed, difference(edit.old, new, renamed)
    change.list_new_values = partial(_new_values, new, found.added, found.added_fields)
    change.added_values, change.changed_cells = _values_of(new, found.added), changed_cells(new, found.columns)
    change.emptied_fields = emptied_fields(new, found.columns)


def _values_of(table: Table, rows: Array) -> dict[str, dict[str, Any]]:
    rows = rows[:_ROWS_WITH_VALUES]
    values: dict[str, dict[str, Any]] = {name: {} for name in pc.take(table.names, rows).to_pylist()}
    for row, field, value in _new_values(table, rows, []):
        values[row][field] = value
    return values


def _new_values(table: Table, added_rows: Array, added_fields: Sequence[str]) -> Iterator[tuple[str, str, Any]]:
    for field, type in table.fields.items():
        rows = pa.arange(0, len(table)) if field in added_fields else added_rows
        values = decode(table.cells(field).subset(rows)) if len(rows) else []
        for row, value in zip(pc.take(table.names, rows).to_pylist(), values, strict=True):
            if canonical(value, type) != "":
                yield row, field, plain(value)


def _overridden_cells(old: Table, new: Table) -> list[ChangedCell]:
    """A composite's cells that differ in rows which now come from another of its parents."""
    old_rows = arrays.look_up(new.keys(), old.keys())
    moved = set(
        pc.filter(new.names, pc.not_equal(pc.take(_parent_of_rows(old), old_rows), _parent_of_rows(new)))
        .drop_null()
        .to_pylist()
    )
    cells = changed_cells(new, difference(old, new).columns) if moved else []
    return [cell for cell in cells if cell.row in moved]


def _parent_of_rows(composite: Table) -> Array:
    last_rows = [end - 1 for end in accumulate(map(len, composite.parents or []))]
    return pc.search_sorted(arrays.integers(last_rows), composite.inherited)


def _removed_keys(
    package: str, old: Table | None, rows: Sequence[str], renames: Renames, indexes: Sequence[Uses]
) -> list[RemovedKey]:
    uses: dict[str, dict[Hashable, Use]] = {}
    for use in (use for index in indexes if rows for use in index.find(package, rows, old).all()):
        place = with_table(use.file, use.table_path), use.row, use.field, None if use.table_path else use.line
        uses.setdefault(arrays.fold_word(use.target_row), {}).setdefault(place, use)
    keys = []
    for row in rows:
        found, renamed = list(uses.get(arrays.fold_word(row), {}).values()), renames.get(row)
        consumers = [use for use in found if use.broken and use.certainty is not Certainty.POSSIBLE]
        possible = [use for use in found if use.certainty is Certainty.POSSIBLE]
        if consumers or possible or renamed:
            keys.append(RemovedKey(row, consumers, renamed, spreadsheet_damage(renamed or "", row) or None, possible))
    return keys
