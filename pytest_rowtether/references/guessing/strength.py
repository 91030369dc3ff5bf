"""Tells a reference from a chance match."""

import re
from enum import IntEnum

from pytest_rowtether.references import words
from pytest_rowtether.references.guessing.emptiness import emptiness
from pytest_rowtether.references.guessing.matching import Match
from pytest_rowtether.references.guessing.naming import closeness, extends, is_own_id
from pytest_rowtether.references.guessing.readings import Reading
from pytest_rowtether.references.known_tables import share_a_struct
from pytest_rowtether.references.mentions import evidence
from pytest_rowtether.unreal.values import Kind

_AMOUNT = re.compile(
    "amount|chance|cost|count|damage|e?xp|gold|length|max|min|num(ber)?|price|quantity|rate|size|time|total"
)
_PLACES_IN_LISTS = frozenset({"index", "idx"})
_SPECIAL_VALUE = re.compile("all|any|auto|default|empty|end|exit|max|nil|nothing|random|self|start")
"""Code tends to give these a meaning of their own."""
_ROWS_PER_STRAY = 3
"""With fewer, a column more likely holds free text of which some happens to be rows."""


class Strength(IntEnum):
    CHANCE = 0
    WEAK = 1
    STRONG = 2


def strength(match: Match) -> Strength:
    """Of the match as a column rule. A strong one is weak if the rule might fail rows that are right."""
    found = _evidence(match)
    is_risky = found is Strength.STRONG and (_is_target_in_doubt(match) or emptiness(match).is_doubtful)
    return Strength.WEAK if is_risky else found


def is_sure(match: Match) -> bool:
    """Whether the field is a reference, and into this target, however many of its values are broken."""
    return _evidence(match) is Strength.STRONG and not _is_target_in_doubt(match)


def can_be_judged(match: Match) -> bool:
    """Whether a value that is no row deserves a Warning, although no rule declares the field."""
    if not match.missing:
        return _evidence(match) is Strength.STRONG
    return is_sure(match) and len(match.missing) * _ROWS_PER_STRAY <= len(match.found)


def _evidence(match: Match) -> Strength:
    if is_own_id(match.reading) and not _is_named_after_target(match):
        return _of_shared_id(match)
    if not match.found or match.share < 0.5:
        return Strength.WEAK if _is_named_as_one(match) or _has_several_ids(match) else Strength.CHANCE
    found = _of_numbers(match) if all(map(words.is_integer, match.found)) else _of_words(match)
    return min(found, Strength.WEAK) if match.best.is_type_column and match.share < 0.75 else found


def _is_named_after_target(match: Match) -> bool:
    return closeness(match.reading, match.best.table) > max(closeness(match.reading, match.reading.table), (0, 0))


def _of_shared_id(match: Match) -> Strength:
    """Of a table's own id that another table has too. Only the tables' names can show which follows which."""
    if match.share < 0.75 or sum(map(match.best.is_telling, match.found)) < 2:
        return Strength.CHANCE
    return Strength.STRONG if extends(match.reading.table, match.best.table) else Strength.WEAK


def _has_several_ids(match: Match) -> bool:
    """Numbers such as 20107 are no chance, even if many others beside them are no rows."""
    ids = sum(words.is_integer(name) and match.best.is_telling(name) for name in match.found)
    return ids >= 3 and match.share >= 0.25 and not _is_amount(match.reading)


def _is_amount(reading: Reading) -> bool:
    return not words.says_id(reading.spot.label) and any(map(_AMOUNT.fullmatch, reading.label_words))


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
    if not match.found and closeness(reading, reading.table)[0] == 2:
        return False  # It is named after its own table as well.
    return words.says_id(reading.spot.label) and not is_own_id(reading) and bool(match.missing)


def _values_speak(match: Match) -> bool:
    """Whether the values alone, with no help from the field's name, are too good to be chance."""
    neighbours = evidence.Neighbours(len(match.found) + len(match.missing), match.found, match.best.numbered_rows)
    return evidence.is_reference(match.reading.spot, neighbours, is_topic=False)


def _of_numbers(match: Match) -> Strength:
    """Counts and prices match a numbered table by chance, so the name has to agree unless the numbers are unusual."""
    reading, topicality = match.reading, _topicality(match)
    if match.found <= words.NO_ROW or _is_amount(reading):
        return Strength.CHANCE
    says_id = words.says_id(reading.spot.label)
    are_unusual = 2 * sum(map(match.best.is_telling, match.found)) >= len(match.found)
    is_sure_id = says_id and (are_unusual or _PLACES_IN_LISTS.isdisjoint(reading.label_words))
    if topicality and is_sure_id + are_unusual + (topicality == 2) >= 2:
        return Strength.STRONG if are_unusual or match.share >= 0.6 or len(match.found) >= 3 else Strength.WEAK
    if _values_speak(match):
        return Strength.STRONG if says_id or len(match.found) >= 4 else Strength.WEAK
    if _has_several_ids(match):
        return Strength.STRONG if says_id and match.share >= 0.6 else Strength.WEAK
    return Strength.WEAK if (topicality == 2) + are_unusual + says_id + bool(topicality) >= 2 else Strength.CHANCE


def _of_words(match: Match) -> Strength:
    reading, topicality, count = match.reading, _topicality(match), len(match.found)
    if reading.kind in (Kind.ENUM, Kind.TEXT) or reading.outline.repeats_row_names:  # Such words match by chance.
        if (
            topicality <= (reading.outline.repeats_row_names and not words.says_id(reading.spot.label))
            or match.share < 0.75
        ):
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
    is_tied = any(
        match.ranks[rival].ties_with(rank) and not share_a_struct(rival.table, best.table) for rival in rivals
    )
    is_named_otherwise = any(
        match.ranks[rival].topicality > _topicality(match) for rival in rivals if match.held[rival]
    )
    elsewhere = {name for rival in rivals for name in match.missing & match.held[rival] if not words.is_integer(name)}
    is_stretched = match.without_stretch().chosen != match.chosen
    # Arena_Heroes may list the same heroes as Heroes, and yet be read instead of it.
    own = match.reading.table
    is_copy = is_own_id(match.reading) and closeness(match.reading, own)[0] == 2 and len(own) == len(best.table)
    return (
        is_tied
        or is_copy
        or is_named_otherwise
        or is_stretched
        or len(elsewhere) * 2 > max(len(match.missing), 2)
        or any(map(_SPECIAL_VALUE.fullmatch, match.missing))
    )
