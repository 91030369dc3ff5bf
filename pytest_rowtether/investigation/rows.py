"""The values in a table's rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.errors import UsageError
from pytest_rowtether.investigation.window import EVERYTHING, Window
from pytest_rowtether.profile.consistency import inconsistencies
from pytest_rowtether.profile.model import Expression, GameRule, Profile
from pytest_rowtether.results.review import Data
from pytest_rowtether.rules.expressions import evaluate
from pytest_rowtether.rules.reached import NOTHING
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import TRUE, Array
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.cells.decoding import decode, plain
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.syntax import read_unknown
from pytest_rowtether.unreal.values import Value


@dataclass(slots=True)
class Row(Data):
    name: str
    index: int
    values: dict[str, Any]
    """By field path, as JSON holds them. A path through a collection gives a list."""
    undecided: bool
    """Whether the condition is unknown for this row, which is listed all the same."""
    file: str
    line: int | None


@dataclass(slots=True)
class RowSet(Data):
    table_path: str
    table_rows: int
    fields: list[str]
    total: int
    """Rows that match, or may."""
    undecided: int
    rows: list[Row]


def query_rows(
    scope: Scope,
    table: Table,
    fields: Sequence[str] = (),
    name_contains: str = "",
    where: Expression | None = None,
    *,
    within: Window = EVERYTHING,
    window: Window = EVERYTHING,
) -> RowSet:
    """No fields means all. `within` is the range of rows to search, and `window` the range of matches to give."""
    columns = {path: scope.subject(table, path).cells for path in fields or table.fields}
    truths = pa.repeat(TRUE, len(table)) if where is None else _truths(scope, table, where)
    if name_contains:
        truths = pc.and_kleene(truths, pc.match_substring(table.keys(), arrays.fold_word(name_contains)))
    searched = within.of(pa.arange(0, len(table)))
    matches = pc.filter(searched, pc.fill_null(pc.take(truths, searched), TRUE))
    shown: Array = window.of(matches)
    values = {path: _by_row(cells, shown) for path, cells in columns.items()}
    described = (pc.take(table.names, shown), shown, pc.is_null(pc.take(truths, shown)))
    rows = [
        Row(name, index, {path: column[at] for path, column in values.items()}, undecided, *place)
        for at, (name, index, undecided, place) in enumerate(
            zip(*(column.to_pylist() for column in described), table.places(shown.to_pylist()), strict=True)
        )
    ]
    return RowSet(table.path, len(table), list(columns), len(matches), pc.take(truths, matches).null_count, rows)


def _truths(scope: Scope, table: Table, where: Expression) -> Array:
    """A condition is held to what a profile's would be."""
    rule = GameRule.model_construct(id="where", table_path=table.package, checks=[where])
    for at, message in inconsistencies(Profile.model_construct(game_rules=[rule]), scope.operators, {}):
        if "checks" in at:
            raise UsageError(f"The condition is not valid: {message}")
    return evaluate(scope, table, where, as_condition=True).truths


def _shown(value: Value) -> Any:
    """An empty reference leads to no value."""
    return None if value == read_unknown(NOTHING) else plain(value)


def _by_row(cells: Cells, rows: Array) -> list[Any]:
    if cells.rows() is None:
        return [_shown(value) for value in decode(cells.subset(rows))]
    positions = arrays.where(pc.is_in(cells.rows(), value_set=rows))
    grouped: dict[int, list[Any]] = {row: [] for row in rows.to_pylist()}
    for row, value in zip(cells.rows_at(positions).to_pylist(), decode(cells.subset(positions)), strict=True):
        grouped[row].append(_shown(value))
    return list(grouped.values())
