"""The picture of how tables refer to each other: one drawing for each group of tables that are connected."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from unicodedata import east_asian_width

from pytest_rowtether.render.html.layout import MARGIN, Point, arrange
from pytest_rowtether.render.html.references import Arrow

MOST_ARROWS = 60
"""In one drawing. More are too tangled to read."""
_STATES = ("broken", "unavailable", "waived", "intact")
_LETTER_WIDTH, _LONGEST_LABEL = 7.6, 36


@dataclass
class Node:
    path: str
    label: str
    x: float = 0
    y: float = 0
    width: float = 0
    height: float = 0


@dataclass
class Edge:
    """All references from one table into another."""

    source: str
    target: str
    references: list[Arrow] = field(default_factory=list)
    curve: str = ""
    middle: Point = (0, 0)

    @property
    def broken(self) -> int:
        return sum(reference.broken for reference in self.references)

    @property
    def state(self) -> str:
        if self.broken:
            return "broken"
        if not all(reference.available for reference in self.references):
            return "unavailable"
        return "waived" if any(reference.waived for reference in self.references) else "intact"

    def urgency(self) -> tuple[int, int]:
        return _STATES.index(self.state), -self.broken


@dataclass
class Drawing:
    nodes: list[Node]
    edges: list[Edge]
    """What is wrong comes last, so that it is drawn on top."""
    width: float = 0
    height: float = 0


def edges_of(references: Iterable[Arrow]) -> list[Edge]:
    """The worst come first."""
    edges: dict[tuple[str, str], Edge] = {}
    for reference in references:
        ends = reference.source, reference.target
        edges.setdefault(ends, Edge(*ends)).references.append(reference)
    return sorted(edges.values(), key=Edge.urgency)


def draw(edges: list[Edge], label: Callable[[str], str], unread: Sequence[str] = ()) -> list[Drawing]:
    """Groups with something wrong come first. An `unread` table is drawn even if no arrow is known to touch it."""
    kept = [edge for _, inside in _groups(edges) for edge in _abridged(inside)]
    linked = dict.fromkeys(path for edge in kept for path in (edge.source, edge.target))
    alone = [path for path in unread if path not in linked][:MOST_ARROWS]
    captions = _captions({path: label(path) for path in (*linked, *alone)})
    drawings = [
        Drawing([Node(path, captions[path]) for path in paths], sorted(inside, key=Edge.urgency, reverse=True))
        for paths, inside in _groups(kept)
    ]
    drawings.sort(key=lambda drawing: (drawing.edges[-1].urgency(), -len(drawing.nodes)))
    broken = sum(drawing.edges[-1].state == "broken" for drawing in drawings)
    drawings[broken:broken] = [Drawing([Node(path, captions[path])], []) for path in alone]
    for drawing in drawings:
        _place(drawing)
    return drawings


def _abridged(edges: list[Edge]) -> list[Edge]:
    """Of too many, only those with something wrong or, if there are none, the first."""
    if len(edges) <= MOST_ARROWS:
        return edges
    return (sorted((edge for edge in edges if edge.state != "intact"), key=Edge.urgency) or edges)[:MOST_ARROWS]


def _captions(labels: dict[str, str]) -> dict[str, str]:
    """A long label loses its middle, unless it would then look like another."""
    half = _LONGEST_LABEL // 2
    cut = {
        path: label if len(label) <= _LONGEST_LABEL else f"{label[: half - 1]}…{label[-half:]}"
        for path, label in labels.items()
    }
    uses = Counter(cut.values())
    return {path: caption if uses[caption] == 1 else labels[path] for path, caption in cut.items()}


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
    return _LETTER_WIDTH * sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text)


def _place(drawing: Drawing) -> None:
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
