"""Guesses which tables a field points into, by how many of its values they have. It declares nothing."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.investigation.listing import open_table
from pytest_rowtether.memo import remembered
from pytest_rowtether.references.guessing.matching import Match, match
from pytest_rowtether.references.guessing.readings import Reading, paths_to_try, read, readings_of
from pytest_rowtether.references.guessing.strength import Strength, emptiness, strength
from pytest_rowtether.references.guessing.targets import Targets
from pytest_rowtether.references.mentions.evidence import topic_at
from pytest_rowtether.results.review import Data
from pytest_rowtether.rules.field_paths import sample_of
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables.fieldpath import Misfit
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.values import TableKind


@dataclass(slots=True)
class Overlap(Data):
    target: str
    matched: int
    """How many of the field's different values that table has."""


@dataclass(slots=True)
class Suggestion(Data):
    table_path: str
    field: str
    values: int
    """How many different values were tried. Those of a large table are a sample."""
    candidates: list[Overlap]
    """The tables that have some of them, the likeliest first."""
    targets: list[str]
    """What a column rule would name: the first candidate, and those that hold the rest."""
    unmatched: list[str]
    """The values that are in none of the targets."""
    likely: bool
    """Whether the match is too good to be chance."""
    nullable: bool
    empty_values: list[str]
    split: str
    extract: str
    target_field: str = ""
    target_extract: str = ""
    strong: bool = False
    """Whether it is sure enough to be accepted unread."""


@dataclass(slots=True)
class Suggestions(Data):
    suggestions: list[Suggestion]


def readable_tables(scope: Scope) -> list[Table]:
    """The selected tables that can be read."""
    tables = []
    for package in scope.selected:
        with suppress(Unavailable):
            tables.append(scope.project.table(package))
    return tables


def holds_game_data(table: Table) -> bool:
    """As opposed to a string table or a curve table."""
    return table.kind in (TableKind.DATA, TableKind.ASSETS)


@remembered
def suggest(scope: Scope, table: str = "", field: str = "") -> Suggestions:
    """Into the selected tables: the likely references of one table or of all, or any match of one field."""
    destinations = readable_tables(scope)
    if field:
        found = suggest_for_field(scope, open_table(scope, table), field, destinations)
        return Suggestions([found] if found else [])
    return Suggestions(
        likely_references(scope, open_table(scope, table).leaves() if table else destinations, destinations)
    )


def suggest_for_field(scope: Scope, table: Table, path: str, destinations: Sequence[Table]) -> Suggestion | None:
    """None if no destination has any of its values or its name. Raises `Misfit` if the field can hold no row name."""
    readings = list(readings_of(scope, sample_of(table), path))
    if not readings:
        raise Misfit(f"{table.name}.{path} holds no plain names. A row handle names its own table.")
    return next(map(_suggestion, _best_matches(readings, destinations, exhaustive=True)), None)


def likely_references(
    scope: Scope, tables: Sequence[Table], destinations: Sequence[Table], *, whole: bool = False
) -> list[Suggestion]:
    """The likely ones among all fields that have no column rule. A composite's are given for its parents.

    Large tables are sampled. With `whole`, the fields that look likely are then judged again on all their rows.
    """
    originals = {sample_of(table): table for table in tables if table.parents is None and holds_game_data(table)}
    readings: list[Reading] = []
    for sample in originals:
        for path in paths_to_try(sample):
            with suppress(Misfit):
                readings += [] if scope.column_rules(sample.package, path) else readings_of(scope, sample, path)
    likely = [each for each in _best_matches(readings, destinations) if strength(each)]
    if whole and any(originals[each.reading.table] is not each.reading.table for each in likely):
        sampled = (each.reading for each in likely)
        readings = [read(scope, originals[each.table], each.path, each.split, each.extract) for each in sampled]
        likely = [each for each in _best_matches(readings, destinations) if strength(each)]
    return list(map(_suggestion, likely))


def _best_matches(readings: Sequence[Reading], destinations: Sequence[Table], exhaustive: bool = False) -> list[Match]:
    """For each field, the match of its best reading."""
    targets = Targets(
        list(filter(holds_game_data, destinations)),
        {name for reading in readings for name in reading.counts},
        {topic_at(reading.spot) for reading in readings},
    )
    best: dict[tuple[Table, str], Match] = {}
    for reading in readings:
        place = reading.table, reading.path
        found = match(reading, targets, exhaustive=exhaustive)
        if found and (place not in best or found.share > best[place].share):
            best[place] = found
    return list(best.values())


def _suggestion(found: Match) -> Suggestion:
    overlaps: dict[Table, Overlap] = {}
    for target, names in found.held.items():
        if names:
            overlaps.setdefault(target.table, Overlap(target.table.path, len(names)))
    reading, sureness, empties = found.reading, strength(found), emptiness(found)
    unmatched = found.missing.union(found.words_for_none).difference(empties.empty_values)
    return Suggestion(
        table_path=reading.table.path,
        field=reading.path,
        values=len(found.found) + len(unmatched),
        candidates=list(overlaps.values()),
        targets=[target.table.path for target in found.chosen],
        unmatched=sorted(unmatched),
        likely=sureness is not Strength.CHANCE,
        nullable=empties.nullable,
        empty_values=empties.empty_values,
        split=reading.split,
        extract=reading.extract,
        target_field=found.best.field,
        target_extract=found.best.extract,
        strong=sureness is Strength.STRONG,
    )
