"""What to do about a reference that names no row. A known cause comes before a guess at a misspelling."""

from collections.abc import Sequence
from contextlib import suppress

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.review.near_rows import NearRows
from pytest_rowtether.review.subject import Scope
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import remembered
from pytest_rowtether.tables.table import Table
from pytest_rowtether.tables.text.row_names import row_name

_ROWS_WORTH_AN_INDEX = 50_000


class Remedies:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._near: dict[Table, NearRows] = {}

    def for_missing(self, name: str, tables: Sequence[Table], *, is_handle: bool) -> str:
        key = arrays.fold_word(name)
        for table in tables:
            if where := _dropped_rows(self._scope, table).get(key):
                return f"The import drops that row, at {where}; repair it there."
        if is_handle and (home := _homes(self._scope).get(key)):
            return f"It is a row of {home}; pick that table, or correct the name."
        for table in tables:
            if table not in self._near:
                self._near[table] = NearRows(table)
            if hint := self._near[table].hint(name):
                return hint
        return "Add it there, or correct the name."


@remembered
def _dropped_rows(scope: Scope, table: Table) -> dict[str, str]:
    """Where in the table's text each row stands that has too many cells."""
    project, written = scope.project, table
    with suppress(Unavailable):
        if source := project.source_behind(table):
            written = project.imported(table.package, source)
    file = written.file.rpartition("/")[2]
    dropped = (remark for remark in written.remarks if remark.kind == "surplus")
    return {arrays.fold_word(row_name(remark.row or "")): f"{file}:{remark.line}" for remark in dropped}


@remembered
def _homes(scope: Scope) -> dict[str, str]:
    """The selected table that has each row, where that is cheap to know."""
    loaded = filter(None, map(scope.project.loaded.get, scope.selected))
    tables = [table for table in loaded if table.parents is None]
    if sum(map(len, tables)) > _ROWS_WORTH_AN_INDEX:
        return {}
    return {key: table.name for table in reversed(tables) for key in table.keys().to_pylist()}
