"""Chooses the targets that best explain a field's names."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from pytest_rowtether.references import words
from pytest_rowtether.references.guessing.readings import WORDS_FOR_NONE, Reading
from pytest_rowtether.references.guessing.targets import TargetKeys, Targets, id_fields, stems_of
from pytest_rowtether.references.known_tables import are_alike
from pytest_rowtether.references.mentions import evidence
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.values import TableKind

_MOST_TARGETS = 8


class Rank(NamedTuple):
    """How well a target suits a field. The greater is the better."""

    names: int
    topicality: int
    directness: int
    is_composite: bool
    brevity: int
    """Fewer words in the table's name are better, so that DT_Items comes before DT_Items_Old."""
    nearness: int


@dataclass
class Match:
    reading: Reading
    held: dict[TargetKeys, set[str]]
    """The field's names that each possible target has, the best first."""
    ranks: dict[TargetKeys, Rank]
    chosen: list[TargetKeys]
    words_for_none: list[str]
    """Those among the field's names that are no rows."""
    found: set[str]
    missing: set[str]

    @property
    def best(self) -> TargetKeys:
        return self.chosen[0]

    @property
    def share(self) -> float:
        return len(self.found) / (len(self.found) + len(self.missing) or 1)

    @property
    def is_chain(self) -> bool:
        """Whether rows name others of their own table, so that some row has to name none."""
        return any(leaf.package == self.reading.table.package for leaf in self.best.table.leaves())


def topicality(reading: Reading, table: Table) -> int:
    """2 if the field is named after the table's rows, 1 if it is loosely, and else 0."""
    if direct := evidence.topicality(reading.spot, table):
        return direct
    if table.package == reading.table.package and evidence.topic_at(reading.spot) in words.CHAIN_WORDS:
        return 2
    return int(any(words.topics_of(table).get(word) == 2 for word in reading.label_words))


def is_own_id(reading: Reading) -> bool:
    """A tree's `ParentId` is no id of its own, even if some roots name themselves."""
    is_id = reading.path in id_fields(reading.table) and reading.distinct * 4 >= len(reading.table) * 3
    return (is_id or reading.repeats_row_names) and words.CHAIN_WORDS.isdisjoint(reading.label_words)


def _naming(reading: Reading, table: Table) -> tuple[int, int]:
    """`ItemId` is named after DT_Items more closely than after DT_ShopItems, and after that than DT_ItemStats."""
    return evidence.topicality(reading.spot, table), _brevity(table)


def _brevity(table: Table) -> int:
    return -sum(word in words.topics_of(table) for word in words.words_of(table.name))


def match(reading: Reading, targets: Targets, *, exhaustive: bool) -> Match | None:
    """`exhaustive` also takes the matches that are plainly chance, for a user who asks about this one field."""
    possible = targets.all if exhaustive else dict.fromkeys(_worth_trying(reading, targets))
    held = {target: target.among(reading.names) for target in possible if not _is_itself(reading, target)}
    held |= {target: target.among(reading.names) for target in _last_resorts(reading, held)}
    ranks = {target: _rank(reading, target, names) for target, names in held.items()}
    # A table that the field is named after counts even with none of its names, since every one may be wrong.
    kept = [target for target in held if held[target] or (ranks[target].topicality == 2 and not target.indirectness)]
    if not kept:
        return None
    kept.sort(key=lambda target: (not target.table.exact, len(target.table), target.table.package))
    kept.sort(key=ranks.__getitem__, reverse=True)
    if ranks[kept[0]].names * 2 < len(reading.names):  # The values settle nothing, so the field's name decides.
        kept.sort(key=lambda target: ranks[target].topicality < 2)
    held = {target: held[target] for target in kept}
    words_for_none = [word for word in WORDS_FOR_NONE if word in reading.names and word not in held[kept[0]]]
    names = reading.names.difference(words_for_none)
    chosen = _cover(held, names, ranks[kept[0]].topicality > 0)
    missing = names.difference(*(held[target] for target in chosen))
    return Match(reading, held, ranks, chosen, words_for_none, names - missing, missing)


def may_point_elsewhere(reading: Reading, targets: Targets) -> bool:
    """A table's own id does only if it is named more closely after another, as `MonsterId` is in DT_MonsterStats."""
    return not is_own_id(reading) or bool(_extended_tables(reading, targets))


def _named_targets(reading: Reading, targets: Targets) -> list[TargetKeys]:
    topics = evidence.topic_at(reading.spot), *sorted(reading.label_words)
    return [target for word in topics for target in targets.about(word)]


def _extended_tables(reading: Reading, targets: Targets) -> list[TargetKeys]:
    own = max(_naming(reading, reading.table), (0, 0))
    closer = (target for target in _named_targets(reading, targets) if _naming(reading, target.table) > own)
    return [target for target in closer if not are_alike(target.table, reading.table)]


def _worth_trying(reading: Reading, targets: Targets) -> list[TargetKeys]:
    """Small numbers are rows of every numbered table, so only the field's name can lead to their target."""
    if not reading.names.difference(WORDS_FOR_NONE):
        return []
    if is_own_id(reading):
        return _extended_tables(reading, targets)
    return [*_named_targets(reading, targets), *targets.within(reading.table), *targets.holding(reading.counts)]


def _is_itself(reading: Reading, target: TargetKeys) -> bool:
    return target.table.package == reading.table.package and target.field == reading.path


def _last_resorts(reading: Reading, held: dict[TargetKeys, set[str]]) -> Iterator[TargetKeys]:
    """A common start of row names is weak evidence. It is tried only in a table that the field is named after."""
    for target, names in held.items():
        is_named = (
            target.table.package != reading.table.package and evidence.topicality(reading.spot, target.table) == 2
        )
        if is_named and not target.field and len(names) * 4 < len(reading.names) * 3:
            yield from stems_of(target.table)


def _rank(reading: Reading, target: TargetKeys, names: set[str]) -> Rank:
    table = target.table
    count = len(names) - (len(names.intersection(WORDS_FOR_NONE)) if len(names) > 1 else 0)
    nearness = len(posixpath.commonpath([table.package, reading.table.package])) * (table.kind is TableKind.DATA)
    return Rank(
        count, topicality(reading, table), -target.indirectness, table.parents is not None, _brevity(table), nearness
    )


def _cover(held: dict[TargetKeys, set[str]], names: set[str], is_named: bool) -> list[TargetKeys]:
    """The best target, and others that hold what it lacks. Games split one list among tables of one struct."""
    best, *others = held
    chosen, missing = [best], names - held[best]
    others = [target for target in others if target.way == best.way]
    while missing and others and len(chosen) < _MOST_TARGETS:
        other = max(others, key=lambda target: len(missing & held[target]))
        gained = missing & held[other]
        # One wrong name that some unrelated table happens to have must not widen the rule.
        holds_the_rest = len(chosen) == 1 and len(gained) * 2 > len(missing) and len(gained) > is_named
        if not (gained and (holds_the_rest or _is_sibling(best, other, held))):
            break
        chosen.append(other)
        missing -= gained
    return chosen


def _is_sibling(best: TargetKeys, other: TargetKeys, held: dict[TargetKeys, set[str]]) -> bool:
    """An old copy of a table has its struct too, but shares many of its rows."""
    return are_alike(best.table, other.table) and len(held[best] & held[other]) * 2 < len(held[other])
