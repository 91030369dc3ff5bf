"""An edit that was made to all rows but one, or to a text and not to its copies."""

import re
from collections.abc import Iterator

import pyarrow.compute as pc

from pytest_rowtether.habits.columns import Content
from pytest_rowtether.hints.edited import EditedColumn
from pytest_rowtether.hints.kind import HintKind
from pytest_rowtether.hints.slip import Slip, slip_at
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import text

_OLD_VALUE = "{field} went from {value:quoted} to {new:quoted} in {others}, but not in {rows}."
_NOT_MOVED = "{field} was {moved} in {support:count row}. Only {rows} keeps its {value}."

_ENOUGH = 4
_SENTENCE = 20
"""Texts of this length are not alike by chance, so two edits of one are enough."""
_CORRECTION = 2
"""An edit of so few letters mends the spelling."""
_MOST_VALUES = 20


def _find(edited: EditedColumn) -> Iterator[Slip]:
    column = edited.column
    if edited.earlier is None or column.content in (Content.TRUTH, Content.CHOICE):
        return
    if found := list(_old_values(edited)):
        yield from found
    elif column.is_amount and not column.is_in_list:
        yield from _not_moved(edited)


def _old_values(edited: EditedColumn) -> Iterator[Slip]:
    """One value was replaced by another, except in some row."""
    column = edited.column
    kept = arrays.only_where(column.filled_keys, pc.invert(edited.is_fresh))
    left = pc.value_counts(pc.filter(kept, pc.is_in(kept, pc.drop_null(edited.old_keys))))
    for key in pc.take(left.field("values"), pc.sort_indices(left.field("counts"))[:_MOST_VALUES]).to_pylist():
        edits, missed = (arrays.where(pc.equal(keys, text(key))) for keys in (edited.old_keys, kept))
        new, *others = pc.unique(pc.take(column.keys, edits))[:2].to_pylist()
        is_copy = column.content is Content.TEXT and len(key.encode()) >= _SENTENCE
        is_all_but_one = len(missed) == 1 and len(edits) >= (2 if is_copy else _ENOUGH)
        if not others and (is_all_but_one or (is_copy and _is_correction(key, new))):
            rows, shown = edits.to_pylist(), column.shown(edits[0].as_py())
            yield slip_at(column, missed.to_pylist(), _OLD_VALUE, support=len(rows), others=rows, new=shown)


def _is_correction(old: str, new: str) -> bool:
    """Another number makes it the text of another thing."""
    from rapidfuzz.distance import Levenshtein

    is_near = Levenshtein.distance(old, new, score_cutoff=_CORRECTION) <= _CORRECTION
    return is_near and re.findall(r"\d+", old) == re.findall(r"\d+", new)


def _not_moved(edited: EditedColumn) -> Iterator[Slip]:
    """Every row's number was raised, or every row's lowered, but one."""
    column, left = edited.column, arrays.where(pc.invert(edited.is_fresh))
    if len(left) != 1:
        return
    value = column.numbers[left[0].as_py()]
    # It needs no edit if it is zero, or is already what most others became.
    if value.as_py() and pc.equal(column.numbers, value).true_count * 2 <= len(column):
        for moved, test in ("raised", pc.greater), ("lowered", pc.less):
            count = pc.and_(test(column.numbers, edited.old_numbers), pc.not_equal(edited.old_numbers, 0)).true_count
            if count > _ENOUGH and count == pc.is_valid(edited.old_numbers).true_count:
                yield slip_at(column, left.to_pylist(), _NOT_MOVED, support=count, moved=moved)


KIND = HintKind("missed-row", worth=0.9, in_column=_find)
