"""Chooses the targets that best explain a field's names."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from pytest_rowtether.references import words
from pytest_rowtether.references.guessing.naming import (
    brevity,
    closeness,
    extends,
    is_own_id,
    kinship,
    may_name_own_rows,
    topicality,
)
from pytest_rowtether.references.guessing.readings import WORDS_FOR_NONE, Reading
from pytest_rowtether.references.guessing.targets import TargetKeys, Targets, stems_of, type_columns
from pytest_rowtether.references.known_tables import share_a_struct
from pytest_rowtether.references.mentions import evidence
from pytest_rowtether.references.mentions.in_tables import repeats
from pytest_rowtether.references.sampling import sample_cells
from pytest_rowtether.tables.arrays import fold_word
from pytest_rowtether.unreal.values import Kind, TableKind

_MOST_TARGETS = 8


class Rank(NamedTuple):
    """How well a target suits a field. Ranks compare as tuples, and the greater is the better.

    `naming.py` explains `topicality`, `brevity` and `kinship`.
    """

    names: int
    """How many of the field's names it has. Any numbered table has small numbers, so only half of those count."""
    topicality: int
    brevity_for_numbers: int
    all_names: int
    kinship: int
    directness: int
    is_composite: bool
    brevity: int
    nearness: int

    def ties_with(self, other: "Rank") -> bool:
        return self[:6] == other[:6]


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

    def without_stretch(self) -> "Match":
        """Without any unrelated table that was chosen for one name alone, which may as well be a slip."""
        best = self.best
        kept = [
            target
            for target in self.chosen
            if share_a_struct(best.table, target.table) or len(self.held[target] - self.held[best]) > 1
        ]
        lost = self.found.difference(*(self.held[target] for target in kept))
        return replace(self, chosen=kept, found=self.found - lost, missing=self.missing | lost)

    def as_rule(self, nullable: bool, empty_values: list[str]) -> dict[str, Any]:
        """The entry of a profile's `rules` that would declare it."""
        targets = [target.table.package for target in self.chosen]
        rule = {
            "tablePath": self.reading.table.package,
            "propertyPath": self.reading.path,
            **({"targetTablePaths": targets} if len(targets) > 1 else {"targetTablePath": targets[0]}),
            "targetField": self.best.field,
            "targetExtract": self.best.extract,
            "nullable": nullable,
            "emptyValues": empty_values,
            "split": self.reading.split,
            "extract": self.reading.extract,
        }
        return {key: value for key, value in rule.items() if value}

    @property
    def is_by_name(self) -> bool:
        """As opposed to by an id column, the start of a name or an enumerator, which no search for a name finds."""
        return not self.best.indirectness and self.reading.kind is not Kind.ENUM

    @property
    def is_chain(self) -> bool:
        """Whether rows name others of their own table, so that some row has to name none."""
        return any(leaf.package == self.reading.table.package for leaf in self.best.table.leaves())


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
    if ranks[kept[0]].all_names * 2 < len(reading.names):  # The values settle nothing, so the field's name decides.
        kept.sort(key=lambda target: ranks[target].topicality < 2)
    held = {target: held[target] for target in kept}
    words_for_none = [word for word in WORDS_FOR_NONE if word in reading.names and word not in held[kept[0]]]
    names = reading.names.difference(words_for_none)
    chosen = _cover(held, names, ranks[kept[0]].topicality > 0)
    missing = names.difference(*(held[target] for target in chosen))
    return Match(reading, held, ranks, chosen, words_for_none, names - missing, missing)


def may_point_elsewhere(reading: Reading, targets: Targets) -> bool:
    return not is_own_id(reading) or bool(_homes_of_own_id(reading, targets))


def _named_targets(reading: Reading, targets: Targets) -> list[TargetKeys]:
    topics = evidence.topic_at(reading.spot), *sorted(reading.label_words)
    return [target for word in topics for target in targets.about(word)]


def _homes_of_own_id(reading: Reading, targets: Targets) -> list[TargetKeys]:
    """A table's own id may name rows of another too, as `MonsterId` or `Id` does in DT_MonsterStats."""
    table, own = reading.table, closeness(reading, reading.table)
    found = [each for each in _named_targets(reading, targets) if closeness(reading, each.table) > max(own, (0, 0))]
    if words.says_id(reading.spot.label) and reading.path in table.fields:
        for each in targets.holding(map(fold_word, sample_cells(table, reading.path))):
            is_wider = len(each.table) > len(table) and closeness(reading, each.table)[0] >= own[0]
            found += [each] if extends(table, each.table) or (is_wider and not extends(each.table, table)) else []
    return [each for each in found if not share_a_struct(each.table, table)]


def _worth_trying(reading: Reading, targets: Targets) -> list[TargetKeys]:
    """Small numbers are rows of every numbered table, so only the field's name can lead to their target."""
    if not reading.names.difference(WORDS_FOR_NONE):
        return []
    if is_own_id(reading):
        return _homes_of_own_id(reading, targets)
    return [*_named_targets(reading, targets), *targets.within(reading.table), *targets.holding(reading.tally.counts)]


def _is_itself(reading: Reading, target: TargetKeys) -> bool:
    """A column that repeats each row's own id names no row. Nor does the same column in a table of the same struct."""
    other = target.table
    if other.package != reading.table.package:
        is_twin = reading.path in other.fields and share_a_struct(other, reading.table)
        return is_twin and Reading(other, reading.path).outline.repeats_row_names
    is_echo = (
        bool(target.field)
        and len(target.table) == len(reading.table)
        and repeats(reading.values, reading.keys, target.keys)
    )
    return is_echo or target.field == reading.path or not may_name_own_rows(reading)


def _last_resorts(reading: Reading, held: dict[TargetKeys, set[str]]) -> Iterator[TargetKeys]:
    """A type column, or a common start of row names. They are tried only in a table that the field is named after."""
    for target, names in held.items():
        table, is_unexplained = target.table, len(names) * 4 < len(reading.names) * 3
        if is_unexplained and not target.field and evidence.topicality(reading.spot, table) == 2:
            yield from stems_of(table) if table.package != reading.table.package else ()
            yield from () if share_a_struct(table, reading.table) else type_columns(table, reading.spot.label)


def _rank(reading: Reading, target: TargetKeys, names: set[str]) -> Rank:
    table = target.table
    counted = names.difference(WORDS_FOR_NONE) if len(names) > 1 else names
    telling = sum(map(target.is_telling, counted))
    return Rank(
        names=max(telling, min(len(counted), (len(reading.names.difference(WORDS_FOR_NONE)) + 1) // 2)),
        topicality=topicality(reading, table),
        brevity_for_numbers=0 if telling else brevity(table),
        all_names=len(counted),
        kinship=kinship(reading, table),
        directness=-target.indirectness,
        is_composite=table.parents is not None,
        brevity=brevity(table),
        nearness=len(posixpath.commonpath([table.package, reading.table.package])) * (table.kind is TableKind.DATA),
    )


def _cover(held: dict[TargetKeys, set[str]], names: set[str], is_named: bool) -> list[TargetKeys]:
    """The best target, and others that hold what it lacks. Games split one list among tables of one struct."""
    best, *others = held
    chosen, missing = [best], names - held[best]
    others = [target for target in others if target.way == best.way]
    while missing and others and len(chosen) < _MOST_TARGETS:
        other = max(others, key=lambda target: len(missing & held[target]))
        gained = missing & held[other]
        telling = sum(map(other.is_telling, gained))
        # One wrong name that some unrelated table happens to have must not widen the rule.
        holds_the_rest = len(chosen) == 1 and len(gained) * 2 > len(missing) and telling > is_named
        if not (gained and (holds_the_rest or _is_sibling(best, other, held))):
            break
        chosen.append(other)
        missing -= gained
    return chosen


def _is_sibling(best: TargetKeys, other: TargetKeys, held: dict[TargetKeys, set[str]]) -> bool:
    """An old copy of a table has its struct too, but shares many of its rows."""
    return share_a_struct(best.table, other.table) and len(held[best] & held[other]) * 2 < len(held[other])
