"""What points at a table, or at one of its rows."""

from dataclasses import dataclass

import pyarrow as pa

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.investigation.listing import open_table
from pytest_rowtether.investigation.relationships import (
    Reference,
    Route,
    gather,
    links_in,
    unread_consumers,
    unselected_consumers,
)
from pytest_rowtether.investigation.suggestions import suggest
from pytest_rowtether.investigation.window import EVERYTHING, Window
from pytest_rowtether.project.headers import RowUse
from pytest_rowtether.review.graph import Nodes
from pytest_rowtether.review.results import Data
from pytest_rowtether.spelling import count_of
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables import compute as pc
from pytest_rowtether.tables.arrays import FALSE, TRUE, Array
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import object_path, short_name
from pytest_rowtether.workspace import Run

NEVER_SEEN = (
    "Row names in C++, in Blueprint pins or in config files are not seen, "
    "nor are those in a table's name field that has no column rule."
)


@dataclass(slots=True)
class AssetConsumer(Data):
    """A Blueprint, map or data asset with a row handle."""

    file: str
    target: str
    """The table that the handle names, which may be a composite."""
    target_row: str
    broken: bool


@dataclass(slots=True)
class Impact(Data):
    table_path: str
    row: str | None
    row_exists: bool | None
    """None for a whole table. The consumers of a row that is gone are still listed."""
    total_references: int
    total_assets: int
    references: list[Reference]
    assets: list[AssetConsumer]
    """A window runs over the references, and then over these."""
    not_seen: list[str]
    """Sentences on what could not be looked at in this project."""
    likely_fields: list[str]
    """Fields with no column rule whose values suggest that they point into the table, as `Table.Field`."""
    never_seen: str = NEVER_SEEN


class _Target:
    """Tells which references reach some rows, whether directly or through a composite."""

    def __init__(self, table: Table, row: str) -> None:
        self.table, self.key, self.nodes = table, arrays.fold_word(row), Nodes()
        self.position = table.find_row(row) if row else None
        own = self.nodes.of(table)
        self.wanted = own if not row else own[:0] if self.position is None else own[self.position : self.position + 1]

    def reached(self, destination: Table, rows: Array, keys: Array) -> Array:
        """`rows` is null for a broken reference, which counts if it was meant for this table."""
        if not self.key and destination is self.table:
            return pa.repeat(TRUE, len(rows))
        if not self.key and not _is_made_of(destination, self.table):
            return pa.repeat(FALSE, len(rows))
        hits = pc.is_in(pc.take(self.nodes.of(destination), rows), value_set=self.wanted)
        if self.key and _is_made_of(destination, self.table):
            named = pc.fill_null(pc.equal(keys, arrays.text(self.key)), FALSE)
            hits = pc.or_(hits, pc.and_(pc.is_null(rows), named))
        return hits


def _is_made_of(table: Table, part: Table) -> bool:
    return table is part or any(_is_made_of(parent, part) for parent in table.parents or [])


def analyse_impact(run: Run, table: str, row: str = "", window: Window = EVERYTHING) -> Impact:
    """Raises `Unavailable` if the table itself is."""
    target, packages = _Target(open_table(run.evaluation.scope, table), row), list(run.evaluation.tables)
    routes, not_seen = [], unread_consumers(run, packages)
    for links in links_in(run, packages):
        for destination in links.destinations:
            if destination.table is not None:
                broken = pc.and_(destination.meant, pc.invert(pc.or_kleene(links.empty, links.found())))
                here = pc.or_(pc.is_valid(destination.rows), pc.fill_null(broken, FALSE))
                reached = target.reached(destination.table, destination.rows, links.keys)
                routes.append((Route(links, destination), arrays.where(pc.and_(here, reached))))
        may_lead_here = links.tables or any(_is_made_of(d.table, target.table) for d in links.destinations if d.table)
        if may_lead_here and (unknown := links.found().null_count):
            not_seen.append(f"{count_of(unknown, 'value')} of {links.table.name}.{links.path} could not be followed.")
    found = gather(routes, window, not_seen)
    assets = _asset_consumers(run, target, not_seen)
    rest = Window(max(0, window.offset - found.total), window.limit and window.limit - len(found.references))
    return Impact(
        target.table.path,
        None if not row else row if target.position is None else target.table.names[target.position].as_py(),
        target.position is not None if row else None,
        found.total,
        len(assets),
        found.references,
        list(rest.of(assets)),
        not_seen + unselected_consumers(run) + _unscanned(run),
        [
            f"{short_name(each.table_path)}.{each.field}"
            for each in suggest(run.evaluation.scope).suggestions
            if any(_is_made_of(run.project.table(path), target.table) for path in each.targets)
        ],
    )


def _asset_consumers(run: Run, target: _Target, not_seen: list[str]) -> list[AssetConsumer]:
    by_table: dict[str, list[RowUse]] = {}
    for use in run.project.survey().uses:
        by_table.setdefault(run.project.resolve(use.table), []).append(use)
    found = []
    for package, uses in by_table.items():
        try:
            table = run.project.table(package)
        except Unavailable:
            if run.project.file_of(package):
                not_seen.append(
                    f"Assets point into {short_name(package)}, which is unavailable and may be a composite."
                )
            continue
        keys = arrays.fold(arrays.strings([use.row for use in uses]))
        rows = arrays.look_up(keys, table.keys())
        found += [
            AssetConsumer(uses[at].file, object_path(package), uses[at].row, not rows[at].is_valid)
            for at in arrays.where(target.reached(table, rows, keys)).to_pylist()
        ]
    return sorted(found, key=lambda consumer: (consumer.file, consumer.target_row))


def _unscanned(run: Run) -> list[str]:
    unread = [each for each in run.project.survey().unread if each.package not in run.evaluation.tables]
    if not unread:
        return []
    return [f"{count_of(len(unread), 'asset')} could not be scanned, such as {unread[0].file}: {unread[0].error}."]
