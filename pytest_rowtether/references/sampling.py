"""Samples of a column that are the same in whatever order its rows stand."""

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.memo import remembered
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.table import Table

_ROWS = 2000
_CELLS = 24


def some_of(distinct: Array, most: int) -> Array:
    """The positions of up to `most` different strings. They are picked by their ends, which vary more than starts."""
    if len(distinct) <= most:
        return pa.arange(0, len(distinct))
    return pc.top_k_unstable(pc.utf8_reverse(distinct), most)


def sample_cells(table: Table, field: str) -> list[str]:
    """A few different cells of a field. A column that is mostly alike is searched whole for its rare ones."""
    raw = table.cells(field).raw
    distinct = pc.unique(pc.take(raw, _sample_rows(table)) if len(table) > _ROWS else raw)
    if len(table) > _ROWS and len(distinct) < _CELLS:
        distinct = pc.unique(raw)
    if len(distinct) < _CELLS:
        return sorted(distinct.to_pylist())
    places = pa.arange(0, len(distinct), len(distinct) // _CELLS + 1)
    return list(pc.take(distinct, pc.take(pc.array_sort_indices(distinct), places)).to_pylist())


@remembered
def _sample_rows(table: Table) -> Array:
    return some_of(table.keys(), _ROWS)
