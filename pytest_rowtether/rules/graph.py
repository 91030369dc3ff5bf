"""Rows as the nodes of a graph, and the cycles in it."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.table import Table


class Nodes:
    """Numbers the rows of several tables. A composite's row is the same node as the row that it inherits."""

    def __init__(self) -> None:
        self.count = 0
        self._numbers: dict[Table, Array] = {}

    def of(self, table: Table) -> Array:
        if table not in self._numbers:
            if table.parents is None:
                self._numbers[table] = pa.arange(self.count, self.count + len(table))
                self.count += len(table)
            else:
                inherited = pa.concat_arrays([arrays.integers([]), *map(self.of, table.parents)])
                self._numbers[table] = pc.take(inherited, table.inherited)
        return self._numbers[table]


def edges_on_cycles(sources: Array, targets: Array, count: int) -> Array:
    """Whether each edge lies on a cycle."""
    edge_of = arrays.invert_positions(sources, count)
    if count - edge_of.null_count == len(sources):
        # One edge from each node at most: after `count` steps, only nodes on cycles are still being landed on.
        landing = pc.take(targets, edge_of)
        for _ in range(count.bit_length()):
            landing = pc.take(landing, landing)
        return pc.take(arrays.marked(pc.drop_null(landing), count), sources)
    numbers = components(sources, targets, count)
    return pc.equal(pc.take(numbers, sources), pc.take(numbers, targets))


def components(sources: Array, targets: Array, count: int) -> Array:
    """A number for each node, which two nodes share if each leads to the other."""
    return arrays.integers(_components(_neighbours(sources, targets, count)))


def reaching(goals: Array, sources: Array, targets: Array, count: int) -> Array:
    """Whether each node is one of the goals, or has a path to one."""
    reached = set(goals.to_pylist())
    if reached:
        leading_here, pending = _neighbours(targets, sources, count), list(reached)
        while pending:
            fresh = set(leading_here[pending.pop()]) - reached
            reached |= fresh
            pending += fresh
    return arrays.marked(arrays.integers(list(reached)), count)


def _neighbours(sources: Array, targets: Array, count: int) -> list[list[int]]:
    found: list[list[int]] = [[] for _ in range(count)]
    for source, target in zip(sources.to_pylist(), targets.to_pylist(), strict=True):
        found[source].append(target)
    return found


def _components(neighbours: list[list[int]]) -> list[int]:
    """Tarjan's strongly connected components, with a stack of its own so that a chain can be of any length."""
    order, low, component = [0] * len(neighbours), [0] * len(neighbours), [-1] * len(neighbours)
    visited = 0
    unassigned: list[int] = []
    for root in range(len(neighbours)):
        path: list[tuple[int, Iterator[int]]] = [] if order[root] else [(root, iter(neighbours[root]))]
        while path:
            node, remaining = path[-1]
            if not order[node]:
                order[node] = low[node] = visited = visited + 1
                unassigned.append(node)
            for neighbour in remaining:
                if not order[neighbour]:
                    path.append((neighbour, iter(neighbours[neighbour])))
                    break
                if component[neighbour] < 0:
                    low[node] = min(low[node], order[neighbour])
            else:
                path.pop()
                if path:
                    low[path[-1][0]] = min(low[path[-1][0]], low[node])
                while low[node] == order[node] and component[node] < 0:
                    component[unassigned.pop()] = node
    return component
