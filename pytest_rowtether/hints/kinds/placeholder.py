"""A text that is left as "Default" or "TODO", where the other rows have their own."""

from collections.abc import Iterator

import pyarrow.compute as pc

from pytest_rowtether.habits.columns import Content
from pytest_rowtether.hints.edited import EditedColumn
from pytest_rowtether.hints.kind import HintKind
from pytest_rowtether.hints.slip import Slip, slip_at
from pytest_rowtether.references import words
from pytest_rowtether.tables import arrays

_PLACEHOLDER = "In {rows}, {field} is {value:quoted}, which looks like a placeholder."

_WORDS = r"default|todo|tbd|tba|fixme|placeholder|temp|test|dummy|untitled|unnamed|new ?row|asdf?|xxx+"
_PATTERN = rf"^\W*(?:(?:{_WORDS})[ _]?(?:name|text|title|description)?[\W_\d]*$|(?:todo|fixme):|lorem ipsum)"


def _find(edited: EditedColumn) -> Iterator[Slip]:
    column = edited.column
    if column.content is not Content.TEXT or words.says_row(column.member):  # A row may be named Default.
        return
    fresh = arrays.where(edited.is_fresh)
    if not len(found := pc.filter(fresh, pc.match_substring_regex(pc.take(column.keys, fresh), _PATTERN))):
        return
    is_placeholder = pc.match_substring_regex(column.filled_keys, _PATTERN)
    others = pc.filter(column.filled_keys, pc.invert(is_placeholder))
    # Where values repeat, as the names of slots and sections do, Default is one of them.
    is_own = len(pc.unique(others)) * 5 >= len(others) * 4
    if is_own and len(others) >= is_placeholder.true_count:
        yield slip_at(column, found.to_pylist(), _PLACEHOLDER, support=len(others))


KIND = HintKind("placeholder", worth=0.9, in_column=_find)
