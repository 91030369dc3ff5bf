"""Splits every compound cell of a column into its items, one level deep.

The punctuation of the whole column is found in one pass. `syntax.parse_shape` then parses each distinct shape once,
and its answer is applied to all the cells of that shape as offsets into their bytes.
"""

from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array, integer, integers, offsets_of, remembered, strings, text
from pytest_rowtether.tables.cells.spans import ONE, Spans, find_marks
from pytest_rowtether.unreal import syntax
from pytest_rowtether.unreal.syntax import UNKNOWN, Item

_NULL_WORDS = strings(["", "None", "none", "NONE"])


class _Plan(NamedTuple):
    """How cells of one shape are split."""

    items: list[Item]
    cause: str | None = None

    @property
    def may_end_blank(self) -> bool:
        return not self.cause and bool(self.items) and self.items[-1].after == self.items[-1].before_name + 1


_PLACEHOLDER = [Item(0, 0, 0)]
_EMPTY, _PLAIN, _TRAILING = map(integer, range(3))
_FIXED_PLANS = [_Plan([]), _Plan(_PLACEHOLDER, syntax.NOT_COMPOUND), _Plan(_PLACEHOLDER, syntax.TRAILING_TEXT)]


def _is_named(item: Item) -> bool:
    return item.before_name < item.before_value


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
        self.causes: Array = strings([plan.cause for plan in self._plans]).take(self._codes)
        """For each cell, why it cannot be split; null if it can."""

        planned = [item for plan in self._plans for item in plan.items]
        ends = pa.array(accumulate((len(plan.items) for plan in self._plans), initial=0), pa.int32())
        chosen = pa.ListArray.from_arrays(ends, pa.array(range(len(planned)), pa.int32())).take(self._codes)
        ids, self._bounds = chosen.values, chosen.offsets
        self.owners: Array = pc.list_parent_indices(chosen)
        """For each item, the position of its cell."""
        if not len(places):
            places = pa.array([0], pa.int32())
        # A placeholder for a cell with no marks borrows its neighbour's. Its text is never used.
        last_mark = pa.scalar(len(places) - 1, pa.int32())
        first_marks = pc.min_element_wise(offsets_of(shapes), last_mark).take(self.owners)

        def offsets(marks: list[int]) -> Array:
            return places.take(pc.add(first_marks, pa.array(marks, pa.int32()).take(ids)))

        self._before_value = self._before_name = offsets([item.before_value for item in planned])
        self._after = offsets([item.after for item in planned])
        if any(map(_is_named, planned)):
            self._before_name = offsets([item.before_name for item in planned])
        self.named: Array = pc.less(self._before_name, self._before_value)

    @property
    def sizes(self) -> Array:
        return self._by_cell(lambda plan: len(plan.items), pa.int64())

    @remembered
    def has_named(self) -> Array:
        """Whether each cell has an item with a name, as a struct does."""
        return self._by_cell(lambda plan: any(map(_is_named, plan.items)), pa.bool_())

    @remembered
    def has_unnamed(self) -> Array:
        """Whether each cell is well formed and has an item with no name, as a list does."""
        return self._by_cell(lambda plan: not plan.cause and not all(map(_is_named, plan.items)), pa.bool_())

    def runs_on(self) -> Array | None:
        """Whether a comma is missing between two of a cell's members; None if that is so in no cell."""
        if not any(item.runs_on for plan in self._plans for item in plan.items):
            return None
        return self._by_cell(lambda plan: any(item.runs_on for item in plan.items), pa.bool_())

    def _by_cell(self, of_plan: Callable[[_Plan], Any], result_type: Any) -> Array:
        return pa.array([of_plan(plan) for plan in self._plans], result_type).take(self._codes)

    def _between(self, lefts: Array, rights: Array) -> Spans:
        return Spans(self._cells.buffers()[2], pc.min_element_wise(pc.add(lefts, ONE), rights), rights)

    def values(self, picks: Array | None = None) -> Array:
        """`picks` must ascend."""
        lefts, rights, owners = self._before_value, self._after, self.owners
        if picks is not None:
            lefts, rights, owners = lefts.take(picks), rights.take(picks), owners.take(picks)
        values = self._between(lefts, rights).values()
        if self.causes.null_count == len(self.causes):
            return values
        return arrays.patch(values, self.causes.is_valid().take(owners), lambda at: self.unknowns(owners.take(at)))

    def unknowns(self, positions: Array) -> Array:
        """The unknown values that stand for cells that cannot be split."""
        cells = self._cells.take(positions)
        described = pc.binary_join_element_wise(text(""), self.causes.take(positions), cells, text(UNKNOWN))
        return pc.if_else(pc.starts_with(cells, UNKNOWN), cells, described)

    @remembered
    def names(self) -> tuple[Array, list[str]]:
        """For each item, an index into the distinct names. An item with no name has the empty one."""
        if not self.named.true_count:
            return pa.repeat(pa.scalar(0, pa.int32()), len(self.owners)), [""]
        encoded = self._between(self._before_name, self._before_value).strings().dictionary_encode()
        return encoded.indices, [syntax.unquote(name.strip()) for name in encoded.dictionary.to_pylist()]

    def positions(self, picks: Array) -> Array:
        """The places of some items in their cells."""
        return pc.subtract(picks, self._bounds.take(self.owners.take(picks)))


def _plan_cells(cells: Array, shapes: Array) -> tuple[Array, list[_Plan]]:
    """A shape cannot show text outside the outer parentheses, so that is looked for here."""
    encoded = shapes.dictionary_encode()
    distinct = encoded.dictionary.to_pylist()
    plans = _FIXED_PLANS + [(_remembered_plan if len(shape) < 256 else _plan)(shape) for shape in distinct]
    codes = pc.add(encoded.indices, integer(len(_FIXED_PLANS)))
    opened, closed = pc.starts_with(cells, "("), pc.ends_with(cells, ")")
    if pc.and_not(opened, closed).true_count:
        parsed = pa.array([plan.cause is None for plan in plans], pa.bool_()).take(codes)
        codes = pc.if_else(pc.and_not(parsed, closed), _TRAILING, codes)

    def bare(at: Array) -> Array:
        return pc.if_else(pc.is_in(cells.take(at), _NULL_WORDS), _EMPTY, _PLAIN)

    if opened.false_count:
        codes = arrays.patch(codes, pc.invert(opened), bare)
    return codes, plans


def _without_final_blanks(cells: Array, codes: Array, plans: list[_Plan]) -> tuple[Array, list[_Plan]]:
    """`()` has no items, and `(a,)` has one."""
    shorter = {code: _Plan(plan.items[:-1]) for code, plan in enumerate(plans) if plan.may_end_blank}
    if not shorter:
        return codes, plans
    new_codes = {code: len(plans) + index for index, code in enumerate(shorter)}
    alternatives = integers([new_codes.get(code) for code in range(len(plans))]).take(codes)

    def choose(at: Array) -> Array:
        ends_blank = pc.match_substring_regex(cells.take(at), r"[(,]\s*\)$")
        return pc.if_else(ends_blank, alternatives.take(at), codes.take(at))

    return arrays.patch(codes, alternatives.is_valid(), choose), [*plans, *shorter.values()]
