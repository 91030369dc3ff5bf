"""The graph of rows that references lead through, and which of a field's references lie on a cycle in it."""

from collections.abc import Iterable
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.memo import remembered
from pytest_rowtether.profile.model import walk
from pytest_rowtether.project.readable import readable_tables
from pytest_rowtether.rules import graph
from pytest_rowtether.rules.handles import all_links
from pytest_rowtether.rules.links import Links
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import field_key

_TABLES_WORTH_SHARING = 8
"""With more tables under `noCycle` than this, walking on from each of them would take quadratic time."""


class Cycles(NamedTuple):
    """For each reference of a field."""

    on_cycle: Array
    may_return: Array
    """It leads to a reference that cannot be followed, which might yet lead back."""


class _Edges(NamedTuple):
    """Those of one field."""

    references: Array
    sources: Array
    targets: Array
    unknown: Array
    """The nodes with a reference that cannot be followed."""

    def by_reference(self, truths: Array, links: Links) -> Array:
        return arrays.marked(pc.filter(self.references, truths), len(links.cells))


def _joined(pieces: Iterable[Array]) -> Array:
    return pa.concat_arrays([arrays.integers([]), *pieces])


def _edges(links: Links, nodes: graph.Nodes) -> _Edges:
    rows = links.cells.spread(nodes.of(links.table))
    found = [(each.pairs(), nodes.of(each.table)) for each in links.destinations if each.table is not None]
    references = _joined(references for (references, _), _ in found)
    targets = _joined(pc.take(numbers, named) for (_, named), numbers in found)
    return _Edges(references, pc.take(rows, references), targets, pc.filter(rows, pc.is_null(links.found())))


def _tables_reached(links: Links) -> list[Table]:
    tables = (each.table for each in links.destinations if each.table is not None)
    return [reached for table in tables for reached in (table, *table.leaves())]


class _Graph:
    """The edges of some fields, in their order, and then those of every table that they lead to."""

    def __init__(self, scope: Scope, fields: list[Links], tables: list[Table], closed: Iterable[Table] = ()) -> None:
        """Of the `closed` tables, and of composites that share their rows, only `fields` are followed."""
        self.nodes, self.tables = graph.Nodes(), dict[Table, None]()
        self.fields = [_edges(links, self.nodes) for links in fields]
        shut, unread = set(closed), []
        pending = [*tables, *(table for links in fields for table in _tables_reached(links))]
        while pending:
            table = pending.pop()
            if table in self.tables or not shut.isdisjoint(table.leaves()):
                continue
            self.tables[table] = None
            onward, complete = all_links(scope, table)
            self.fields += [_edges(links, self.nodes) for links in onward]
            pending += [reached for links in onward for reached in _tables_reached(links)]
            unread += [] if complete else [self.nodes.of(table)]
        self.sources = _joined(edges.sources for edges in self.fields)
        self.targets = _joined(edges.targets for edges in self.fields)
        unknown = _joined([*unread, *(edges.unknown for edges in self.fields)])
        self.leads_to_unknown = graph.reaching(unknown, self.sources, self.targets, self.nodes.count)


def cycles_of(links: Links) -> Cycles:
    """Follows the field within its own table, and every reference of the other tables that it leads to."""
    own = set(links.table.leaves())
    leaves_table = any(own.isdisjoint(table.leaves()) for table in _tables_reached(links))
    shared = _shared_graph(links.scope) if leaves_table else None
    if shared and (cycles := shared.cycles_of(links)):
        return cycles
    walked = _Graph(links.scope, [links], [], own)
    edges = walked.fields[0]
    on_cycle = graph.edges_on_cycles(walked.sources, walked.targets, walked.nodes.count)[: len(edges.sources)]
    return Cycles(
        *(edges.by_reference(each, links) for each in (on_cycle, pc.take(walked.leads_to_unknown, edges.targets)))
    )


class _SharedGraph:
    """One graph of all the references of many tables, which answers for most of their fields."""

    def __init__(self, scope: Scope, tables: list[Table]) -> None:
        self._walked = walked = _Graph(scope, [], tables)
        self._components = graph.components(walked.sources, walked.targets, walked.nodes.count)
        self._is_exact = not any(table.parents and scope.declared(table.package) for table in walked.tables)
        """A composite's own rules add edges to its parents' rows, also for a walk that never enters the composite."""

    def cycles_of(self, links: Links) -> Cycles | None:
        """None if the answer may rest on other fields of the same table, which are not to be followed."""
        if links.table not in self._walked.tables:
            return None
        fields, complete = all_links(links.scope, links.table)
        others = [other for other in fields if field_key(other.path) != field_key(links.path)]
        if len(others) == len(fields):  # Such as one element, or a path with a hop.
            return None
        cycles = self._cycles(links)
        if not any(truths.true_count for truths in cycles):
            return cycles
        if not (complete and self._is_exact and links.table.parents is None):
            return None
        matter = (other.found().null_count or any(each.true_count for each in self._cycles(other)) for other in others)
        return None if any(matter) else cycles

    def _cycles(self, links: Links) -> Cycles:
        edges = _edges(links, self._walked.nodes)
        on_cycle = pc.equal(pc.take(self._components, edges.sources), pc.take(self._components, edges.targets))
        may_return = pc.take(self._walked.leads_to_unknown, edges.targets)
        return Cycles(edges.by_reference(on_cycle, links), edges.by_reference(may_return, links))


@remembered
def _shared_graph(scope: Scope) -> _SharedGraph | None:
    packages = {
        package: None
        for rule in scope.profile.game_rules
        if rule.enabled and any(test.operator == "noCycle" for test, _ in walk([*rule.conditions, *rule.checks]))
        for package in scope.tables_of(rule)
    }
    if len(packages) <= _TABLES_WORTH_SHARING:
        return None
    # A table that cannot be read is reported by its own rule, and a reference into it cannot be followed.
    return _SharedGraph(scope, readable_tables(scope.project, packages))
