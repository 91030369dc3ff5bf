"""Splits every compound cell of a column into its items, one level deep.

The punctuation of the whole column is found in one pass. `syntax.parse_shape` then parses each distinct shape once,
and its answer is applied to all the cells of that shape as offsets into their bytes.
"""

from array import array
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import accumulate
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.memo import remembered
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import FALSE, Array, integer, integers, offsets_of, strings, text
from pytest_rowtether.tables.cells.spans import ONE, Spans, find_marks
from pytest_rowtether.unreal import syntax
from pytest_rowtether.unreal.syntax import UNKNOWN, Item

_NULL_WORDS = strings(["", "None", "none", "NONE"])


class _Plan:
    """How cells of one shape are split."""

    def __init__(self, items: list[Item], cause: str | None = None) -> None:
        self.items, self.cause = items, cause
        named = [item.before_name < item.before_value for item in items]
        self.has_named, self.has_unnamed = any(named), not cause and not all(named)
        self.runs_on = any(item.runs_on for item in items)
        self.may_end_blank = not cause and bool(items) and items[-1].after == items[-1].before_name + 1


_PLACEHOLDER = [Item(0, 0, 0)]
_EMPTY = _Plan([])
_PLAIN, _TRAILING = _Plan(_PLACEHOLDER, syntax.NOT_COMPOUND), _Plan(_PLACEHOLDER, syntax.TRAILING_TEXT)


def _plan(shape: bytes) -> _Plan:
    try:
        return _Plan(syntax.parse_shape(shape))
    except syntax.Malformed as error:
        return _Plan(_PLACEHOLDER, str(error))


_remembered_plan = lru_cache(maxsize=4096)(_plan)


class Items:
    """The items of a column of trimmed cells. A cell that cannot be split has one item, whose value is unknown."""

    def __init__(self, cells: Array) -> None:
        self.memo: dict[Any, Any] = {}
        self._cells = cells
        places, shapes = find_marks(cells)
        self._codes, self._plans = _without_final_blanks(cells, *_plan_cells(cells, shapes))
        self.unsplit = self._whose(lambda plan: plan.cause is not None)
        """Whether each cell cannot be split."""

        planned = [item for plan in self._plans for item in plan.items]
        ends = _small_integers(accumulate((len(plan.items) for plan in self._plans), initial=0))
        chosen = pc.take(pa.ListArray.from_arrays(ends, _small_integers(range(len(planned)))), self._codes)
        ids, self._bounds = chosen.values, chosen.offsets
        self.owners: Array = pc.list_parent_indices(chosen)
        """For each item, the position of its cell."""
        first_marks = offsets_of(shapes)
        if self.unsplit.true_count:  # A placeholder for a cell with no marks borrows another's. Its text is never used.
            places = places if len(places) else _small_integers([0])
            first_marks = pc.min_element_wise(first_marks, _small_integer(len(places) - 1))
        first_marks = pc.take(first_marks, self.owners)

        def offsets(marks: list[int]) -> Array:
            return pc.take(places, pc.add(first_marks, pc.take(_small_integers(marks), ids)))

        self._before_value = self._before_name = offsets([item.before_value for item in planned])
        self._after = offsets([item.after for item in planned])
        self.named: Array = pa.repeat(FALSE, len(ids))
        if any(plan.has_named for plan in self._plans):
            self._before_name = offsets([item.before_name for item in planned])
            self.named = pc.less(self._before_name, self._before_value)

    def _whose(self, is_true_of: Callable[[_Plan], bool]) -> Array:
        truths = list(map(is_true_of, self._plans))
        return pc.take(arrays.truths(truths), self._codes) if any(truths) else pa.repeat(FALSE, len(self._codes))

    def fail_for(self, *causes: str) -> Array:
        """Whether each cell cannot be split for one of some causes."""
        return self._whose(lambda plan: plan.cause in causes)

    @property
    def sizes(self) -> Array:
        return pc.take(integers([len(plan.items) for plan in self._plans]), self._codes)

    @remembered
    def has_named(self) -> Array:
        """Whether each cell has an item with a name, as a struct does."""
        return self._whose(lambda plan: plan.has_named)

    @remembered
    def has_unnamed(self) -> Array:
        """Whether each cell is well formed and has an item with no name, as a list does."""
        return self._whose(lambda plan: plan.has_unnamed)

    def runs_on(self) -> Array:
        """Whether a comma is missing between two of a cell's members."""
        return self._whose(lambda plan: plan.runs_on)

    def _between(self, lefts: Array, rights: Array) -> Spans:
        return Spans(self._cells.buffers()[2], pc.min_element_wise(pc.add(lefts, ONE), rights), rights)

    def values(self, picks: Array | None = None) -> Array:
        """`picks` must ascend."""
        lefts, rights = self._before_value, self._after
        if picks is not None:
            lefts, rights = pc.take(lefts, picks), pc.take(rights, picks)
        values = self._between(lefts, rights).values()
        if not self.unsplit.true_count:
            return values
        owners = self.owners if picks is None else pc.take(self.owners, picks)
        return arrays.patch(values, pc.take(self.unsplit, owners), lambda at: self.unknowns(pc.take(owners, at)))

    def unknowns(self, positions: Array) -> Array:
        """The unknown values that stand for cells that cannot be split."""
        cells = pc.take(self._cells, positions)
        causes = pc.take(strings([plan.cause for plan in self._plans]), pc.take(self._codes, positions))
        described = pc.binary_join_element_wise(text(""), causes, cells, text(UNKNOWN))
        return pc.if_else(pc.starts_with(cells, UNKNOWN), cells, described)

    @remembered
    def names(self) -> tuple[Array, list[str]]:
        """For each item, an index into the distinct names. An item with no name has the empty one."""
        if not self.named.true_count:
            return pa.repeat(_small_integer(0), len(self.owners)), [""]
        encoded = pc.dictionary_encode(self._between(self._before_name, self._before_value).strings())
        return encoded.indices, [syntax.unquote(name.strip()) for name in encoded.dictionary.to_pylist()]

    def indices(self, picks: list[int]) -> list[int]:
        """The indices of some items in their cells."""
        firsts = arrays.values_at(self._bounds, arrays.values_at(self.owners, picks))
        return [pick - first for pick, first in zip(picks, firsts, strict=True)]

    def at_index(self, index: int) -> Array:
        """The items that stand at one index in their cells."""
        picks = pc.add(self._bounds[:-1], integer(index))
        return pc.filter(picks, pc.less(picks, self._bounds[1:]))


@lru_cache(maxsize=1024)
def _small_integer(value: int) -> Any:
    return pa.scalar(value, pa.int32())


def _small_integers(values: Iterable[int]) -> Array:
    packed = array("i", values)
    return pa.Array.from_buffers(pa.int32(), len(packed), [None, pa.py_buffer(packed)])


def _plan_cells(cells: Array, shapes: Array) -> tuple[Array, list[_Plan]]:
    """For each cell, an index into the plans. Text outside the outer parentheses shows in no shape."""
    encoded = pc.dictionary_encode(shapes)
    plans = [(_remembered_plan if len(shape) < 256 else _plan)(shape) for shape in encoded.dictionary.to_pylist()]
    codes, opened, closed = encoded.indices, pc.starts_with(cells, "("), pc.ends_with(cells, ")")

    def replan(codes: Array, mask: Array, plan: _Plan) -> Array:
        if not mask.true_count:
            return codes
        plans.append(plan)
        return pc.if_else(mask, _small_integer(len(plans) - 1), codes)

    if not opened.equals(closed):
        parsed = pc.take(arrays.truths([plan.cause is None for plan in plans]), codes)
        codes = replan(codes, pc.and_not(parsed, closed), _TRAILING)
    if opened.false_count:
        bare = pc.invert(opened)
        empty = pc.is_in(arrays.only_where(cells, bare), _NULL_WORDS)
        codes = replan(codes, pc.and_not(bare, empty), _PLAIN)
        codes = replan(codes, empty, _EMPTY)
    return codes, plans


def _without_final_blanks(cells: Array, codes: Array, plans: list[_Plan]) -> tuple[Array, list[_Plan]]:
    """`()` has no items, and `(a,)` has one."""
    shorter = {code: _Plan(plan.items[:-1]) for code, plan in enumerate(plans) if plan.may_end_blank}
    if not shorter:
        return codes, plans
    new_codes = {code: len(plans) + index for index, code in enumerate(shorter)}
    alternatives = pc.take(pa.array([new_codes.get(code) for code in range(len(plans))], pa.int32()), codes)

    def choose(at: Array) -> Array:
        ends_blank = pc.match_substring_regex(pc.take(cells, at), r"[(,]\s*\)$")
        return pc.if_else(ends_blank, pc.take(alternatives, at), pc.take(codes, at))

    return arrays.patch(codes, pc.is_valid(alternatives), choose), [*plans, *shorter.values()]
