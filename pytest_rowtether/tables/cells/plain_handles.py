"""A short cut for row handles in their usual form, as all those of an asset are: one call in place of some eighty."""

import pyarrow.compute as pc

from pytest_rowtether.memo import remembered
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.cells.column import Cells


@remembered
def plain_members(cells: Cells) -> dict[str, Array]:
    """The cell text of each member, if the cells are handles that all give both in quotes, with no escape."""
    if not cells.type.is_handle:
        return {}
    names = cells.type.table_member, "RowName"
    members = ",".join(rf'{name}="(?P<{name}>[^"\\]*)"' for name in names)
    found = pc.extract_regex(cells.raw, rf"^\({members}\)$")
    return {} if found.null_count else dict(zip(names, found.flatten(), strict=True))
