"""Places a small directed graph in columns, with sources on the left, so that no edge passes behind a box."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from statistics import fmean

Point = tuple[float, float]

MARGIN = 22
_COLUMN_GAP, _ROW_GAP, _BOX_HEIGHT, _PORT_GAP, _SWEEPS = 84, 9, 44, 10, 6


@dataclass(eq=False)
class Box:
    """A node or, with no height, the place where an edge crosses a column. `y` is its middle."""

    column: int
    width: float = 0
    height: float = 0
    x: float = 0
    y: float = 0
    left: "list[Box]" = field(default_factory=list)
    right: "list[Box]" = field(default_factory=list)

    def port(self, side: "list[Box]", other: "Box") -> float:
        """Edges fan out along a side, in the order of their far ends."""
        rank = sorted(side, key=lambda box: box.y).index(other) - (len(side) - 1) / 2
        return self.y + rank * _PORT_GAP


def arrange(widths: Sequence[float], edges: Sequence[tuple[int, int]]) -> tuple[list[Box], list[list[Point]]]:
    """A box for each node, and the points of each edge from its source to its target. No edge may be a self-link."""
    boxes = [Box(column, width) for column, width in zip(_columns(len(widths), edges), widths, strict=True)]
    chains = [_chain(boxes[source], boxes[target]) for source, target in edges]
    for box in boxes:
        box.height = max(_BOX_HEIGHT, _PORT_GAP * (max(len(box.left), len(box.right)) + 1))
    _place([*boxes, *(crossing for chain in chains for crossing in chain[1:-1])])
    routes, taken = [], set()
    for (source, _), chain in zip(edges, chains, strict=True):
        shift = _PORT_GAP * (tuple(chain) in taken)  # two neighbours that point at each other
        taken.add(tuple(chain))
        points = [
            point
            for a, b in pairwise(chain)
            for point in ((a.x + a.width, a.port(a.right, b) + shift), (b.x, b.port(b.left, a) + shift))
        ]
        routes.append(points if chain[0] is boxes[source] else points[::-1])
    return boxes, routes


def _columns(count: int, edges: Sequence[tuple[int, int]]) -> list[int]:
    """Each node lies left of all that it points at, except along an edge that closes a cycle."""
    depths: dict[int, int] = {}

    def depth(node: int) -> int:
        if node not in depths:
            depths[node] = -1
            depths[node] = 1 + max((depth(target) for source, target in edges if source == node), default=-1)
        return depths[node]

    deepest = max(map(depth, range(count)))
    return [deepest - depths[node] for node in range(count)]


def _chain(*ends: Box) -> list[Box]:
    first, last = sorted(ends, key=lambda box: box.column)
    chain = [first, *map(Box, range(first.column + 1, last.column)), last]
    for a, b in pairwise(chain):
        a.right.append(b)
        b.left.append(a)
    return chain


def _place(boxes: list[Box]) -> None:
    columns = [[box for box in boxes if box.column == at] for at in range(1 + max(box.column for box in boxes))]
    x: float = MARGIN
    for column in columns:
        width = max(box.width for box in column)
        for box in column:
            box.x, box.width = x, width
        x += width + _COLUMN_GAP
    for column in [*columns[::-1], *columns] * _SWEEPS:
        _settle(column)
    top = min(box.y - box.height / 2 for box in boxes)
    for box in boxes:
        box.y += MARGIN - top


def _settle(column: list[Box]) -> None:
    """Moves each box as near to its neighbours' mean as it can get without overlap (pool adjacent violators)."""
    wanted = {box: fmean([other.y for other in box.left + box.right] or [0]) for box in column}
    column.sort(key=wanted.__getitem__)
    steps = ((a.height + b.height) / 2 + _ROW_GAP * (1 + bool(a.height) + bool(b.height)) for a, b in pairwise(column))
    offsets = list(accumulate(steps, initial=0.0))
    pools: list[list[float]] = []
    for box, offset in zip(column, offsets, strict=True):
        pools.append([wanted[box] - offset])
        while len(pools) > 1 and fmean(pools[-2]) > fmean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    for box, offset, base in zip(column, offsets, (fmean(pool) for pool in pools for _ in pool), strict=True):
        box.y = base + offset
