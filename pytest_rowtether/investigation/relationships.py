"""The references that tables hold, one by one and counted by field."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from dataclasses import field as declared

import pyarrow.compute as pc

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.investigation.likely_references import LikelyReferences, find_likely_references
from pytest_rowtether.investigation.listing import open_table, pathless_tables
from pytest_rowtether.investigation.window import EVERYTHING, Window, in_element
from pytest_rowtether.project.discovery import all_tables
from pytest_rowtether.references.cells import FieldLink, Picked, as_uses, is_within
from pytest_rowtether.references.index import uses_of
from pytest_rowtether.results.review import Data, Relation
from pytest_rowtether.results.use import Use
from pytest_rowtether.rules.destinations import Destination
from pytest_rowtether.rules.handles import all_links
from pytest_rowtether.rules.links import Links
from pytest_rowtether.rules.relations import relations_of
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.spelling import listing
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import FALSE, TRUE, Array
from pytest_rowtether.tables.fieldpath import select
from pytest_rowtether.unreal.paths import short_name


@dataclass(slots=True)
class References(Data):
    total: int
    broken: int
    undecided: int
    references: list[Use]
    """Row handles, and references that a column rule declares."""
    likely: LikelyReferences = declared(default_factory=LikelyReferences)
    """A window runs over these after the others."""
    not_seen: list[str] = declared(default_factory=list)
    """Sentences on the tables whose references could not all be read."""


def find_references(
    scope: Scope, table: str = "", field: str = "", *, broken_only: bool = False, window: Window = EVERYTHING
) -> References:
    """Those that `table` holds, or all. The field `Rewards` includes its elements, and `Rewards[1]` is one of them."""
    packages = [scope.project.resolve(table)] if table else scope.selected
    if table and field:
        # A misspelt field must not pass for one with no references.
        select(open_table(scope, table), field)
    uses, routes = uses_of(scope), []
    selected = [package for package in packages if not table or package in scope.selected]
    for links in uses.links_in(selected):
        if not field or is_within(links.path, field.partition("[")[0]):
            wanted = pc.fill_null(pc.invert(links.found()), FALSE) if broken_only else TRUE
            filled = pc.and_not(wanted, pc.fill_null(links.empty, FALSE))
            routes += [
                (FieldLink(links, destination), in_element(links.cells, positions, field))
                for destination, positions in _by_destination(links, filled)
            ]
    found = gather(routes, window)
    found.likely = find_likely_references(scope, uses.holders(selected), field, broken_only, window.after(found.total))
    found.not_seen = [*unread_tables(scope, selected), *([] if table else unselected_tables(scope))]
    if table and not selected:
        found.not_seen.append(f"{short_name(table)} is not selected by the profile, so its references were not read.")
    return found


def count_by_field(scope: Scope) -> list[Relation]:
    return [relation for table in uses_of(scope).holders(scope.selected) for relation in relations_of(scope, table)]


def unread_tables(scope: Scope, packages: Sequence[str]) -> Iterator[str]:
    """Sentences on those of the tables that cannot be read, or not in full."""
    for package in packages:
        try:
            open_table(scope, package)
        except Unavailable as error:
            yield str(error)
    if partial := [table.name for table in uses_of(scope).holders(packages) if not all_links(scope, table)[1]]:
        yield f"Some fields of {listing(partial)} could not be read. `rowtether check` says why."


def unselected_tables(scope: Scope, searched: Collection[str] = ()) -> Iterator[str]:
    """A sentence on the tables that are neither selected nor among those `searched` all the same."""
    seen = {*searched, *scope.selected, *(table.package for table in uses_of(scope).holders(scope.selected))}
    others = [short_name(package) for package in all_tables(scope.project) if package not in seen]
    if others := others + pathless_tables(scope.project):
        yield f"The review does not select {listing(others)}, so no reference from there was read."


def _by_destination(links: Links, left: Array) -> Iterator[tuple[Destination | None, Array]]:
    """Each reference once: under the table that has its row, else under the first that it may mean."""
    claims = [(each, each.found) for each in links.destinations] + [(each, each.meant) for each in links.destinations]
    taken: dict[int, Array] = {}
    for destination, claim in claims:
        own = pc.and_(left, pc.fill_null(claim, FALSE))
        taken[id(destination)], left = pc.or_(taken.get(id(destination), FALSE), own), pc.and_not(left, own)
    yield from ((destination, arrays.where(taken[id(destination)])) for destination in links.destinations)
    yield None, arrays.where(left)


def gather(routes: Sequence[Picked], window: Window) -> References:
    """Counts the references at some positions of each route, and describes those in the window."""
    found = [pc.take(route.links.found(), positions) for route, positions in routes]
    return References(
        sum(map(len, found)),
        sum(each.false_count for each in found),
        sum(each.null_count for each in found),
        [reference for route, positions in window.across(routes) for reference in as_uses(route, positions)],
    )
