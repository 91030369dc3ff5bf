"""What to do about a reference that names no row. A known cause comes before a guess at a misspelling."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import pyarrow.compute as pc

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.memo import remembered
from pytest_rowtether.rules.near_rows import NearRows
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.spelling import listing, quoted
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.table import Table
from pytest_rowtether.tables.text.ragged import SURPLUS
from pytest_rowtether.tables.text.row_names import row_name

_ROWS_WORTH_AN_INDEX = 50_000


def remedy_for_missing(
    scope: Scope,
    name: str,
    tables: Sequence[Table],
    *,
    is_handle: bool = False,
    is_ruled: bool = False,
    otherwise: str = "Add it there, or correct the name.",
) -> str:
    """Whole sentences on a name that is no row of `tables`. A handle that names no table has none.

    `is_ruled` says that a column rule chose the tables.
    """
    key = arrays.fold_word(name)
    if not tables:
        return _for_no_table(scope, key) if is_handle else otherwise
    if cause := next(filter(None, (known_cause(scope, name, table) for table in tables)), ""):
        return cause
    if is_handle and (home := _first_home(scope, key)):
        return f"It is a row of {home}; pick that table, or correct the name."
    if hint := next(filter(None, (_near_rows(scope, table).hint(name) for table in tables)), ""):
        return hint
    if is_ruled and not key.isdigit() and (home := _first_home(scope, key)):
        return f"It is a row of {home}. If that is meant, add that table to the rule; else correct the name."
    return otherwise


def known_cause(scope: Scope, name: str, table: Table) -> str:
    """Why a table lacks a row, if the import drops it or the change under review took it away. Else empty."""
    key = arrays.fold_word(name)
    if where := _dropped_rows(scope, table).get(key):
        return f"The import drops that row, at {where}; repair it there."
    change = _changed_rows(scope, table)
    if key in change.renamed:
        return f"This change seems to rename it to {quoted(change.renamed[key])}. Use that name, or undo the rename."
    return "This change removes that row. Restore it, or stop using it." if key in change.removed else ""


def _first_home(scope: Scope, key: str) -> str | None:
    """The first table that has a row, where that is cheap to know."""
    homes = _homes(scope).get(key) if _row_count(scope) <= _ROWS_WORTH_AN_INDEX else None
    return homes[0] if homes else None


def _for_no_table(scope: Scope, key: str) -> str:
    homes = _homes(scope).get(key, [])
    if len(homes) == 1:
        return f"It is a row of {homes[0]}; pick that table, or clear the row name."
    if homes:
        return f"It is a row of {listing(homes, 3)}; pick one of these tables, or clear the row name."
    which = "reviewed table" if set(scope.selected) <= set(scope.project.loaded) else "table that could be read"
    return f"No {which} has such a row; pick a table and a row, or clear the row name."


@remembered
def _near_rows(scope: Scope, table: Table) -> NearRows:
    return NearRows(table)


@remembered
def _dropped_rows(scope: Scope, table: Table) -> dict[str, str]:
    """The file and line of each row that the import drops for having too many cells, by its key."""
    project, written = scope.project, table
    with suppress(Unavailable):
        if source := project.source_behind(table):
            written = project.imported(table.package, source)
    file = written.file.rpartition("/")[2]
    dropped = (remark for remark in written.remarks if remark.kind in SURPLUS)
    return {arrays.fold_word(row_name(remark.row or "")): f"{file}:{remark.line}" for remark in dropped}


class _ChangedRows(NamedTuple):
    removed: set[str]
    renamed: dict[str, str]
    """New names, by the key of the old."""


@remembered
def _changed_rows(scope: Scope, table: Table) -> _ChangedRows:
    old = table
    with suppress(Unavailable):  # With no earlier table, nothing is known to have gone.
        old = scope.baseline.table(table.package) if scope.baseline else table
    if old is table:
        return _ChangedRows(set(), {})
    from pytest_rowtether.tables.renames import likely_renames

    removed = _rows_only_in(old, table)
    renames = likely_renames(old, removed, table, _rows_only_in(table, old))
    keys = pc.take(old.keys(), removed).to_pylist()
    return _ChangedRows(set(keys), {arrays.fold_word(name): new for name, new in renames.items()})


def _rows_only_in(table: Table, other: Table) -> Array:
    return arrays.where(pc.invert(pc.is_in(table.keys(), other.keys())))


@remembered
def _plain_tables(scope: Scope) -> list[Table]:
    """The selected tables that hold rows of their own."""
    loaded = filter(None, map(scope.project.loaded.get, scope.selected))
    return list(dict.fromkeys(leaf for table in loaded for leaf in table.leaves()))


@remembered
def _row_count(scope: Scope) -> int:
    return sum(map(len, _plain_tables(scope)))


@remembered
def _homes(scope: Scope) -> dict[str, list[str]]:
    """The names of the tables that have each row."""
    homes: dict[str, list[str]] = {}
    for table in _plain_tables(scope):
        name = table.name
        for key in table.keys().to_pylist():
            homes.setdefault(key, []).append(name)
    return homes
