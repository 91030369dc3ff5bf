"""Finds the rows of an asset that store some kind of value."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from pytest_rowtether.unreal.loading.places import Place, values_at
from pytest_rowtether.unreal.values import Value


class StoredRows:
    def __init__(self, names: Sequence[str], column: Callable[[str], list[Value]]) -> None:
        self._names, self._column = names, cache(column)

    def distinct(self, place: Place) -> Iterator[Value]:
        """The values at a place. Those of rows that share a cell come once."""
        cells = self._column(str(place[0]))
        return values_at({id(cell): cell for cell in cells}.values(), place)

    def holding(self, place: Place, matches: Callable[[Value], bool]) -> list[str]:
        cells = self._column(str(place[0]))
        distinct = {id(cell): cell for cell in cells}
        found = {key for key, cell in distinct.items() if any(map(matches, values_at([cell], place)))}
        return [name for name, cell in zip(self._names, cells, strict=True) if id(cell) in found]
