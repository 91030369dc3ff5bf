"""The values at one place in a table, such as `Rewards.Item`, with the row that each belongs to."""

from collections.abc import Callable
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.memo import remembered
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import MAYBE, TRUE, Array
from pytest_rowtether.tables.cells.items import Items
from pytest_rowtether.tables.cells.spans import Spans
from pytest_rowtether.unreal.syntax import UNKNOWN
from pytest_rowtether.unreal.values import STRUCT_TYPE, UNTYPED, FieldType, Kind

Step = str | Callable[[list[int]], list[str]]
"""What a value adds to its parent's label: the same for all, or one for each position asked for."""

_TELLING = {character.encode()[0]: character for character in " \t\r\n(=:/#+" + UNKNOWN}
_TELLING_BYTES = bytes(_TELLING)


class Cells:
    def __init__(
        self,
        raw: Array,
        type: FieldType = UNTYPED,
        *,
        exact: bool = False,
        step: Step = "",
        parent: "Cells | None" = None,
        picks: Array | None = None,
        many: bool = False,
    ) -> None:
        self.memo: dict[Any, Any] = {}
        self.raw = _with_struct_types(raw) if type.variants and not exact else raw
        """Cell text, never null. An unknown value starts with `syntax.UNKNOWN`."""
        self.type = type
        self.exact = exact
        """From an asset, where a space around a name is part of it and not padding."""
        self.step = step
        self.parent = parent
        self.picks = picks
        """The position of each value's cell in the parent; None if it is the same."""
        self.many = many
        """Whether a row can have several values, or none."""

    def __len__(self) -> int:
        return len(self.raw)

    def __bool__(self) -> bool:
        return True  # Being empty is not being absent.

    @property
    def kind(self) -> Kind:
        return self.type.kind

    def child(self, raw: Array, type: FieldType, step: Step, picks: Array | None = None, many: bool = False) -> "Cells":
        return Cells(raw, type, exact=self.exact, step=step, parent=self, picks=picks, many=many or self.many)

    def subset(self, positions: Array) -> "Cells":
        return self.child(pc.take(self.raw, positions), self.type, "", positions)

    @remembered
    def _characters_present(self) -> frozenset[str]:
        """By their first bytes, so it may name one that is not there."""
        return frozenset(map(_TELLING.__getitem__, arrays.bytes_among(self.raw, _TELLING_BYTES)))

    def may_hold(self, characters: str) -> bool:
        """False if no cell holds any of the characters, which saves a pass over the column."""
        return not self._characters_present().isdisjoint(characters)

    @remembered
    def trimmed(self) -> Array:
        if self.exact or not self.may_hold(" \t\r\n"):
            return self.raw
        worth_asking = self.raw.get_total_buffer_size() > arrays.BLOCK_BYTES
        return self.raw if worth_asking and not Spans.of(self.raw).are_padded() else pc.ascii_trim_whitespace(self.raw)

    @remembered
    def text(self) -> Array:
        """The text with no padding; null where the value is unknown."""
        if not self.may_hold(UNKNOWN):
            return self.trimmed()
        return arrays.only_where(self.trimmed(), pc.invert(pc.starts_with(self.raw, UNKNOWN)))

    @remembered
    def items(self) -> Items:
        return Items(self.trimmed())

    def release(self) -> None:
        """Forget what was worked out from these cells and their parts, unless it takes no memory."""
        memo = self.memo.copy()
        self.memo = {key: kept for key, kept in memo.items() if kept is self.raw or isinstance(kept, bool | frozenset)}
        for kept in memo.values():
            for part in kept if isinstance(kept, tuple) else [kept]:
                if isinstance(part, Cells):
                    part.release()

    @remembered
    def rows(self) -> Array | None:
        """The row of each value; None if there is one value for each row."""
        above = None if self.parent is None else self.parent.rows()
        if above is None or self.picks is None:
            return self.picks if above is None else above
        return pc.take(above, self.picks)

    def rows_at(self, positions: Array) -> Array:
        rows = self.rows()
        return positions if rows is None else pc.take(rows, positions)

    def rows_of(self, positions: list[int]) -> list[int]:
        """`rows_at`, for a list."""
        rows = self.rows()
        return positions if rows is None else arrays.values_at(rows, positions)

    @property
    def row_count(self) -> int:
        return len(self) if self.parent is None else self.parent.row_count

    def spread(self, by_row: Array) -> Array:
        """Give each value its row's entry."""
        rows = self.rows()
        return by_row if rows is None else pc.take(by_row, rows)

    def all_in_row(self, truths: Array) -> Array:
        rows = self.rows()
        return truths if rows is None else all_by_owner(truths, rows, self.row_count)

    def any_in_row(self, truths: Array) -> Array:
        return truths if self.rows() is None else pc.invert(self.all_in_row(pc.invert(truths)))

    def reached_through(self, positions: list[int]) -> list[str]:
        """For values that lie in other rows, the reference that leads to each. Else empty."""
        return [""] * len(positions)

    def labels(self, positions: list[int]) -> list[str]:
        """Where some values stand in their rows, such as `Rewards[2].Item`."""
        steps = [self.step] * len(positions) if isinstance(self.step, str) else self.step(positions)
        if self.parent is None:
            return steps
        above = positions if self.picks is None else arrays.values_at(self.picks, positions)
        if self.step and self.may_hold(UNKNOWN):
            for index, text in enumerate(arrays.values_at(self.text(), positions)):
                # A cell that cannot be split has no parts to name.
                if text is None and self.parent.items().unsplit[above[index]].as_py():
                    steps[index] = ""
        return [label + step for label, step in zip(self.parent.labels(above), steps, strict=True)]


def _with_struct_types(cells: Array) -> Array:
    """The engine spells an InstancedStruct `/Script/Game.Heal(Amount=5)`. Here its struct is its first member."""
    return pc.replace_substring_regex(cells, r'^\s*(/[^\s"(),=]+)\s*\(', rf'({STRUCT_TYPE}="\1",')


def all_by_owner(truths: Array, owners: Array, size: int) -> Array:
    """Three-valued "all" over each owner's truths: one false decides, else one unknown does. None at all is true."""
    result = pa.repeat(TRUE, size)
    if truths.false_count:
        result = pc.is_null(arrays.invert_positions(pc.filter(owners, pc.invert(truths)), size))
    if truths.null_count:
        none_unknown = pc.is_null(arrays.invert_positions(pc.filter(owners, pc.is_null(truths)), size))
        result = pc.and_kleene(result, pc.or_kleene(none_unknown, MAYBE))
    return result
