"""A part of a long result, so that only that part is built."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from pytest_rowtether.tables.arrays import Array

Item = TypeVar("Item")


class Window(NamedTuple):
    offset: int = 0
    limit: int | None = None

    def of(self, items: Sequence[Item]) -> Sequence[Item]:
        return items[self.offset : None if self.limit is None else self.offset + self.limit]

    def across(self, runs: Iterable[tuple[Item, Array]]) -> Iterator[tuple[Item, Array]]:
        """What it shows of each of several arrays that are laid end to end."""
        skip, room = self
        for owner, positions in runs:
            if len(shown := positions[min(skip, len(positions)) :][:room]):
                yield owner, shown
            skip, room = max(0, skip - len(positions)), room and room - len(shown)


EVERYTHING = Window()
