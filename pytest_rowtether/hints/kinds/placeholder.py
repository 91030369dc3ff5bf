"""A text that is left as "Default" or "TODO", where the other rows have their own."""

from collections.abc import Iterator

import pyarrow.compute as pc

from pytest_rowtether.habits.columns import Column, Content
from pytest_rowtether.habits.naming import long_words, words_at
from pytest_rowtether.hints.edited import EditedColumn
from pytest_rowtether.hints.kind import HintKind
from pytest_rowtether.hints.slip import Slip, slip_at
from pytest_rowtether.references import words
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array

_PLACEHOLDER = "In {rows}, {field} is {value:quoted}, which looks like a placeholder."

_WORDS = r"default|todo|tbd|tba|fixme|placeholder|temp|test|dummy|untitled|unnamed|new ?row|asdf?|xxx+"
_PATTERN = rf"^\W*(?:(?:{_WORDS})[ _]?(?:name|text|title|description)?[\W_\d]*$|(?:todo|fixme):|lorem ipsum)"
_MOST_ROWS = 100


def _find(edited: EditedColumn) -> Iterator[Slip]:
    column = edited.column
    if column.content is not Content.TEXT or words.says_row(column.member):  # A row may be named Default.
        return
    fresh = arrays.where(edited.is_fresh)
    if not len(found := pc.filter(fresh, _are_placeholders(column, pc.take(column.filled_keys, fresh)))):
        return
    is_placeholder = _are_placeholders(column, column.filled_keys)
    others = pc.filter(column.filled_keys, pc.invert(is_placeholder))
    # Where values repeat, as the names of slots and sections do, Default is one of them.
    is_own = len(pc.unique(others)) * 3 >= len(others) * 2
    if is_own and len(others) >= is_placeholder.true_count:
        positions = found[:_MOST_ROWS].to_pylist()
        # The row Health may well have the Name that new rows start with, if that is Health.
        names = zip(positions, column.row_names(positions), strict=True)
        if positions := [at for at, name in names if not long_words(name) & words_at(column, at)]:
            yield slip_at(column, positions, _PLACEHOLDER, support=len(others))


def _are_placeholders(column: Column, keys: Array) -> Array:
    """The field's own name is one too, and so is the text that a new row starts with."""
    default = column.cells.type.default
    is_worded = isinstance(default, str) and default.lower() not in words.NO_ROW and not default.isdigit()
    own = arrays.strings(map(arrays.fold_word, [column.member, str(default) if is_worded else ""]))
    return pc.or_(pc.match_substring_regex(keys, _PATTERN), pc.is_in(keys, own))


KIND = HintKind("placeholder", worth=0.9, in_column=_find)
