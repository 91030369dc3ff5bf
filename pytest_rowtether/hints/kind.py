"""What a kind of hint is made of."""

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass

from pytest_rowtether.change.change import Change
from pytest_rowtether.hints.edited import EditedColumn, EditedTable
from pytest_rowtether.hints.slip import Slip
from pytest_rowtether.profile.model import HintKindName


@dataclass(frozen=True)
class HintKind:
    """It has one of the three ways to find slips."""

    name: HintKindName
    _: KW_ONLY
    worth: float
    """From 0 to 1: how much a reviewer wants to see a slip of this kind that has ample support."""
    in_column: Callable[[EditedColumn], Iterable[Slip]] | None = None
    in_table: Callable[[EditedTable], Iterable[Slip]] | None = None
    in_change: Callable[[Change], Iterable[Slip]] | None = None

    def slips(self, change: Change, tables: Iterable[EditedTable]) -> Iterable[Slip]:
        if self.in_column:
            return (slip for table in tables for column in table.columns for slip in self.in_column(column))
        if self.in_table:
            return (slip for table in tables for slip in self.in_table(table))
        assert self.in_change is not None
        return self.in_change(change)

    def weight_of(self, slip: Slip) -> float:
        """By the rule of succession, a habit that was kept n times is kept again n + 1 times in n + 2."""
        return self.worth * (slip.support + 1) / (slip.support + 2)
