"""Rows and tables that are plainly not done yet, or not meant to be played. Their authors need no hint."""

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.habits.columns import Column, Content, columns_in
from pytest_rowtether.hints.edited import EditedTable
from pytest_rowtether.references import words
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.table import Table

_SCRATCH_WORDS = frozenset({"test", "testing", "temp", "tmp", "debug", "dummy", "wip", "placeholder", "dev"})
_NO_THING = frozenset({"none", "null", "empty", "nothing", "default", "invalid", "template"})
_SAMPLE = 100


def is_scratch(table: Table) -> bool:
    """Whether it is named like `DT_TestItems`, or lies among the editor's sandboxes for developers."""
    is_sandbox = table.package.lower().startswith("/game/developers/")
    return is_sandbox or not _SCRATCH_WORDS.isdisjoint(words.words_of(table.name))


def is_unfinished(edited: EditedTable, name: str) -> bool:
    """A row that was there before may be in the game already, however blank it is."""
    table, row = edited.table, edited.table.find_row(name)
    is_added = row is not None and not edited.old_rows[row].is_valid
    return has_scratch_name(table, name) or (is_added and _is_mostly_blank(table, row or 0))


def has_scratch_name(table: Table, name: str) -> bool:
    """The editor's `NewRow_3` counts only where most rows were given names."""
    own = set(words.words_of(name))
    if own == {"new", "row"}:
        return bool(pc.starts_with(table.keys(), "newrow").true_count * 2 <= len(table))
    return bool(own & _SCRATCH_WORDS) or bool(own and own <= _NO_THING)


def _is_mostly_blank(table: Table, row: int) -> bool:
    """Whether it leaves blank several, and at least half, of the columns that most other rows fill in."""
    rows = pc.unique(pa.concat_arrays([arrays.integers([row]), pa.arange(0, min(len(table), _SAMPLE))]))
    usual = blank = 0
    for column in (column for field in table.fields for column in columns_in(table, field, rows)):
        filled = set(pc.filter(column.rows, _is_set(column)).to_pylist())
        if len(filled - {row}) * 3 >= (len(rows) - 1) * 2 > 0:
            usual, blank = usual + 1, blank + (row not in filled)
    return blank >= 2 and blank * 2 >= usual


def _is_set(column: Column) -> Array:
    """Whether each value differs from what a new row starts with."""
    default = column.cells.type.default
    if column.content is Content.NUMBER:
        return pc.not_equal(column.numbers, float(default) if isinstance(default, int | float) else 0.0)
    starts = ["", "false" if default is None and column.content is Content.TRUTH else str(default).lower()]
    return pc.invert(pc.is_in(column.keys, arrays.strings(starts)))
