"""Tells an optional reference from one that a row forgot."""

import re
from typing import NamedTuple

import pyarrow.compute as pc

from pytest_rowtether.references import words
from pytest_rowtether.references.guessing.matching import Match
from pytest_rowtether.references.guessing.readings import WORDS_FOR_NONE, Reading
from pytest_rowtether.rules.links import can_name_rows
from pytest_rowtether.rules.packing import names_nothing
from pytest_rowtether.tables.cells import compound

_PROGRESSION = re.compile("require(d|ment)?|unlock(ed)?|next|prev(ious)?|parent|prerequisite|upgrade")
_FEWEST_TO_SHOW_A_HABIT = 5
_ALWAYS_A_HABIT = 10


class Emptiness(NamedTuple):
    nullable: bool
    empty_values: list[str]
    is_doubtful: bool
    """An empty value would fail, in a column too short to show that it is a mistake."""


def emptiness(match: Match) -> Emptiness:
    """Empty values are allowed where they are a habit. A lone one is more likely the fault that the rule is for."""
    counts, blanks = match.reading.tally.counts, match.reading.tally.blanks
    total = match.reading.outline.size

    def is_habit(count: int) -> bool:
        return count >= _ALWAYS_A_HABIT or (count >= 2 and count * 20 >= total)

    empties = blanks + sum(counts[word] for word in match.words_for_none)
    ends_a_chain = empties == 1 and (match.is_chain or _ends_a_progression(match.reading))
    if ends_a_chain or _has_alternative(match.reading):
        return Emptiness(True, match.words_for_none, False)
    empty_values = [word for word in match.words_for_none if is_habit(counts[word])]
    nullable = bool(empty_values) or is_habit(blanks) or (match.is_chain and blanks > 0)
    return Emptiness(nullable, empty_values, empties > 0 and not nullable and total < _FEWEST_TO_SHOW_A_HABIT)


def _ends_a_progression(reading: Reading) -> bool:
    """The first region requires nothing, and the last leads nowhere."""
    return reading.tally.is_empty_at_an_end and any(map(_PROGRESSION.fullmatch, reading.label_words))


def _has_alternative(reading: Reading) -> bool:
    """`TargetItemId` and `TargetNpcId` are alternatives if no row fills both, even if no row fills the second yet."""
    table, path = reading.table, reading.path
    if path not in table.fields or reading.values.many:
        return False
    filled = pc.invert(names_nothing(reading.values, WORDS_FOR_NONE))
    others = (table.cells(field) for field in table.fields if _share_a_role(path, field))
    singles = (cells for cells in others if can_name_rows(cells) and not compound.is_collection(cells))
    return any(not pc.and_not(filled, names_nothing(cells, WORDS_FOR_NONE)).true_count for cells in singles)


def _share_a_role(field: str, other: str) -> bool:
    """Whether both start with the same word, such as `Target`, and go on to name different things."""
    role, topics = words.words_of(field)[:1], {words.topic_of(field), words.topic_of(other)}
    is_alike = words.words_of(other)[:1] == role and words.says_id(field) == words.says_id(other)
    return is_alike and len(topics.difference(role)) == 2
