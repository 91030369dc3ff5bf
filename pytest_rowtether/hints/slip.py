"""A suspected slip as data. It is put into words when it is chosen as a hint."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from dataclasses import field as declared
from typing import Any

from pytest_rowtether.habits.columns import Column
from pytest_rowtether.habits.habit import Habit
from pytest_rowtether.results.templates import fill
from pytest_rowtether.spelling import listing, quoted
from pytest_rowtether.tables.table import Table

_ROWS_NAMED = 3


@dataclass
class Slip:
    says: str
    """A template. It may name `rows`, `others`, `field`, `support` and the `details`."""
    table: Table
    rows: Sequence[str]
    field: str
    _: KW_ONLY
    support: int
    """How many values speak for the habit that it breaks."""
    others: Sequence[str] = ()
    """The rows that it is held against."""
    details: Mapping[str, Any] = declared(default_factory=dict)
    rule: Mapping[str, Any] | None = None
    """What a game rule on the table would hold, to enforce the habit."""

    def words(self) -> str:
        return fill(self.says, {**self.details, "rows": _listed(self.rows), "others": _listed(self.others)}, self)


def _listed(rows: Sequence[str]) -> str:
    """A name such as 4 would not read as a name without its quotes."""
    return listing([row if row.isidentifier() and len(row) < 80 else quoted(row) for row in rows], _ROWS_NAMED)


def slip_at(
    column: Column,
    positions: list[int],
    says: str,
    /,
    *,
    support: int,
    habit: Habit | None = None,
    others: Sequence[int] = (),
    **details: Any,
) -> Slip:
    """Its template may also name the first `value`, and the `unit` that has one value: a row or an element."""
    details |= {"value": column.shown(positions[0]), "unit": "element" if column.is_in_list else "row"}
    rows, other_rows = ([*dict.fromkeys(column.row_names(list(some)))] for some in (positions, others))
    # On a list, the operators ask for something else than the habit does.
    rule = {"checks": [habit.check]} if habit and not column.cells.many else None
    return Slip(says, column.table, rows, column.path, support=support, others=other_rows, details=details, rule=rule)
