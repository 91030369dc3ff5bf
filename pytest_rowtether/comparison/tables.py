"""The row and cell changes between two sides, and who is left pointing at removed rows."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

from pytest_rowtether.comparison.results import ChangedCell, Consumer, EmptiedField, RemovedKey, TableChange
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.review.results import Finding
from pytest_rowtether.spelling import nearest
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.cells.causes import spreadsheet_damage
from pytest_rowtether.tables.cells.decoding import decode, plain
from pytest_rowtether.tables.cells.equality import canonical
from pytest_rowtether.tables.diff import Difference, difference
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import object_path, package_of
from pytest_rowtether.unreal.values import Unknown

_MANY_ROWS = 3
_RENAME_PAIRS = 250_000


def table_changes(
    before: Project, after: Project, paths: Iterable[str], findings: Sequence[Finding]
) -> list[TableChange]:
    """`findings` are the candidate's, which know the consumers."""
    pairs: dict[str, str] = {}
    for path in paths:
        package, old = after.resolve(path), before.resolve(path)
        if package not in pairs or before.file_of(old):
            pairs[package] = old
    consumers = _consumers(after, findings)
    changes = (_change(before, old, after, package, consumers) for package, old in sorted(pairs.items()))
    return [change for change in changes if change]


def _read(project: Project, package: str) -> Table | None:
    try:
        return project.table(package)
    except Unavailable:
        return None


def _change(
    before: Project, old_package: str, after: Project, package: str, consumers: dict[tuple[str, str], list[Consumer]]
) -> TableChange | None:
    old, new = _read(before, old_package), _read(after, package)
    old_file, file = before.file_of(old_package), after.file_of(package)
    if old is new and (old or before.inputs.get(old_file or "") == after.inputs.get(file or "")):
        return None
    change = TableChange(object_path(package), "changed", new.file if new else file or old_file)
    renames: dict[str, str] = {}
    if after.is_removed(package):
        change.change, change.file, change.removed_rows = "removed", old_file, old.names.to_pylist() if old else []
    elif new and not old and not (old_file and before.files.find(old_file)):
        change.change, change.added_rows = "added", new.names.to_pylist()
    elif not (old and new):
        change.change = "unreadable"
    else:
        if old.parents is not None and [after.resolve(p.package) for p in old.parents] == [
            p.package for p in new.parents or []
        ]:
            return None  # Its parents show the change.
        renames = _fill(change, old, new, difference(old, new))
        if old_package != package:
            change.change, change.moved_from = "moved", object_path(old_package)
        elif not (
            change.added_rows
            or change.removed_rows
            or change.changed_cells
            or change.added_fields
            or change.removed_fields
        ):
            return None
        if package.lower() in after.previews:
            change.change = "previewed"
    for row in change.removed_rows:
        users, renamed = consumers.get((package.lower(), row.lower()), []), renames.get(row)
        if users or renamed:
            change.removed_keys.append(RemovedKey(row, users, renamed, spreadsheet_damage(renamed or "", row) or None))
    return change


def _fill(change: TableChange, old: Table, new: Table, found: Difference) -> dict[str, str]:
    change.added_rows, change.removed_rows = (
        new.names.take(found.added).to_pylist(),
        old.names.take(found.removed).to_pylist(),
    )
    change.added_fields, change.removed_fields = found.added_fields, found.removed_fields
    rows = arrays.integers([cell.after_row for cell in found.cells])
    for cell, name, (_, line) in zip(found.cells, new.names.take(rows).to_pylist(), new.places(rows), strict=True):
        change.changed_cells.append(ChangedCell(name, cell.field, plain(cell.before), plain(cell.after), line))
    emptied = Counter(
        cell.field
        for cell in found.cells
        if (
            not canonical(cell.after)
            or cell.after == new.fields[cell.field].default
            or (isinstance(cell.after, Unknown) and not cell.after.trace)
        )
        and canonical(cell.before)
    )
    change.emptied_fields = [
        EmptiedField(field, count)
        for field, count in emptied.items()
        if count >= max(_MANY_ROWS, min(len(new) / 2, 10))
    ]
    return (
        _renames(old, found.removed, new, found.added)
        if 0 < len(found.removed) * len(found.added) <= _RENAME_PAIRS
        else {}
    )


def _signatures(table: Table, rows: Array, fields: Sequence[str]) -> dict[str, set[Hashable]]:
    """A row's values, less the empty ones and those that repeat its name."""
    names = table.names.take(rows).to_pylist()
    found: dict[str, set[Hashable]] = {name: set() for name in names}
    for index, field in enumerate(fields):
        for name, value in zip(names, decode(table.cells(field).subset(rows)), strict=True):
            if not isinstance(value, Unknown) and (key := canonical(value, ignore_case=True)) and key != name.lower():
                found[name].add((index, key))
    return found


def _renames(old: Table, removed: Array, new: Table, added: Array) -> dict[str, str]:
    shared = {field: name for name in new.fields if (field := old.find_field(name))}
    gone, fresh = _signatures(old, removed, list(shared)), _signatures(new, added, list(shared.values()))
    found = {}
    for name, values in gone.items():
        likeness = {
            other: len(values & theirs) / (max(len(values), len(theirs)) or 1) for other, theirs in fresh.items()
        }
        best = max(likeness.values(), default=0)
        alike = [other for other, share in likeness.items() if share == best] if best >= 0.75 else []
        if choice := (alike[0] if len(alike) == 1 else nearest(name, alike, 0) if alike else nearest(name, fresh, 90)):
            found[name] = choice
            del fresh[choice]
    return found


def _consumers(project: Project, findings: Sequence[Finding]) -> dict[tuple[str, str], list[Consumer]]:
    """By table and row. A reference into a composite counts for each of its parents."""
    found: dict[tuple[str, str], dict[Hashable, Consumer]] = {}
    holders: dict[str, list[str]] = {}
    for finding in findings:
        if finding.kind == "missing-row" and finding.target and finding.value:
            if finding.target not in holders:
                tables = filter(None, (_read(side, finding.target) for side in (project, project.earlier) if side))
                holders[finding.target] = [
                    package_of(finding.target),
                    *(leaf.package for table in tables for leaf in table.leaves()),
                ]
            owner = finding.table_path if finding.row is not None else None
            for package in holders[finding.target]:
                consumer = Consumer(owner, finding.row, finding.field, finding.file, finding.line)
                found.setdefault((package.lower(), finding.value.lower()), {})[
                    finding.file, finding.row, finding.field
                ] = consumer
    return {key: list(consumers.values()) for key, consumers in found.items()}
