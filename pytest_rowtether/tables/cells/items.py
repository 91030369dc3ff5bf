"""Splits every compound cell of a column into its items, one level deep.

The punctuation of the whole column is found in one pass. `syntax.parse_shape` then parses each distinct shape once,
and its answer is applied to all the cells of that shape as offsets into their bytes.
"""

from functools import lru_cache
from itertools import accumulate
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array, integer, integers, remembered, strings, text
from pytest_rowtether.unreal import syntax
from pytest_rowtether.unreal.syntax import UNKNOWN, Item

_END = b"\xff"  # UTF-8 never holds this byte.
_MARKS = syntax.PUNCTUATION + _END
_NOT_MARKS = bytes(byte for byte in range(256) if byte not in _MARKS)
_IS_MARK = bytes(byte in _MARKS for byte in range(256))
_TERMINATOR, _NOTHING = pa.scalar(_END, pa.binary()), pa.scalar(b"", pa.binary())
_NULL_WORDS = strings(["", "None", "none", "NONE"])

_Plan = tuple[list[Item], str | None]
_PLACEHOLDER = [Item(0, 0, 0)]
_EMPTY, _PLAIN, _TRAILING = range(3)
_FIXED_PLANS: list[_Plan] = [([], None), (_PLACEHOLDER, syntax.NOT_COMPOUND), (_PLACEHOLDER, syntax.TRAILING_TEXT)]


def _plan(shape: bytes) -> _Plan:
    try:
        return syntax.parse_shape(shape), None
    except syntax.Malformed as error:
        return _PLACEHOLDER, str(error)


_remembered_plan = lru_cache(maxsize=4096)(_plan)


class Items:
    """The items of a column of trimmed cells. A cell that cannot be split has one item, whose value is unknown."""

    def __init__(self, cells: Array) -> None:
        self.memo: dict[Any, Any] = {}
        self._cells = cells
        terminated = pc.binary_join_element_wise(cells.view(pa.binary()), _TERMINATOR, _NOTHING)
        self._data = terminated.buffers()[2]
        visible = syntax.hide_escapes(arrays.content(terminated))
        places = arrays.where(_bytes_array(visible.translate(_IS_MARK)))
        all_shapes = pa.array([visible.translate(None, _NOT_MARKS)], pa.binary())
        shapes = pc.split_pattern(all_shapes, pattern=_END).values[:-1]
        codes, plans = _plan_cells(cells, shapes)

        self.causes: Array = strings([cause for _, cause in plans]).take(codes)
        """For each cell, why it cannot be split; null if it can."""

        planned = [item for items, _ in plans for item in items]
        ends = pa.array(accumulate((len(items) for items, _ in plans), initial=0), pa.int32())
        chosen = pa.ListArray.from_arrays(ends, pa.arange(0, len(planned))).take(codes)
        ids, owners = chosen.flatten(), pc.list_parent_indices(chosen)
        marks = pc.add(pc.binary_length(shapes).cast(pa.int64()), integer(1))
        first_mark = pc.subtract(pc.cumulative_sum(marks), marks).take(owners)
        before_name, before_value, after = (
            places.take(pc.add(first_mark, integers([item[part] for item in planned]).take(ids))) for part in range(3)
        )
        self.owners: Array = owners
        """For each item, the position of its cell."""
        self.sizes: Array = pc.list_value_length(chosen).cast(pa.int64())
        self.named: Array = pc.less(before_name, before_value)
        self._spans = before_name, before_value, after
        self._drop_final_blanks()

    def _drop_final_blanks(self) -> None:
        """`()` has no items, and `(a,)` has one."""
        closed = pc.match_substring_regex(pc.binary_slice(self._cells.view(pa.binary()), -2, 1 << 30), r"^[(,\s]")
        suspects = arrays.where(pc.and_(closed, self.causes.is_null()))
        if not len(suspects):
            return
        last = pc.subtract(pc.cumulative_sum(self.sizes).take(suspects), integer(1))
        blank = pc.and_not(pc.equal(self._between(1, last), text("")), self.named.take(last))
        keep = pc.invert(arrays.marked(last.filter(blank), len(self.owners)))
        self.sizes = pc.subtract(self.sizes, arrays.marked(suspects.filter(blank), len(self.sizes)).cast(pa.int64()))
        self.owners, self.named = self.owners.filter(keep), self.named.filter(keep)
        before_name, before_value, after = (span.filter(keep) for span in self._spans)
        self._spans = before_name, before_value, after

    def _between(self, mark: int, picks: Array | None) -> Array:
        """The trimmed text from one of each item's three marks to the next. `picks` must ascend."""
        lefts, rights = (span if picks is None else span.take(picks) for span in self._spans[mark : mark + 2])
        if not len(lefts):
            return strings([])
        starts = pc.min_element_wise(pc.add(lefts, integer(1)), rights)
        # Read as 32-bit numbers, these are start, end, start, end: the offsets of the wanted strings and their gaps.
        offsets = pc.add(starts, pc.shift_left(rights, integer(32))).buffers()[1]
        pieces = pa.Array.from_buffers(pa.string(), 2 * len(starts) - 1, [None, offsets, self._data])
        return pc.ascii_trim_whitespace(pieces.take(pa.arange(0, len(pieces), 2)))

    def values(self, picks: Array | None = None) -> Array:
        values = _unquote(self._between(1, picks))
        if self.causes.null_count == len(self.causes):
            return values
        owners = self.owners if picks is None else self.owners.take(picks)
        return arrays.patch(values, self.causes.is_valid().take(owners), lambda at: self.unknowns(owners.take(at)))

    def unknowns(self, positions: Array) -> Array:
        """The unknown values that stand for cells that cannot be split."""
        cells = self._cells.take(positions)
        described = pc.binary_join_element_wise(text(""), self.causes.take(positions), cells, text(UNKNOWN))
        return pc.if_else(pc.starts_with(cells, UNKNOWN), cells, described)

    @remembered
    def names(self) -> tuple[Array, list[str]]:
        """For each item, an index into the distinct names. An item with no name has the empty one."""
        encoded = self._between(0, None).dictionary_encode()
        return encoded.indices, [syntax.unquote(name) for name in encoded.dictionary.to_pylist()]

    @remembered
    def positions(self) -> Array:
        """For each item, its place in its cell."""
        firsts = pc.subtract(pc.cumulative_sum(self.sizes), self.sizes)
        return pc.subtract(pa.arange(0, len(self.owners)), firsts.take(self.owners))


def _bytes_array(data: bytes) -> Array:
    return pa.Array.from_buffers(pa.uint8(), len(data), [None, pa.py_buffer(data)])


def _plan_cells(cells: Array, shapes: Array) -> tuple[Array, list[_Plan]]:
    """A shape cannot show text outside the outer parentheses, so that is looked for here."""
    encoded = shapes.dictionary_encode()
    distinct = encoded.dictionary.to_pylist()
    plans = _FIXED_PLANS + [(_remembered_plan if len(shape) < 256 else _plan)(shape) for shape in distinct]
    codes = pc.add(encoded.indices, integer(len(_FIXED_PLANS)))
    opened, closed = pc.starts_with(cells, "("), pc.ends_with(cells, ")")
    if closed.false_count or opened.false_count:
        parsed = pa.array([cause is None for _, cause in plans], pa.bool_()).take(codes)
        codes = pc.if_else(pc.and_not(parsed, closed), integer(_TRAILING), codes)
        others = pc.if_else(pc.is_in(cells, value_set=_NULL_WORDS), integer(_EMPTY), integer(_PLAIN))
        codes = pc.if_else(opened, codes, others)
    return codes, plans


def _unquote(values: Array) -> Array:
    quoted = pc.and_(pc.starts_with(values, '"'), pc.ends_with(values, '"'))
    if not quoted.true_count:
        return values
    inner = pc.binary_slice(values.view(pa.binary()), 1, -1).view(pa.string())
    values = pc.if_else(quoted, inner, values) if quoted.false_count else inner
    if b"\\" not in arrays.content(values):
        return values
    escaped = pc.and_(quoted, pc.match_substring(values, "\\"))
    return arrays.patch(values, escaped, lambda at: arrays.map_distinct(values.take(at), syntax.unescape))
