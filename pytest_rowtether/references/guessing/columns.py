"""Guessed references value by value, and those of them that are sure enough to judge with no rule."""

from functools import cached_property

import pyarrow.compute as pc

from pytest_rowtether.memo import remembered
from pytest_rowtether.references import words
from pytest_rowtether.references.guessing import guessed_references
from pytest_rowtether.references.guessing.matching import Match
from pytest_rowtether.references.guessing.strength import can_be_judged
from pytest_rowtether.references.known_tables import share_a_struct
from pytest_rowtether.references.mentions.in_tables import Column
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array


class GuessedColumn:
    def __init__(self, match: Match) -> None:
        self.match, self.target = match, match.best.table

    @cached_property
    def column(self) -> Column:
        return Column(self.match.reading.table, self.match.reading.path, self.match.reading.values)

    @cached_property
    def filled(self) -> Array:
        """Whether each value names anything."""
        keys, none = self.match.reading.keys, [*words.NO_ROW, *self.match.words_for_none]
        return pc.and_not(pc.is_valid(keys), pc.is_in(keys, arrays.strings(none)))

    @cached_property
    def strays(self) -> Array:
        """Whether each value is filled and is no row. Games split one list among tables of one struct."""
        match, strays = self.match, self.filled
        siblings = (
            each for each in match.held if each.way == match.best.way and share_a_struct(each.table, self.target)
        )
        for target in {*match.chosen, *siblings}:
            strays = pc.and_(strays, pc.is_null(arrays.look_up(match.reading.keys, target.keys)))
        return strays


@remembered
def guessed_columns(scope: Scope) -> list[GuessedColumn]:
    return [GuessedColumn(match.without_stretch()) for match in guessed_references(scope)]


def judged_columns(scope: Scope) -> list[GuessedColumn]:
    return [column for column in guessed_columns(scope) if can_be_judged(column.match)]
