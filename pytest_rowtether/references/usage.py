"""Which rows of a table are used at all."""

from collections.abc import Sequence
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.references.cells import is_within
from pytest_rowtether.references.guessing import guessed_references
from pytest_rowtether.references.index import uses_of
from pytest_rowtether.results.review import Gap
from pytest_rowtether.results.use import Use
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import short_name


class Holder(NamedTuple):
    """A table whose uses count, or one field of it."""

    package: str
    field: str = ""


class Usage(NamedTuple):
    rows: Array
    """Whether something other than the row itself names each row."""
    unread: list[str]
    """The names of tables and files that could not be read, and may name any of the others."""
    undecoded: list[Gap]
    """Those of the files that hold the name of such a row."""


def usage_of(scope: Scope, table: Table, holders: Sequence[Holder] = ()) -> Usage:
    """With `holders`, only the uses in those count. Without, every use that `impact` shows does."""
    uses = uses_of(scope)
    fields: dict[str, list[str]] = {}
    for package, field in holders:
        for part in uses.made_of(package):
            fields.setdefault(part, []).append(field)

    def counts(package: str | None, path: str | None) -> bool:
        wanted = fields.get(scope.project.resolve(package).lower(), []) if package else []
        return not holders or any(not field or path is None or is_within(path, field) for field in wanted)

    used, unread = [arrays.integers([])], []
    for links, destination in uses.routes_to(table.package):
        if destination and destination.table and counts(links.table.package, links.path):
            references, named = destination.pairs()
            targets = pc.take(uses.nodes.of(destination.table), named)
            sources = pc.take(links.cells.spread(uses.nodes.of(links.table)), references)
            used.append(pc.filter(targets, pc.not_equal(targets, sources)))
            unread += [links.table.package] if links.keys.null_count or destination.meant.null_count else []
    rows = pc.is_in(uses.nodes.of(table), value_set=pa.concat_arrays(used))
    for match in guessed_references(scope) if rows.false_count else ():
        for target in match.chosen:
            if (
                target.table is table
                and not match.is_by_name
                and counts(match.reading.table.package, match.reading.path)
            ):
                rows = pc.or_(rows, pc.is_in(target.keys, pc.drop_null(match.reading.keys)))
    unread += [package for package in uses.unread_tables() if counts(package, None)]
    unread = list(map(short_name, unread))
    undecoded: list[Gap] = []
    if rows.false_count:
        unused = pc.filter(table.names, pc.invert(rows)).to_pylist()
        found = uses.outside_links(table.package, unused)
        undecoded = found.gaps
        others = (use for use in found.others if counts(use.table_path, use.field))
        names = [use.target_row for use in others if not _is_own(use, table)]
        rows = pc.or_(rows, pc.is_in(table.keys(), value_set=arrays.fold(arrays.strings(names))))
        unread += [] if holders else [*uses.unread_files(), *(gap.subject for gap in found.gaps)]
    return Usage(rows, list(dict.fromkeys(unread)), undecoded)


def _is_own(use: Use, table: Table) -> bool:
    return use.table_path == table.path and (use.row or "").lower() == use.target_row.lower()
