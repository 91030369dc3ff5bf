"""A field of other rows, such as `Item->Value`, gathered so that it reads like a field of this table."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.memo import remembered
from pytest_rowtether.rules.judgement import Reason, unreadable
from pytest_rowtether.rules.subject import Scope, Subject
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array, text
from pytest_rowtether.tables.cells import compound, scalars
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.joins import members_of
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.syntax import write_cell
from pytest_rowtether.unreal.values import UNTYPED, FieldType, Kind, Unknown

NOTHING = write_cell(Unknown("the reference is empty"))
"""Stands where an empty reference leads. No verdict rests on it: see `expressions.evaluate`."""
_SEVERAL = write_cell(Unknown("the reference names several rows, and one value is needed"))


class Leg(NamedTuple):
    """The references that lead into one table, the row of each, and the field that is read there."""

    references: Array
    rows: Array
    field: Subject


class Route(NamedTuple):
    """Where each of some references leads."""

    start: Cells
    legs: Sequence[Leg]
    empty: Array
    """The references that lead nowhere since they, or one further on, are empty."""
    lost: Array
    """The references that cannot be followed."""
    causes: Array
    """The unknown value that each of the lost stands for."""
    step: str = ""
    """What a value adds to the label of its reference, such as `->Value`. With none, it keeps its own label."""
    is_keyed: bool = False
    """Whether a reference may name several rows, as one with a `targetField` may."""


class _Part(NamedTuple):
    cells: Cells
    positions: Array


class _Gathered(Cells):
    """Values from the ends of the legs, and unknowns for what was lost, in the order of the references."""

    def __init__(self, route: Route, ends: list[Cells], many: bool) -> None:
        self._route, self.parts = route, []
        owners = []
        for leg, cells in zip(route.legs, ends, strict=True):
            references, positions = leg.references, leg.rows
            if cells.rows() is not None:
                chosen, positions = members_of(leg.rows, cells.rows(), cells.row_count)
                references = pc.take(references, chosen)
            owners.append(references)
            self.parts.append(_Part(cells, positions))
        many = many or route.start.many or any(cells.many for cells in ends)
        empty = route.empty[:0] if many else route.empty  # Among many values, an empty reference adds none.
        picks = pa.concat_arrays([*owners, route.lost, empty])
        self._order = pc.sort_indices(picks)
        found = [pc.take(cells.raw, positions) for cells, positions in self.parts]
        raw = self._in_order([*found, route.causes, pa.repeat(text(NOTHING), len(empty))])
        super().__init__(
            raw,
            _common_type(ends),
            exact=bool(ends) and all(cells.exact for cells in ends),
            parent=route.start,
            picks=pc.take(picks, self._order) if many else None,
            many=many,
        )

    def _in_order(self, pieces: list[Array]) -> Array:
        return pc.take(pa.concat_arrays(pieces), self._order)

    def gather(self, truths: list[Array]) -> Array:
        """From a truth for each value at the end of each leg, one for each of these."""
        found = [pc.take(each, part.positions) for each, part in zip(truths, self.parts, strict=True)]
        return self._in_order([*found, pa.nulls(len(self) - sum(map(len, found)), pa.bool_())])

    def reached_through(self, positions: list[int]) -> list[str]:
        if not self._route.step:
            return super().reached_through(positions)
        references = positions if self.picks is None else arrays.values_at(self.picks, positions)
        return [(name or "").lower() for name in arrays.values_at(scalars.words(self._route.start), references)]

    def labels(self, positions: list[int]) -> list[str]:
        starts = list(accumulate((len(part.positions) for part in self.parts), initial=0))
        references = positions if self.picks is None else arrays.values_at(self.picks, positions)
        labels = []
        indices = arrays.values_at(self._order, positions)
        for above, index in zip(self._route.start.labels(references), indices, strict=True):
            leg = bisect_right(starts, index) - 1
            if leg == len(self.parts):
                labels.append(above + self._route.step)
            else:
                cells, found = self.parts[leg]
                [own] = cells.labels([found[index - starts[leg]].as_py()])
                labels.append(f"{above}->{own}" if self._route.step else own)
        return labels


def _common_type(ends: list[Cells]) -> FieldType:
    """Text with no types is a collection if its whole column is, whichever rows the references pick."""
    if ends and ends[0].kind is not Kind.UNTYPED and all(cells.type == ends[0].type for cells in ends):
        return ends[0].type
    return FieldType(Kind.ARRAY, element=UNTYPED) if any(map(compound.is_collection, ends)) else UNTYPED


class Reached(Subject):
    def __init__(self, scope: Scope, table: Table, path: str, route: Route, *, many: bool = False) -> None:
        self.route, self._fields = route, [leg.field for leg in route.legs]
        followed = sum(len(leg.references) for leg in route.legs) + len(route.lost) + len(route.empty)
        self._many = many or followed > len(route.start)
        rules = {id(rule): rule for field in self._fields for rule in field.column_rules}
        super().__init__(scope, table, path, self._gathered(lambda field: field.cells), list(rules.values()))
        if route.start.rows() is None and len(route.empty):
            self.idle_rows = arrays.marked(route.empty, len(table))

    def _gathered(self, level: Callable[[Subject], Cells]) -> _Gathered:
        return _Gathered(self.route, [level(field) for field in self._fields], self._many)

    @property
    def is_packed(self) -> bool:
        return any(field.is_packed for field in self._fields)

    @property
    def is_collection(self) -> bool:
        return self.cells.many or not self.ends_in_one_value

    @property
    def ends_in_one_value(self) -> bool:
        return not any(field.is_collection for field in self._fields)

    def parts(self) -> Cells:
        return self._gathered(lambda field: field.parts())

    @remembered
    def values(self) -> _Gathered:
        if isinstance(self.cells, _Gathered) and all(field.values() is field.cells for field in self._fields):
            return self.cells
        return self._gathered(lambda field: field.values())

    def truths_where_stored(self, read: Callable[[Subject], Array]) -> Array:
        return self.values().gather([field.truths_where_stored(read) for field in self._fields])

    def elements(self, operator: str) -> Cells:
        return Subject.elements(self._as_collection(), operator)

    def sizes(self, operator: str) -> tuple[Cells, Array]:
        return Subject.sizes(self._as_collection(), operator)

    @remembered
    def _as_collection(self) -> "Reached":
        """The rows that share a key are a collection, also where each key happens to have only one."""
        if self.route.is_keyed and not self.is_collection:
            return Reached(self.scope, self.table, self.path, self.route, many=True)
        return self

    def why_unknown(self, row: int) -> Reason | None:
        """The cause of a row's first unknown value, for a test that judges the row's values together."""
        position = self._first_unknowns().get(row)
        return None if position is None else unreadable(self.values(), position)

    @remembered
    def _first_unknowns(self) -> dict[int, int]:
        positions = arrays.positions_of(pc.is_null(self.values().text()))[::-1]
        return dict(zip(self.values().rows_of(positions), positions, strict=True))

    @remembered
    def one_for_each_reference(self) -> Cells:
        """The values, with `NOTHING` for an empty reference, and an unknown for one that names several rows."""
        values, start = self.values(), self.route.start
        if values.picks is None:
            return values
        raw = pc.if_else(arrays.repeated(values.picks), text(_SEVERAL), values.raw)
        raw = pc.fill_null(pc.take(raw, arrays.invert_positions(values.picks, len(start))), text(NOTHING))
        return Cells(raw, values.type, exact=values.exact, parent=start, many=start.many)
