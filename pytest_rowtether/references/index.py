"""The one index of who names which row. It follows composites and redirects, whatever the profile selects."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.memo import remembered
from pytest_rowtether.project.headers import ListedRow
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.project.mounts import Absent
from pytest_rowtether.project.readable import readable_tables, table_if_readable
from pytest_rowtether.references.cells import FieldLink, Picked, as_uses
from pytest_rowtether.references.holders import holders_of_rows
from pytest_rowtether.results.review import Gap
from pytest_rowtether.results.use import Origin, Use
from pytest_rowtether.rules.destinations import is_absent
from pytest_rowtether.rules.graph import Nodes
from pytest_rowtether.rules.handles import all_links
from pytest_rowtether.rules.links import Links
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.spelling import count_of
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import FALSE, TRUE, Array
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import object_path
from pytest_rowtether.unreal.values import COMPOSITE_CLASSES

Rows = Sequence[str] | None
"""Names of rows, which need not exist. None stands for the whole table."""


class Found(NamedTuple):
    """The uses of some rows."""

    in_cells: list[Picked]
    """Row handles and declared references."""
    others: list[Use]
    gaps: list[Gap]
    """Files that hold a wanted name and could not be decoded."""

    def all(self) -> list[Use]:
        return [use for picked in self.in_cells for use in as_uses(*picked)] + self.others


@remembered
def uses_of(scope: Scope) -> "Uses":
    return Uses(scope)


class Uses:
    def __init__(self, scope: Scope, former_parents: Callable[[str], list[str]] = lambda package: []) -> None:
        """`former_parents` gives the tables that a composite used to be made of, whose rows may still be named."""
        self._former_parents = former_parents
        self.memo: dict[Any, Any] = {}
        self._scope, self._project = scope, scope.project
        self.nodes = Nodes()

    def find(self, package: str, rows: Rows = None, former: Table | None = None) -> Found:
        """Every use of some rows of a table. `former` is an earlier version of it, which may be all that is left."""
        return self.outside_links(package, rows, former)._replace(in_cells=self.in_cells(package, rows))

    def outside_links(self, package: str, rows: Rows, former: Table | None = None) -> Found:
        """The uses that are neither handles in cells nor declared references."""
        from pytest_rowtether.references.mentions import uses_by_value

        handles, table = self.in_headers(package, rows), self._table(package) or former
        if table is None:
            return Found([], handles, [])
        by_value = uses_by_value(self._scope, table, table.names.to_pylist() if rows is None else rows, former)
        holders = holders_of_rows(self._scope, former or table, rows)
        return Found([], handles + holders + by_value.uses, by_value.gaps)

    # Tables

    def _table(self, package: str) -> Table | None:
        return table_if_readable(self._project, package)

    def is_absent(self, package: str) -> bool:
        """Whether a table is certainly not there. One that has a file is not read, as it may not be selected."""
        project = self._project
        if project.file_of(package) and package not in project.unavailable and not project.holds_nothing(package):
            return False
        return self._table(package) is None and is_absent(
            self._scope, package, project.unavailable[project.resolve(package)]
        )

    def holders(self, packages: Sequence[str]) -> list[Table]:
        """Those of the tables that can be read, and the parents of composites among them."""
        tables = readable_tables(self._project, packages)
        return list(dict.fromkeys(holder for table in tables for holder in (table, *table.leaves())))

    @remembered
    def made_of(self, package: str) -> set[str]:
        """A table's package and, for a composite, those of all that it is or was made of, in lower case."""
        found, pending = set(), [package]
        while pending:
            if (part := self._project.resolve(pending.pop())).lower() not in found:
                found.add(part.lower())
                pending += self._project.parents_of(part)
                pending += self._former_parents(part)
        return found

    # Handles and declared references in cells

    def links_in(self, packages: Sequence[str]) -> Iterator[Links]:
        """A composite's handles are given once, in the tables that hold its rows."""
        for table in self.holders(packages):
            for links in all_links(self._scope, table)[0]:
                if table.parents is None or links.is_declared:
                    yield links

    @remembered
    def _routes_by_part(self) -> dict[str, list[FieldLink]]:
        routes: dict[str, list[FieldLink]] = {}
        for links in self.links_in(self._scope.selected):
            for destination in links.destinations:
                for part in self.made_of(destination.package):
                    routes.setdefault(part, []).append(FieldLink(links, destination))
        return routes

    def routes_to(self, package: str) -> list[FieldLink]:
        """Those that can reach a row of the table."""
        some = (self._routes_by_part().get(part, []) for part in sorted(self.made_of(package)))
        return list({id(route.destination): route for routes in some for route in routes}.values())

    def in_cells(self, package: str, rows: Rows = None) -> list[Picked]:
        picked = []
        for route in self.routes_to(package):
            links, destination = route
            assert destination is not None
            broken = pc.and_(destination.meant, pc.invert(pc.or_kleene(links.empty, links.found())))
            here = pc.or_(pc.is_valid(destination.rows), pc.fill_null(broken, FALSE))
            reached = self._reached(package, rows, destination.package, destination.rows, links.keys)
            if destination.is_keyed:  # Its names are no row names, and one can stand for several rows.
                references, named = destination.pairs()
                hits = self._reached(package, rows, destination.package, named, pa.nulls(len(named), pa.string()))
                reached = pc.or_(reached, arrays.marked(pc.filter(references, hits), len(reached)))
            picked.append((route, arrays.where(pc.and_(here, reached))))
        return picked

    def _reached(self, package: str, rows: Rows, target: str, positions: Array, keys: Array) -> Array:
        """Which references into `target` reach the rows. A broken one, whose position is null, goes by its name."""
        is_within = package.lower() in self.made_of(target)
        if rows is None and target.lower() == package.lower():
            return pa.repeat(TRUE, len(positions))
        table, destination = self._table(package), self._table(target)
        reached = pa.repeat(FALSE, len(positions))
        wanted = arrays.fold(arrays.strings(rows or []))
        if table and destination and (is_within or rows is not None):
            own = self.nodes.of(table)
            own = own if rows is None else pc.filter(own, pc.is_in(table.keys(), value_set=wanted))
            reached = pc.is_in(pc.take(self.nodes.of(destination), positions), value_set=own)
        if is_within:
            reached = pc.or_(reached, pc.and_(pc.is_null(positions), pc.is_in(keys, value_set=wanted)))
        return reached

    # Handles that the headers of assets list

    @remembered
    def _listed(self) -> dict[str, list[ListedRow]]:
        """By resolved target. A table that is read has its handles in cells instead."""
        survey, found = self._project.survey(), dict[str, list[ListedRow]]()
        read = {table.file for table in self.holders(self._scope.selected)}
        for listed in (*survey.listed_rows, *(each for each in survey.listed_by_tables if each.file not in read)):
            found.setdefault(self._project.resolve(listed.table), []).append(listed)
        return dict(sorted(found.items()))

    @remembered
    def header_targets(self) -> dict[str, set[str]]:
        """Each table that a header names, and what it is made of. Only a composite has to be read to tell."""
        classes = self._project.survey().classes
        return {
            target: self.made_of(target)
            if classes.get(target.lower(), "").endswith(COMPOSITE_CLASSES)
            else {target.lower()}
            for target in self._listed()
        }

    @remembered
    def _header_targets_by_part(self) -> dict[str, list[str]]:
        targets: dict[str, list[str]] = {}
        for target, parts in self.header_targets().items():
            for part in parts:
                targets.setdefault(part, []).append(target)
        return targets

    @remembered
    def into(self, target: str) -> tuple[list[Use], Array]:
        """The handles of assets that name this very table, and the position there of the row that each names."""
        listed, tables = self._listed()[target], self._table_files()
        positions, unknown = pa.nulls(len(listed), pa.int64()), False
        try:
            keys = self._project.table(target).keys()
            positions = arrays.look_up(arrays.fold(arrays.strings([each.row for each in listed])), keys)
        except Unavailable as error:
            unknown = not isinstance(error, Absent)
        uses = [
            Use(
                table_path=tables.get(each.file),
                target=object_path(target),
                target_row=each.row,
                origin=Origin.ASSET_HANDLE,
                available=self._table(target) is not None,
                broken=None if unknown else position is None,
                file=each.file,
            )
            for each, position in zip(listed, positions.to_pylist(), strict=True)
        ]
        return uses, positions

    @remembered
    def _table_files(self) -> dict[str, str]:
        files = {each.file for each in self._project.survey().listed_by_tables}
        return {file: object_path(self._project.mounts.package_of(file) or file) for file in files}

    def in_headers(self, package: str, rows: Rows = None) -> list[Use]:
        found = []
        by_part = self._header_targets_by_part()
        for target in {target for part in self.made_of(package) for target in by_part.get(part, [])}:
            uses, positions = self.into(target)
            keys = arrays.fold(arrays.strings([use.target_row for use in uses]))
            found += [uses[at] for at in arrays.positions_of(self._reached(package, rows, target, positions, keys))]
        return sorted(found, key=lambda use: (use.file, use.target_row, use.target or ""))

    # What may hide a use

    @remembered
    def unread_tables(self) -> list[str]:
        """The selected tables of which not every reference can be read, whatever it points at."""
        scope = self._scope
        unread = [package for package in scope.selected if self._table(package) is None]
        for table in self.holders(scope.selected):
            found, complete = all_links(scope, table)
            if not complete or any(links.tables and links.keys.null_count for links in found):
                unread.append(table.package)
        return [package for package in unread if not self.is_absent(package)]

    @remembered
    def unread_files(self) -> list[str]:
        """The assets, code and config that an enabled check could not look into."""
        project, parts = self._project, self._scope.parts
        unread = (
            project.survey().unread if part is Part.ASSETS else project.inventory.texts(part).unread
            for part in Part
            if part in parts
        )
        return list(dict.fromkeys(item.file for some in unread for item in some if item.file not in project.inputs))

    def places_searched(self) -> list[str]:
        """Where uses were looked for, such as "16 tables"."""
        project, parts = self._project, self._scope.parts
        counts = {"table": len(self.holders(self._scope.selected))}
        counts["other asset"] = project.survey().assets_scanned - len(project.survey().tables)
        for part, noun in (Part.CODE, "C++ file"), (Part.CONFIG, "config file"):
            counts[noun] = len(project.inventory.texts(part).files) if part in parts else 0
        return [count_of(count, noun) for noun, count in counts.items() if count]
