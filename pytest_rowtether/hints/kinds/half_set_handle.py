"""A row handle that is given a table and no row."""

from collections.abc import Iterator

import pyarrow.compute as pc

from pytest_rowtether.hints.edited import EditedColumn
from pytest_rowtether.hints.kind import HintKind
from pytest_rowtether.hints.slip import Slip, slip_at
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.cells import scalars
from pytest_rowtether.unreal.values import HANDLE_TABLES

_NO_ROW = "In {rows}, {field} names the table {target:short} but no row of it."


def _find(edited: EditedColumn) -> Iterator[Slip]:
    """Either member may be the one that the change wrote."""
    column = edited.column
    if column.member == "RowName":
        rows, tables = column.cells, [column.beside(name) for name in HANDLE_TABLES.values()]
    elif column.member in HANDLE_TABLES.values() and (beside := column.beside("RowName")):
        rows, tables = beside, [column.cells]
    else:
        return
    for table in filter(None, tables):
        has_row = arrays.only_where(pc.invert(scalars.is_empty(rows)), pc.invert(scalars.is_empty(table)))
        # Where most handles are so, a table alone means something to the game.
        if has_row.true_count >= has_row.false_count and len(found := edited.fresh_among(pc.invert(has_row))):
            target = scalars.words(table)[found[0].as_py()].as_py()
            slip = slip_at(column, found.to_pylist(), _NO_ROW, support=has_row.true_count, target=target)
            slip.field = column.path.rpartition(".")[0]
            yield slip


KIND = HintKind("half-set-handle", worth=1, in_column=_find)
