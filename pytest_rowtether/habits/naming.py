"""The habit of naming a row's values after the row: `T_Pike_Icon` in the row Pike."""

from typing import NamedTuple

import pyarrow.compute as pc

from pytest_rowtether.habits.columns import Column, Content
from pytest_rowtether.references import words
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array

_SAMPLE = 200
_SHORTEST_WORD = 3


class Tally(NamedTuple):
    """How many rows keep the habit, of those that were looked at."""

    kept: int
    tried: int


def long_words(name: str) -> set[str]:
    """`green` and `ball`, of `BP_GreenBall_02`."""
    return {word for word in words.words_of(name) if len(word) >= _SHORTEST_WORD or not word.isascii()}


def words_at(column: Column, position: int) -> set[str]:
    return long_words(column.shown(position))


def named_after_rows(column: Column, without: int) -> Tally:
    """How many of the first values, less one, share a word with the name of their row that tells it from some other."""
    positions = [at for at in arrays.where(pc.is_valid(column.filled_keys))[:_SAMPLE].to_pylist() if at != without]
    names = [long_words(name) for name in column.row_names([without, *positions])]
    common = set.intersection(*names)
    kept = sum(bool(words_at(column, at) & (own - common)) for at, own in zip(positions, names[1:], strict=True))
    return Tally(kept if column.content is not Content.NUMBER else 0, len(positions))


def choices_in_names(column: Column, first: Array) -> dict[int, list[str]]:
    """For a field of an enum: the entries that the names of some rows, `first` and the table's first, mention."""
    choices = {label: long_words(label) for label in column.cells.type.choices.values()}
    common = set.intersection(*choices.values()) if choices else set()
    telling = {label: own - common for label, own in choices.items() if own - common}
    rows = list(dict.fromkeys([*first[:_SAMPLE].to_pylist(), *range(min(len(column), _SAMPLE))]))
    names = map(long_words, column.row_names(rows))
    found = ([label for label, own in telling.items() if own <= name] for name in names)
    return {row: labels for row, labels in zip(rows, found, strict=True) if labels}
