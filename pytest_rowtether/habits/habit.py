"""The habits that a rule could enforce, each with the values that keep it and those that break it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import pyarrow.compute as pc

from pytest_rowtether.habits.columns import Column
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array, text
from pytest_rowtether.tables.table import ROW_NAME


@dataclass(frozen=True)
class Habit:
    column: Column
    holds: Array
    """For each value, whether it keeps the habit. Null where it says nothing of it."""
    name: str
    """How the id of its rule ends."""
    test: Mapping[str, str]

    @property
    def kept(self) -> int:
        return int(self.holds.true_count)

    @property
    def broken(self) -> int:
        return int(self.holds.false_count)

    @property
    def check(self) -> dict[str, str]:
        """The check of a game rule that would enforce it."""
        return {"field": self.column.path, **self.test}


def is_filled(column: Column) -> Habit:
    return Habit(column, pc.not_equal(column.keys, text("")), "filled-in", {"operator": "present"})


def is_unique(column: Column) -> Habit:
    return Habit(column, pc.invert(arrays.repeated(column.filled_keys)), "is-unique", {"operator": "unique"})


def is_row_name(column: Column) -> Habit:
    holds = pc.equal(column.keys, column.cells.spread(column.table.keys()))
    return Habit(column, holds, "is-row-name", {"operator": "eq", "otherField": ROW_NAME})


def is_positive(column: Column) -> Habit:
    return Habit(column, pc.greater(column.numbers, 0), "is-positive", {"operator": "gt", "value": "0"})


def rule_id(title: str) -> str:
    """`items-icon-filled-in`, for "Items Icon filled-in"."""
    return re.sub(r"[\W_]+", "-", title).strip("-").lower()
