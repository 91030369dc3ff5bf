"""An edit that was made to all rows but one."""

from collections.abc import Iterator

import pyarrow.compute as pc

from pytest_rowtether.habits.columns import Content
from pytest_rowtether.hints.edited import EditedColumn
from pytest_rowtether.hints.kind import HintKind
from pytest_rowtether.hints.slip import Slip, slip_at
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import text

_LEFT = (
    "{field} went from {value:quoted} to {new:quoted} in {support:number} {unit}s. Only {rows} still has the old value."
)

_ENOUGH = 4
_ENOUGH_COPIES = 2
_SENTENCE = 20
"""Texts of this length are not alike by chance."""


def _find(edited: EditedColumn) -> Iterator[Slip]:
    column = edited.column
    if edited.earlier is None or column.content in (Content.TRUTH, Content.CHOICE):
        return
    kept = arrays.only_where(column.filled_keys, pc.invert(edited.is_fresh))
    replaced = pc.value_counts(pc.drop_null(edited.old_keys))
    replaced = pc.filter(replaced, pc.greater_equal(replaced.field("counts"), _ENOUGH_COPIES))
    left = pc.value_counts(pc.filter(kept, pc.is_in(kept, replaced.field("values"))))
    for key in pc.filter(left.field("values"), pc.equal(left.field("counts"), 1))[:_ENOUGH].to_pylist():
        edits = arrays.where(pc.equal(edited.old_keys, text(key)))
        is_copy = column.content is Content.TEXT and len(key) >= _SENTENCE
        is_one_edit = len(pc.unique(pc.take(column.keys, edits))) == 1
        if is_one_edit and (is_copy or len(edits) >= _ENOUGH):
            at, new = pc.index(kept, text(key)).as_py(), column.shown(edits[0].as_py())
            yield slip_at(column, [at], _LEFT, support=len(edits), new=new)


KIND = HintKind("missed-row", worth=0.9, in_column=_find)
