"""What to do about a reference that names no row. A known cause comes before a guess at a misspelling."""

from collections.abc import Sequence
from contextlib import suppress

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.memo import remembered
from pytest_rowtether.results.fault import Fix
from pytest_rowtether.rules.near_rows import NearRows
from pytest_rowtether.rules.questions import question
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.table import Table
from pytest_rowtether.tables.text.ragged import SURPLUS
from pytest_rowtether.tables.text.row_names import row_name

_ROWS_WORTH_AN_INDEX = 50_000


def fix_for_missing(
    scope: Scope,
    name: str,
    tables: Sequence[Table],
    *,
    is_handle: bool = False,
    is_ruled: bool = False,
    otherwise: str = "Add it there, or correct the name.",
) -> Fix:
    """For a name that is no row of `tables`. A handle that names no table has none.

    `is_ruled` says that a column rule chose the tables.
    """
    key = arrays.fold_word(name)
    if not tables:
        return _for_no_table(scope, key) if is_handle else Fix(otherwise)
    if is_handle and (home := _first_home(scope, key)):
        guess = Fix("It is a row of {home}; pick that table, or correct the name.", {"home": home})
    elif near := next(filter(None, (_near_rows(scope, table).fix(name) for table in tables)), None):
        guess = near
    elif is_ruled and not key.isdigit() and (home := _first_home(scope, key)):
        advice = "It is a row of {home}. If that is meant, add that table to the rule; else correct the name."
        guess = Fix(advice, {"home": home})
    else:
        guess = Fix(otherwise)
    return _unless_cause_is_known(scope, name, tables, guess)


def fix_for_absent(scope: Scope, name: str, table: Table, otherwise: str) -> Fix:
    """For a row that a table must have, whose name is thus no misspelling."""
    return _unless_cause_is_known(scope, name, [table], Fix(otherwise))


def _unless_cause_is_known(scope: Scope, name: str, tables: Sequence[Table], guess: Fix) -> Fix:
    for table in tables:
        if where := _dropped_rows(scope, table).get(arrays.fold_word(name)):
            return Fix("The import drops that row, at {where}; repair it there.", {"where": where})
    return guess._replace(sought=(name, tuple(table.package for table in tables)))


@question
def _first_home(scope: Scope, key: str) -> str | None:
    """The first table that has a row, where that is cheap to know."""
    homes = _homes(scope).get(key) if _row_count(scope) <= _ROWS_WORTH_AN_INDEX else None
    return homes[0] if homes else None


@question
def _for_no_table(scope: Scope, key: str) -> Fix:
    homes = _homes(scope).get(key, [])
    if len(homes) == 1:
        return Fix("It is a row of {homes:list}; pick that table, or clear the row name.", {"homes": homes})
    if homes:
        return Fix("It is a row of {homes:list 3}; pick one of these tables, or clear the row name.", {"homes": homes})
    which = "reviewed table" if set(scope.selected) <= set(scope.project.loaded) else "table that could be read"
    return Fix("No {which} has such a row; pick a table and a row, or clear the row name.", {"which": which})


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
