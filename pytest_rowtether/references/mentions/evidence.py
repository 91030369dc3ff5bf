"""Weighs whether a mention names a row of a table.

Two signs tell a use from chance: what else its spot holds, and how the spot and the name are spelled.
"""

from collections.abc import Sequence, Set
from enum import Enum, auto
from typing import NamedTuple

from pytest_rowtether.facts.spots import Spot
from pytest_rowtether.references import words
from pytest_rowtether.references.mentions.mention import Mention
from pytest_rowtether.results.use import Certainty
from pytest_rowtether.tables.table import Table


class Fit(NamedTuple):
    """How well a table explains a spot. Of two tables that have a name, the one with the greater fit is meant."""

    rows: int
    """How many of the other values there are its rows."""
    topicality: int


class Neighbours(NamedTuple):
    """The other values at a spot. Beside `Grant("axe")`, they are the "saw" and "rope" of other calls of `Grant`."""

    total: int
    rows: Set[str]
    """Those that are rows of the table."""
    table_size: int

    def include_rows(self, fewest: int, share: float) -> bool:
        return len(self.rows) >= max(fewest, share * self.total)


class Sign(Enum):
    """What makes a use likely."""

    NEIGHBOURS = auto()
    LABEL = auto()
    NAME = auto()


class Weight(NamedTuple):
    """How sure it is that a mention names a row and, if that is likely, why."""

    certainty: Certainty
    sign: Sign | None = None


POSSIBLE = Weight(Certainty.POSSIBLE)


class Weighed(NamedTuple):
    """A mention as judged against one table: `Grant("axe")` against DT_Items, say."""

    mention: Mention
    verdict: Weight
    fit: Fit
    rivals: dict[Table, Fit]
    """The project's other tables that have a row of that name."""


def topic_at(spot: Spot) -> str:
    return words.topic_of(spot.label) or words.topic_of(spot.context)


def topicality(spot: Spot, table: Table) -> int:
    """How closely a spot is named after a table. `ItemId` has 2 for DT_Items, 1 for DT_ItemIcons and 0 for DT_Npcs."""
    return words.topics_of(table).get(topic_at(spot), 0)


def is_reference(spot: Spot, values: Neighbours, is_topic: bool) -> bool:
    """Whether a column, most of whose values are rows of a table, is meant to hold them."""
    if all(map(words.is_integer, values.rows)):
        return _are_unusual_rows(values) or (is_topic and words.says_id(spot.label))
    if is_topic:
        return True
    if all(map(words.is_placeholder, values.rows)) or words.has_other_meaning(spot.label):
        return False
    has_second_sign = words.says_id(spot.label) or all(map(words.is_distinctive, values.rows))
    return len(values.rows) >= (2 if has_second_sign else 3)


def weigh(name: str, spot: Spot, groups: Sequence[Neighbours], is_topic: bool) -> Weight | None:
    """`groups` are the neighbours in the same file, then in all. None for a number that nothing speaks for."""
    if words.is_integer(name):
        return None if spot.is_foreign else _weigh_number(name, spot, groups, is_topic)
    if spot.is_foreign:
        return POSSIBLE
    is_guarded = words.has_other_meaning(spot.label) and not is_topic
    if any(_are_rows(neighbours, is_guarded or spot.is_shared, is_topic) for neighbours in groups):
        return Weight(Certainty.LIKELY, Sign.NEIGHBOURS)
    if is_guarded or (not spot.is_shared and all(_are_no_rows(neighbours) for neighbours in groups[-1:])):
        return POSSIBLE
    if (is_topic or words.says_row(spot.label)) and not words.is_placeholder(name):
        return Weight(Certainty.LIKELY, Sign.LABEL)
    return Weight(Certainty.LIKELY, Sign.NAME) if words.is_distinctive(name) else POSSIBLE


def _are_rows(neighbours: Neighbours, is_doubtful: bool, is_topic: bool) -> bool:
    if not is_topic and all(map(words.is_placeholder, neighbours.rows)):
        return False
    return neighbours.include_rows(2, 0.75) if is_doubtful else neighbours.include_rows(1, 0.5)


def _are_no_rows(neighbours: Neighbours) -> bool:
    """As the sounds are in `Play("iron_boots"); Play("door_creak"); Play("wind_howl");`."""
    return neighbours.total >= 2 and not neighbours.include_rows(1, 0.1)


def _are_unusual_rows(neighbours: Neighbours) -> bool:
    unusual = sum(words.is_unusual_number(row, neighbours.table_size) for row in neighbours.rows)
    return neighbours.include_rows(2, 0.8) and 2 * unusual >= max(len(neighbours.rows), 4)


def _weigh_number(name: str, spot: Spot, groups: Sequence[Neighbours], is_topic: bool) -> Weight | None:
    """Small numbers are rows of any numbered table, so neighbours alone prove nothing unless they are unusual."""
    if any(map(_are_unusual_rows, groups)):
        return Weight(Certainty.LIKELY, Sign.NEIGHBOURS)
    label, others = words.words_of(spot.label), groups[-1]
    says_id, is_unusual = words.says_id(spot.label), words.is_unusual_number(name, others.table_size)
    says_row = label[-2:] == ("row", "name") or (is_unusual and words.says_row(spot.label))
    if not says_row and says_id + is_unusual + is_topic < 2:
        return None
    # An index may as well be a place in a list, and an id that is named after no table may be any table's.
    needs_rows = 2 if label[-1:] in (("index",), ("idx",)) else int(not (is_topic or says_row))
    is_likely = name not in words.NO_ROW and others.include_rows(needs_rows, 0.5)
    return Weight(Certainty.LIKELY, Sign.LABEL) if is_likely else POSSIBLE
