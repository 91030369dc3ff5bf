"""The habit of naming a row's values after the row: `T_Pike_Icon` in the row Pike."""

from typing import NamedTuple

import pyarrow.compute as pc

from pytest_rowtether.habits.columns import Column, Content
from pytest_rowtether.references import words
from pytest_rowtether.tables import arrays

_SAMPLE = 200
_SHORTEST_WORD = 3


class Tally(NamedTuple):
    kept: int
    tried: int


def telling_words(name: str) -> set[str]:
    """`green` and `ball`, of `BP_GreenBall_02`."""
    return {word for word in words.words_of(name) if len(word) >= _SHORTEST_WORD or not word.isascii()}


def words_at(column: Column, position: int) -> set[str]:
    return telling_words(column.shown(position))


def named_after_rows(column: Column, without: int) -> Tally:
    """How many of the first values, less one, share a word with the name of their row that tells it from some other."""
    positions = [at for at in arrays.where(pc.is_valid(column.filled_keys))[:_SAMPLE].to_pylist() if at != without]
    names = [telling_words(name) for name in column.row_names([without, *positions])]
    common = set.intersection(*names)
    kept = sum(bool(words_at(column, at) & (own - common)) for at, own in zip(positions, names[1:], strict=True))
    return Tally(kept if column.content is not Content.NUMBER else 0, len(positions))
