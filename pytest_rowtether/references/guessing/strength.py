"""Tells a reference from a chance match, and an optional reference from one that a row forgot."""

import re
from enum import IntEnum
from typing import NamedTuple

from pytest_rowtether.references import words
from pytest_rowtether.references.guessing.matching import Match, is_own_id
from pytest_rowtether.references.guessing.readings import Reading
from pytest_rowtether.references.known_tables import are_alike
from pytest_rowtether.references.mentions import evidence
from pytest_rowtether.unreal.values import Kind

_AMOUNT = re.compile(
    "amount|chance|cost|count|damage|e?xp|gold|length|max|min|num(ber)?|price|quantity|rate|size|time|total"
)
_PLACES_IN_LISTS = frozenset({"index", "idx"})
_PROGRESSION = re.compile("require(d|ment)?|unlock(ed)?|next|prev(ious)?|parent|prerequisite|upgrade")
_SPECIAL_VALUE = re.compile("all|any|auto|default|empty|end|exit|max|nil|nothing|random|self|start")
"""Code tends to give these a meaning of their own."""
_FEWEST_TO_SHOW_A_HABIT = 5
_ALWAYS_A_HABIT = 10
_ROWS_PER_STRAY = 3
"""With fewer, a column more likely holds free text of which some happens to be rows."""


class Strength(IntEnum):
    CHANCE = 0
    WEAK = 1
    STRONG = 2


class Emptiness(NamedTuple):
    nullable: bool
    empty_values: list[str]
    is_doubtful: bool
    """An empty value would fail, in a column too short to show that it is a mistake."""


def emptiness(match: Match) -> Emptiness:
    """Empty values are allowed where they are a habit. A lone one is more likely the fault that the rule is for."""
    counts, blanks = match.reading.counts, match.reading.blanks
    total = len(match.reading.keys)

    def is_habit(count: int) -> bool:
        return count >= _ALWAYS_A_HABIT or (count >= 2 and count * 20 >= total)

    empties = blanks + sum(counts[word] for word in match.words_for_none)
    if empties == 1 and (match.is_chain or _ends_a_progression(match.reading)):
        return Emptiness(True, match.words_for_none, False)
    empty_values = [word for word in match.words_for_none if is_habit(counts[word])]
    nullable = bool(empty_values) or is_habit(blanks) or (match.is_chain and blanks > 0)
    return Emptiness(nullable, empty_values, empties > 0 and not nullable and total < _FEWEST_TO_SHOW_A_HABIT)


def _ends_a_progression(reading: Reading) -> bool:
    """The first region requires nothing, and the last leads nowhere."""
    return reading.is_empty_at_an_end and any(map(_PROGRESSION.fullmatch, reading.label_words))


def strength(match: Match) -> Strength:
    """Of the match as a column rule. A strong one is weak if the rule might fail rows that are right."""
    found = _evidence(match)
    is_risky = found is Strength.STRONG and (_is_target_in_doubt(match) or emptiness(match).is_doubtful)
    return Strength.WEAK if is_risky else found


def can_be_judged(match: Match) -> bool:
    """Whether a value that is no row deserves a Warning, although no rule declares the field."""
    if (
        _evidence(match) is not Strength.STRONG
        or match.best.indirectness
        or match.reading.split
        or match.reading.extract
    ):
        return False
    is_mostly_rows = len(match.missing) * _ROWS_PER_STRAY <= len(match.found)
    return not match.missing or (is_mostly_rows and not _is_target_in_doubt(match))


def _evidence(match: Match) -> Strength:
    if not match.found or match.share < 0.5:
        return Strength.WEAK if _is_named_as_one(match) else Strength.CHANCE
    return _of_numbers(match) if all(map(words.is_integer, match.found)) else _of_words(match)


def _topicality(match: Match) -> int:
    return max(match.ranks[target].topicality for target in match.chosen)


def _is_named_as_one(match: Match) -> bool:
    """`RewardItemId` is worth showing even if few of its values are items: they may all be wrong."""
    reading = match.reading
    if (
        _topicality(match) < 2
        or reading.kind in (Kind.ENUM, Kind.TEXT)
        or not _PLACES_IN_LISTS.isdisjoint(reading.label_words)
    ):
        return False
    return words.says_id(reading.spot.label) and not is_own_id(reading) and bool(match.missing)


def _values_speak(match: Match) -> bool:
    """Whether the values alone, with no help from the field's name, are too good to be chance."""
    neighbours = evidence.Neighbours(len(match.found) + len(match.missing), match.found, match.best.numbered_rows)
    return evidence.is_reference(match.reading.spot, neighbours, is_topic=False)


def _of_numbers(match: Match) -> Strength:
    """Counts and prices match a numbered table by chance, so the name has to agree unless the numbers are unusual."""
    reading, topicality = match.reading, _topicality(match)
    if match.found <= words.NO_ROW:
        return Strength.CHANCE
    says_id = words.says_id(reading.spot.label)
    if not says_id and any(map(_AMOUNT.fullmatch, reading.label_words)):
        return Strength.CHANCE
    are_unusual = 2 * sum(map(match.best.is_telling, match.found)) >= len(match.found)
    is_sure_id = says_id and (are_unusual or _PLACES_IN_LISTS.isdisjoint(reading.label_words))
    if topicality and is_sure_id + are_unusual + (topicality == 2) >= 2:
        return Strength.STRONG if are_unusual or match.share >= 0.6 else Strength.WEAK
    if _values_speak(match):
        return Strength.STRONG if says_id or len(match.found) >= 4 else Strength.WEAK
    return Strength.WEAK if (topicality == 2) + are_unusual + says_id + bool(topicality) >= 2 else Strength.CHANCE


def _of_words(match: Match) -> Strength:
    reading, topicality, count = match.reading, _topicality(match), len(match.found)
    if reading.kind in (Kind.ENUM, Kind.TEXT) or reading.repeats_row_names:  # Such words match by chance.
        if topicality <= reading.repeats_row_names or match.share < 0.75:
            return Strength.CHANCE
        is_sure = reading.kind is not Kind.TEXT and topicality == 2 and count >= 2
        return Strength.STRONG if is_sure and (reading.kind is not Kind.ENUM or not match.missing) else Strength.WEAK
    says_id = words.says_id(reading.spot.label)
    if topicality:
        is_sure = count >= 2 or (not match.missing and (says_id or topicality == 2))
        is_named = says_id or topicality == 2 or match.share >= 0.75
        return Strength.STRONG if is_sure and is_named else Strength.WEAK
    if match.best.field and not (says_id or _values_speak(match)):
        return Strength.CHANCE
    if match.share >= 0.75 and _values_speak(match):
        return Strength.STRONG
    shares_a_word = not reading.label_words.isdisjoint(words.topics_of(match.best.table))
    return Strength.WEAK if says_id or shares_a_word or (count >= 2 and match.share >= 2 / 3) else Strength.CHANCE


def _is_target_in_doubt(match: Match) -> bool:
    """Whether the field is a reference, and yet the rule might name the wrong table or fail rows that are right."""
    best, rank = match.best, match.ranks[match.best]
    leaves = {leaf for target in match.chosen for leaf in target.table.leaves()}
    rivals = [target for target in match.held if target not in match.chosen and not leaves >= {*target.table.leaves()}]
    is_tied = any(match.ranks[rival][:3] == rank[:3] and not are_alike(rival.table, best.table) for rival in rivals)
    is_named_otherwise = any(
        match.ranks[rival].topicality > _topicality(match) for rival in rivals if match.held[rival]
    )
    elsewhere = {name for rival in rivals for name in match.missing & match.held[rival] if not words.is_integer(name)}
    is_stretched = any(
        len(match.held[other] - match.held[best]) < 2 and not are_alike(best.table, other.table)
        for other in match.chosen[1:]
    )
    return (
        is_tied
        or is_named_otherwise
        or is_stretched
        or len(elsewhere) * 2 > max(len(match.missing), 2)
        or any(map(_SPECIAL_VALUE.fullmatch, match.missing))
    )
