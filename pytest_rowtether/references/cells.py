"""Uses in the cells of tables. They stay columns until some are asked for one by one."""

from collections.abc import Iterator
from typing import NamedTuple

import pyarrow.compute as pc

from pytest_rowtether.results.use import Origin, Use
from pytest_rowtether.rules.destinations import Destination
from pytest_rowtether.rules.judgement import shown_values
from pytest_rowtether.rules.links import Links
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.unreal.paths import SUBSCRIPT, field_key, object_path


class FieldLink(NamedTuple):
    """From one field into one table."""

    links: Links
    destination: Destination | None


Picked = tuple[FieldLink, Array]
"""Some of a route's references, by their positions."""


def as_uses(route: FieldLink, positions: Array) -> Iterator[Use]:
    (links, destination), cells, listed = route, route.links.cells_with_names(), positions.to_pylist()
    table, rows, declared = links.table, cells.rows_of(listed), links.is_declared
    for row, label, name, broken, (file, line) in zip(
        arrays.values_at(table.names, rows),
        cells.labels(listed),
        shown_values(cells, listed),
        pc.invert(pc.take(links.found(), positions)).to_pylist(),
        table.places(rows),
        strict=True,
    ):
        yield Use(
            table_path=table.path,
            row=row,
            field=label,
            target=object_path(destination.package) if destination else None,
            target_row=name,
            origin=Origin.HANDLE if links.tables else Origin.RULE,
            declared=declared,
            available=bool(destination and destination.table),
            broken=broken,
            file=file,
            line=line,
        )


def is_within(path: str, field: str) -> bool:
    """Whether a path, or a finding's label, is the field or a part of it."""
    path, field = field_key(path if "[" in field else SUBSCRIPT.sub("", path)), field_key(field)
    return path == field or path.startswith((f"{field}.", f"{field}["))
