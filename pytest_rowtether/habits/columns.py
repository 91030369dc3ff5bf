"""A table as columns of single values, however deep those lie in its structs and lists."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.references import words
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array, text
from pytest_rowtether.tables.cells import compound, scalars
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.cells.equality import identities
from pytest_rowtether.tables.cells.walk import walk
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import short_name
from pytest_rowtether.unreal.values import COLLECTIONS, NUMBERS, PATHS, Kind

_SINGLE_KINDS = frozenset(Kind) - COLLECTIONS - {Kind.STRUCT}
_MOST_MEMBERS = 200
"""In text with no types, each key of a map looks like a member."""
_SAMPLE = 50
_COORDINATES = frozenset({"x", "y", "z", "w", "r", "g", "b", "a", "pitch", "yaw", "roll"})


class Content(Enum):
    """What a column holds. Where there are no types, its first values decide."""

    NUMBER = auto()
    TRUTH = auto()
    CHOICE = auto()
    TAG = auto()
    ASSET = auto()
    TEXT = auto()


_CONTENTS = {
    **dict.fromkeys(NUMBERS, Content.NUMBER),
    **dict.fromkeys(PATHS, Content.ASSET),
    Kind.BOOL: Content.TRUTH,
    Kind.ENUM: Content.CHOICE,
    Kind.TAG: Content.TAG,
}


@dataclass(eq=False)
class Column:
    table: Table
    path: str
    """With no indices: `Rewards.Item`."""
    cells: Cells

    def __len__(self) -> int:
        return len(self.cells)

    @cached_property
    def rows(self) -> Array:
        """The row of each value. Those of one row stand together."""
        return pc.cast(self.cells.rows_at(pa.arange(0, len(self))), pa.int64())

    @cached_property
    def is_in_list(self) -> bool:
        """Whether some row has several of its values."""
        return self.cells.many and bool(pc.equal(self.rows[1:], self.rows[:-1]).true_count)

    @cached_property
    def keys(self) -> Array:
        """The values as rules compare them: empty for nothing, and null where unknown."""
        return identities(self.cells)

    @cached_property
    def filled_keys(self) -> Array:
        """`keys`, with null for nothing as well."""
        return arrays.only_where(self.keys, pc.not_equal(self.keys, text("")))

    @property
    def numbers(self) -> Array:
        return scalars.numbers(self.cells)

    @cached_property
    def content(self) -> Content:
        if self.cells.kind is not Kind.UNTYPED:
            return _CONTENTS.get(self.cells.kind, Content.TEXT)
        first = self.cells.subset(arrays.where(pc.is_valid(self.filled_keys))[:_SAMPLE])
        tests = {
            Content.NUMBER: pc.is_valid(scalars.numbers(first)),
            Content.TRUTH: pc.is_valid(scalars.truths(first)),
            Content.ASSET: pc.starts_with(scalars.words(first), "/"),
        }
        return next((content for content, fits in tests.items() if pc.all(fits).as_py()), Content.TEXT)

    @property
    def member(self) -> str:
        """The last name of its path."""
        return self.path.rpartition(".")[2]

    @property
    def is_label(self) -> bool:
        """Whether it is named like an id or a name."""
        return words.says_id(self.member) or words.words_of(self.member)[-1:] in (("name",), ("title",))

    @property
    def is_amount(self) -> bool:
        """Whether it holds numbers whose size means something, as that of an id or a coordinate does not."""
        is_coordinate = "." in self.path and self.member.lower() in _COORDINATES
        return self.content is Content.NUMBER and not (is_coordinate or words.says_id(self.member))

    def row_names(self, positions: list[int]) -> list[str]:
        return arrays.values_at(self.table.names, self.cells.rows_of(positions))

    def shown(self, position: int) -> str:
        """A value as a sentence gives it: `80` for `80.000000`, and an asset by its name."""
        one = self.cells.subset(arrays.integers([position]))
        word: str = scalars.words(one)[0].as_py() or ""
        if self.content is Content.NUMBER and "." in word and (number := scalars.numbers(one)[0].as_py()) is not None:
            return shown_number(number)
        if self.content is Content.ASSET and word.startswith("/"):
            return word.rpartition(".")[2] if word.startswith("/Script/") else short_name(word)
        return word

    def beside(self, name: str) -> Cells | None:
        """For each value, another member of the struct that holds it. None if it is in no struct."""
        steps, cells = [], self.cells
        while cells.parent is not None:
            steps.append(cells.picks)
            if cells.step == f".{self.member}":
                found = compound.member(cells.parent, name)
                for picks in reversed(steps):
                    found = found if picks is None else found.subset(picks)
                return found
            cells = cells.parent
        return None


def shown_number(number: float) -> str:
    """Without the noise that single precision adds: `2.1` for 2.0999999."""
    return f"{number:.0f}" if number.is_integer() and abs(number) < 1e15 else f"{number:.7g}"


def column_of(table: Table, field: str) -> Column:
    """A field's own cells, not taken apart."""
    return Column(table, field, table.cells(field))


def columns_in(table: Table, field: str, rows: "Array | None" = None) -> Iterator[Column]:
    """The columns within one field, of some rows or of all."""
    cells = table.cells(field) if rows is None else table.cells(field).subset(rows)
    found: dict[str, Column] = {}
    for path, part in islice(walk(cells, field, _SINGLE_KINDS), _MOST_MEMBERS):
        column = Column(table, path, part)
        # With no types, the blank cells of a column of lists come by themselves.
        if path not in found or _filled(found[path]) < _filled(column):
            found[path] = column
    return iter(found.values())


def _filled(column: Column) -> int:
    return len(column) - int(column.filled_keys.null_count)
