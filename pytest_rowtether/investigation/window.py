"""A part of a long result, so that only that part is built."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import pyarrow.compute as pc

from pytest_rowtether.references.cells import is_within
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.cells.column import Cells

Item = TypeVar("Item")


class Window(NamedTuple):
    offset: int = 0
    limit: int | None = None

    def of(self, items: Sequence[Item]) -> Sequence[Item]:
        return items[self.offset : None if self.limit is None else self.offset + self.limit]

    def after(self, count: int) -> "Window":
        """What is left of it for a list that follows `count` other items."""
        shown = len(self.of(range(count)))
        return Window(max(0, self.offset - count), self.limit and self.limit - shown)

    def across(self, runs: Iterable[tuple[Item, Array]]) -> Iterator[tuple[Item, Array]]:
        """The part of each array that falls in the window, when the arrays are laid end to end."""
        skip, room = self
        for owner, positions in runs:
            if len(shown := positions[min(skip, len(positions)) :][:room]):
                yield owner, shown
            skip, room = max(0, skip - len(positions)), room and room - len(shown)


EVERYTHING = Window()


def in_element(cells: Cells, positions: Array, field: str) -> Array:
    """If the field is one element, such as `Rewards[1]`, the positions that lie in it. Otherwise all of them."""
    if "[" not in field:
        return positions
    labels = cells.labels(positions.to_pylist())
    return pc.take(positions, arrays.integers([at for at, label in enumerate(labels) if is_within(label, field)]))
