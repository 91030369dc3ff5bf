"""The picture of how tables refer to each other: one drawing for each group of tables that are connected."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal
from unicodedata import east_asian_width

from pytest_rowtether.render.html.layout import MARGIN, Point, arrange
from pytest_rowtether.review.results import Relation
from pytest_rowtether.spelling import shorten

_MOST_IN_COLUMNS, _WIDEST = 30, 1500
"""Past either, columns are too tangled to read, and a ring is drawn."""
_LETTER, _RING_STEP = 7.6, 14


@dataclass
class Node:
    path: str
    label: str
    x: float = 0
    y: float = 0
    width: float = 0
    height: float = 0
    angle: float = 0
    """On a ring, in degrees."""


@dataclass
class Edge:
    """All references from one table into another."""

    source: str
    target: str
    relations: list[Relation] = field(default_factory=list)
    curve: str = ""
    middle: Point = (0, 0)

    @property
    def broken(self) -> int:
        return sum(relation.broken for relation in self.relations)

    @property
    def state(self) -> Literal["broken", "unavailable", "intact"]:
        return "broken" if self.broken else "intact" if all(r.available for r in self.relations) else "unavailable"


@dataclass
class Drawing:
    nodes: list[Node]
    edges: list[Edge]
    is_ring: bool = False
    width: float = 0
    height: float = 0


def draw(relations: Sequence[Relation], label: Callable[[str], str]) -> list[Drawing]:
    """Groups with something wrong come first; within one, what is wrong is drawn last, on top."""
    edges: dict[tuple[str, str], Edge] = {}
    for relation in relations:
        ends = relation.table_path, relation.target
        edges.setdefault(ends, Edge(*ends)).relations.append(relation)
    drawings = []
    for paths, inside in _groups(list(edges.values())):
        inside.sort(key=lambda edge: (edge.state != "intact", edge.broken))
        drawing = Drawing([Node(path, shorten(label(path), 36)) for path in paths], inside)
        if len(paths) <= _MOST_IN_COLUMNS:
            _in_columns(drawing)
        if not 0 < drawing.width <= _WIDEST:
            _in_a_ring(drawing)
        drawings.append(drawing)
    return sorted(drawings, key=lambda drawing: (drawing.edges[-1].state == "intact", -len(drawing.nodes)))


def _groups(edges: list[Edge]) -> Iterator[tuple[list[str], list[Edge]]]:
    """The tables and edges of each connected group."""
    touching: defaultdict[str, list[Edge]] = defaultdict(list)
    for edge in edges:
        touching[edge.source].append(edge)
        touching[edge.target] += [edge] if edge.target != edge.source else []
    for start in list(touching):
        paths, inside, pending = [], [], [start]
        while pending:
            if found := touching.pop(path := pending.pop(), None):
                paths.append(path)
                inside += [edge for edge in found if edge.source == path]
                pending += [end for edge in found for end in (edge.source, edge.target)]
        if paths:
            yield paths, inside


def _text_width(text: str) -> float:
    return _LETTER * sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text)


def _in_columns(drawing: Drawing) -> None:
    at = {node.path: index for index, node in enumerate(drawing.nodes)}
    between = [edge for edge in drawing.edges if edge.source != edge.target]
    boxes, routes = arrange(
        [max(112, _text_width(node.label) + 26) for node in drawing.nodes],
        [(at[edge.source], at[edge.target]) for edge in between],
    )
    for node, box in zip(drawing.nodes, boxes, strict=True):
        node.x, node.y, node.width, node.height = box.x, box.y - box.height / 2, box.width, box.height
    for edge, route in zip(between, routes, strict=True):
        (x, y), (next_x, next_y) = route[:2]
        edge.middle = (x + next_x) / 2, (y + next_y) / 2
        edge.curve = f"M{x:.0f} {y:.0f}" + "".join(
            f"C{(ax + bx) / 2:.0f} {ay:.0f} {(ax + bx) / 2:.0f} {by:.0f} {bx:.0f} {by:.0f}"
            for (ax, ay), (bx, by) in pairwise(route)
        )
    for edge in drawing.edges:
        if edge.source == edge.target:
            node = drawing.nodes[at[edge.source]]
            x = node.x + node.width - 66
            edge.curve, edge.middle = f"M{x:.0f} {node.y:.0f}v-6q0-8 8-8h36q8 0 8 8v6", (x + 23, node.y - 13)
    drawing.width = MARGIN + max(node.x + node.width for node in drawing.nodes)
    drawing.height = MARGIN + max(
        [node.y + node.height for node in drawing.nodes] + [y for route in routes for _, y in route]
    )


def _in_a_ring(drawing: Drawing) -> None:
    """In the order of their paths, so that a table can be found, and those of a folder lie together."""
    drawing.nodes.sort(key=lambda node: node.path.lower())
    radius = max(140, len(drawing.nodes) * _RING_STEP / math.tau)
    centre = radius + MARGIN + max(_text_width(node.label) for node in drawing.nodes)
    drawing.is_ring, drawing.width, drawing.height = True, 2 * centre, 2 * centre

    def point(angle: float, distance: float) -> str:
        turn = math.radians(angle)
        return f"{centre + distance * math.cos(turn):.0f} {centre + distance * math.sin(turn):.0f}"

    angles = {}
    for index, node in enumerate(drawing.nodes):
        node.angle = angles[node.path] = 360 * index / len(drawing.nodes)
        node.width = node.height = 0  # columns may have been tried first
        turn = math.radians(node.angle)
        node.x, node.y = centre + radius * math.cos(turn), centre + radius * math.sin(turn)
    for edge in drawing.edges:
        start, end = angles[edge.source], angles[edge.target]
        bend = (radius - 40) * (1 - abs((start - end + 180) % 360 - 180) / 180) ** 2  # near neighbours hug the rim
        spread = 3 * (start == end)
        edge.curve = (
            f"M{point(start, radius - 4)}C{point(start - spread, bend)} {point(end + spread, bend)} "
            f"{point(end, radius - 4)}"
        )
