"""An element of a list that differs from its namesakes in other rows, as when one copy of an ability has no icon."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.habits.columns import Column, Content, columns_in
from pytest_rowtether.hints.edited import EditedColumn
from pytest_rowtether.hints.kind import HintKind
from pytest_rowtether.hints.slip import Slip, slip_at
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array, text
from pytest_rowtether.tables.fieldpath import root_field

_EMPTY = "In {rows}, {name:quoted} has no {field}. It has one in {others}."

_ENOUGH = 3
_FEW = 3


def _find(edited: EditedColumn) -> Iterator[Slip]:
    column = edited.column
    if not (column.is_in_list and column.content in (Content.TEXT, Content.ASSET, Content.TAG)):
        return
    empty = edited.fresh_among(pc.equal(column.keys, text("")))
    if not len(empty):
        return
    holder = column.path.rpartition(".")[0]
    for label in columns_in(column.table, root_field(column.table, column.path) or ""):
        is_beside = label.path == f"{holder}.{label.member}" != column.path
        if is_beside and label.is_label and (cells := column.beside(label.member)):
            yield from _among_namesakes(column, Column(column.table, label.path, cells), empty)


def _among_namesakes(column: Column, names: Column, empty: Array) -> Iterator[Slip]:
    """The habit is that elements of one name have one value."""
    elements = pa.table({"name": names.filled_keys, "value": column.filled_keys}).filter(pc.is_valid(names.filled_keys))
    counts = [([], "count_all"), ("value", "count"), ("value", "count_distinct")]
    groups = elements.group_by("name", use_threads=False).aggregate(counts)
    size, filled, agrees = groups["count_all"], groups["value_count"], pc.equal(groups["value_count_distinct"], 1)
    is_shared = pc.greater(filled, 1)
    shared, kept = (pc.sum(pc.filter(filled, mask)).as_py() or 0 for mask in (is_shared, pc.and_(is_shared, agrees)))
    # With fewer names than that, they are sorts of element and not the elements' own.
    if min(len(groups), kept) < _ENOUGH or kept * 10 < shared * 9:
        return
    one_lacks = pc.filter(groups["name"], pc.and_(agrees, pc.equal(pc.subtract(size, filled), 1)))
    found = pc.filter(empty, pc.is_in(pc.take(names.keys, empty), one_lacks.combine_chunks()))
    for at in found.to_pylist() if len(found) <= _FEW else ():
        others = arrays.positions_of(pc.and_(pc.equal(names.keys, names.keys[at]), pc.is_valid(column.filled_keys)))
        yield slip_at(column, [at], _EMPTY, support=len(others), name=names.shown(at), others=others)


KIND = HintKind("unlike-copies", worth=0.7, in_column=_find)
