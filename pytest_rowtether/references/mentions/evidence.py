"""Weighs whether a mention names a row of a table.

Two signs tell a use from chance: what else its spot holds, and how the spot and the name are spelled.
"""

from collections.abc import Sequence, Set
from typing import NamedTuple

from pytest_rowtether.facts.spots import Spot
from pytest_rowtether.references import words
from pytest_rowtether.references.mentions.mention import Mention
from pytest_rowtether.results.use import Certainty
from pytest_rowtether.tables.table import Table


class Likelihood(NamedTuple):
    """How well a table explains the other values at a spot. Of two tables, the greater fit is the one meant."""

    rows: int
    """How many of them are its rows."""
    topicality: int


class Circle(NamedTuple):
    """The other values at a spot, within one file or more widely."""

    size: int
    rows: Set[str]
    """Those that are rows of the table."""
    table_size: int

    def has(self, count: int, share: float) -> bool:
        return len(self.rows) >= max(count, share * self.size)


class Weight(NamedTuple):
    certainty: Certainty
    reason: str = ""
    """Why it is likely: one of the three below."""


BY_NEIGHBOURS, BY_LABEL, BY_NAME = "neighbours", "label", "name"
POSSIBLE = Weight(Certainty.POSSIBLE)


class Weighed(NamedTuple):
    mention: Mention
    verdict: Weight
    fit: Likelihood
    rivals: dict[Table, Likelihood]
    """The project's other tables that have a row of that name."""


def topic_at(spot: Spot) -> str:
    return words.topic_of(spot.label) or words.topic_of(spot.context)


def topicality(spot: Spot, table: Table) -> int:
    """How closely a spot is named after a table. `ItemId` has 2 for DT_Items, 1 for DT_ItemIcons and 0 for DT_Npcs."""
    return words.topics_of(table).get(topic_at(spot), 0)


def is_reference(spot: Spot, values: Circle, is_topic: bool) -> bool:
    """Whether a column, most of whose values are rows of a table, is meant to hold them."""
    if all(map(words.is_integer, values.rows)):
        return _holds_unusual_rows(values) or (is_topic and words.says_id(spot.label))
    if is_topic:
        return True
    if all(map(words.is_placeholder, values.rows)) or words.has_other_meaning(spot.label):
        return False
    has_second_sign = words.says_id(spot.label) or all(map(words.is_distinctive, values.rows))
    return len(values.rows) >= (2 if has_second_sign else 3)


def weigh(name: str, spot: Spot, circles: Sequence[Circle], is_topic: bool) -> Weight | None:
    """None if it is a number that nothing speaks for."""
    if words.is_integer(name):
        return None if spot.is_foreign else _weigh_number(name, spot, circles, is_topic)
    if spot.is_foreign:
        return POSSIBLE
    is_guarded = words.has_other_meaning(spot.label) and not is_topic
    if any(_holds_rows(circle, is_guarded or spot.is_shared, is_topic) for circle in circles):
        return Weight(Certainty.LIKELY, BY_NEIGHBOURS)
    if is_guarded or (not spot.is_shared and all(_holds_other_things(circle) for circle in circles[-1:])):
        return POSSIBLE
    if (is_topic or words.says_row(spot.label)) and not words.is_placeholder(name):
        return Weight(Certainty.LIKELY, BY_LABEL)
    return Weight(Certainty.LIKELY, BY_NAME) if words.is_distinctive(name) else POSSIBLE


def _holds_rows(circle: Circle, is_doubtful: bool, is_topic: bool) -> bool:
    if not is_topic and all(map(words.is_placeholder, circle.rows)):
        return False
    return circle.has(2, 0.75) if is_doubtful else circle.has(1, 0.5)


def _holds_other_things(circle: Circle) -> bool:
    return circle.size >= 2 and not circle.has(1, 0.1)


def _holds_unusual_rows(circle: Circle) -> bool:
    unusual = sum(words.is_unusual_number(row, circle.table_size) for row in circle.rows)
    return circle.has(2, 0.8) and 2 * unusual >= max(len(circle.rows), 4)


def _weigh_number(name: str, spot: Spot, circles: Sequence[Circle], is_topic: bool) -> Weight | None:
    """Small numbers are rows of any numbered table, so neighbours alone prove nothing unless they are unusual."""
    if any(map(_holds_unusual_rows, circles)):
        return Weight(Certainty.LIKELY, BY_NEIGHBOURS)
    label, others = words.words_of(spot.label), circles[-1]
    says_id, is_unusual = words.says_id(spot.label), words.is_unusual_number(name, others.table_size)
    says_row = label[-2:] == ("row", "name") or (is_unusual and words.says_row(spot.label))
    if not says_row and says_id + is_unusual + is_topic < 2:
        return None
    # An index may as well be a place in a list, and an id that is named after no table may be any table's.
    needs_rows = 2 if label[-1:] in (("index",), ("idx",)) else int(not (is_topic or says_row))
    is_likely = name not in words.NO_ROW and others.has(needs_rows, 0.5)
    return Weight(Certainty.LIKELY, BY_LABEL) if is_likely else POSSIBLE
