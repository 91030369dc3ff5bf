"""The field paths of a table, from its types or, for text with none, from what its cells hold."""

from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.cells import compound, scalars
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.fieldpath import Misfit, select
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import field_key
from pytest_rowtether.unreal.values import Kind

MAX_DEPTH, MAX_PATHS = 8, 256
_SAMPLED_ABOVE, _VALUES_PER_FIELD = 2000, 200


def field_paths(table: Table, fields: Iterable[str] = ()) -> tuple[list[str], bool]:
    """Each path before those below it, and whether some were left out. The deepest are the first to go."""
    roots = enumerate(fields or table.fields)
    pending: deque[tuple[tuple[int, ...], str]] = deque(((place,), name) for place, name in roots)
    found: dict[tuple[int, ...], str] = {}
    while pending and len(found) < MAX_PATHS and len(pending[0][0]) <= MAX_DEPTH:
        places, path = pending.popleft()
        with suppress(Misfit):  # No path can spell a member whose name holds a dot.
            pending += [((*places, at), f"{path}.{name}") for at, name in enumerate(_parts(select(table, path)))]
            found[places] = path
    return [found[places] for places in sorted(found)], bool(pending)


def is_map(cells: Cells) -> bool:
    """In text, a map is a list of pairs."""
    if cells.kind is not Kind.UNTYPED or not compound.is_collection(cells):
        return cells.kind is Kind.MAP
    pairs = compound.elements(cells)
    return compound.is_collection(pairs) and pc.unique(pc.drop_null(compound.sizes(pairs))).to_pylist() == [2]


def _parts(cells: Cells) -> list[str]:
    if is_map(cells):
        return ["Key", "Value"]
    values = compound.each(cells)
    if values.kind not in (Kind.STRUCT, Kind.UNTYPED) or scalars.are_handles(values):
        return []
    names = {field_key(name): name for name in compound.member_names(values)}
    return [] if list(names) == ["tagname"] else list(names.values())


def sample_of(table: Table) -> Table:
    """A small table as it is; of a large one, rows that show many different values of every field."""
    if len(table) <= _SAMPLED_ABOVE:
        return table
    columns = (table.cells(name).raw for name in table.fields)
    firsts = [arrays.look_up(pc.unique(raw)[:_VALUES_PER_FIELD], raw) for raw in columns]
    rows = pc.unique(pa.concat_arrays([pa.arange(0, len(table), len(table) // _VALUES_PER_FIELD), *firsts])).sort()
    return replace(
        table,
        names=pc.take(table.names, rows),
        load=lambda name: pc.take(table.cells(name).raw, rows),
        locate=None,
        parents=None,
        inherited=None,
        written=None,
        memo={},
    )
