"""Follows a field path out of its table: along a reference, as in `Item->Value`, or from an element to its row."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.rules.destinations import Destination
from pytest_rowtether.rules.links import Links, links_of
from pytest_rowtether.rules.reached import Leg, Reached, Route
from pytest_rowtether.rules.subject import Scope, Subject
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import FALSE, TRUE, Array, text
from pytest_rowtether.tables.elements import Elements, outer_path
from pytest_rowtether.tables.fieldpath import HOP, Misfit, split_hop
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.syntax import UNKNOWN

_NONE = arrays.integers([])


def follow(scope: Scope, table: Table, path: str) -> Subject:
    if isinstance(table, Elements) and (outer := outer_path(path)):
        return Reached(scope, table, path, _to_own_row(table, scope.subject(table.owner, outer)))
    head, tail = split_hop(path)
    if not (head and tail):
        raise Misfit(f'"{path}" is no field path; write it like Item{HOP}Value.')
    reached = Reached(scope, table, path, _along(links_of(scope.subject(table, head)), tail))
    if not isinstance(table, Elements) and (rules := scope.column_rules(table.package, path)):
        declared = Subject(scope, table, path, reached.cells, rules)
        declared.idle_rows = reached.idle_rows
        return declared
    return reached


def _to_own_row(table: Elements, field: Subject) -> Route:
    leg, empty = _leg(pa.arange(0, len(table)), table.owners, field)
    return Route(table.elements, [leg], empty, _NONE, arrays.strings([]))


def _leg(references: Array, rows: Array, field: Subject) -> tuple[Leg, Array]:
    """Also gives, apart, the references to rows where the path goes on through an empty reference."""
    if field.idle_rows is None:
        return Leg(references, rows, field), _NONE
    idle = pc.take(field.idle_rows, rows)
    going_on = pc.invert(idle)
    return Leg(pc.filter(references, going_on), pc.filter(rows, going_on), field), pc.filter(references, idle)


def _along(links: Links, tail: str) -> Route:
    """A name that several destinations have leads to the first."""
    legs, empty, misfits = [], [arrays.where(links.empty)], {}
    open_ = pc.invert(pc.fill_null(links.empty, FALSE))
    for destination in links.destinations:
        if destination.table is None:
            continue
        references, rows = destination.pairs()
        if len(links.destinations) > 1:
            first = pc.take(open_, references)
            references, rows = pc.filter(references, first), pc.filter(rows, first)
        try:
            leg, dead_ends = _leg(references, rows, links.scope.subject(destination.table, tail))
        except Misfit as error:
            misfits[destination.package] = error
        else:
            legs.append(leg)
            empty.append(dead_ends)
            open_ = pc.and_not(open_, pc.is_valid(destination.rows))
    if misfits and not legs:
        raise next(iter(misfits.values()))
    lost, is_keyed = arrays.where(open_), any(destination.is_keyed for destination in links.destinations)
    return Route(
        links.cells, legs, pa.concat_arrays(empty), lost, _unknowns(links, lost, misfits), HOP + tail, is_keyed
    )


def _unknowns(links: Links, lost: Array, misfits: dict[str, Misfit]) -> Array:
    """For each reference that cannot be followed, an unknown value that says why."""
    if not len(lost):
        return arrays.strings([])
    causes = pa.repeat(text(f"{links.path} names no row that exists"), len(lost))
    for mask, cause in _obstacles(links, misfits):
        causes = pc.if_else(pc.fill_null(pc.take(mask, lost), FALSE), text(cause), causes)
    names = pc.take(links.names.raw, lost)
    unknowns = pc.binary_join_element_wise(text(""), causes, names, text(UNKNOWN))
    return pc.if_else(pc.starts_with(names, UNKNOWN), names, unknowns)


def _obstacles(links: Links, misfits: dict[str, Misfit]) -> Iterator[tuple[Array, str]]:
    """Each with the references that it stops. A later one is more exact."""
    yield pc.is_null(links.found()), f"it cannot be told which row {links.path} names"
    if links.tables is None:
        yield links.unsure, f"no column rule on {links.path} is known to apply here"
    for destination in links.destinations:
        if destination.error:
            yield _may_lead_to(destination), f"{destination.package} is unavailable: {destination.error}"
        elif destination.package in misfits:
            yield pc.is_valid(destination.rows), str(misfits[destination.package]).rstrip(".")


def _may_lead_to(destination: Destination) -> Array:
    return pc.fill_null(destination.meant, TRUE)
