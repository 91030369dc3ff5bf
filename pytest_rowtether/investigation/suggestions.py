"""Guesses which tables a field points into, by how many of its values they have. It declares nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

from pytest_rowtether.investigation.listing import open_table
from pytest_rowtether.project.readable import readable_tables
from pytest_rowtether.references.guessing import best_matches, guessed_references
from pytest_rowtether.references.guessing.emptiness import emptiness
from pytest_rowtether.references.guessing.matching import Match
from pytest_rowtether.references.guessing.readings import readings_of
from pytest_rowtether.references.guessing.strength import Strength, strength
from pytest_rowtether.references.guessing.targets import Targets
from pytest_rowtether.results.review import Data
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables.fieldpath import Misfit
from pytest_rowtether.tables.table import Table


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


def suggest(scope: Scope, table: str = "", field: str = "") -> Suggestions:
    """Into the selected tables: the likely references of one table or of all, or any match of one field."""
    if field:
        found = suggest_for_field(open_table(scope, table), field, readable_tables(scope.project, scope.selected))
        return Suggestions([found] if found else [])
    matches = guessed_references(scope, *(open_table(scope, table).leaves() if table else ()))
    return Suggestions(list(map(suggestion_of, matches)))


def suggest_for_field(table: Table, path: str, destinations: Sequence[Table]) -> Suggestion | None:
    """None if no destination has any of its values or its name. Raises `Misfit` if the field can hold no row name."""
    readings = list(readings_of(table, path))
    if not readings:
        raise Misfit(f"{table.name}.{path} holds no plain names. A row handle names its own table.")
    return next(map(suggestion_of, best_matches(readings, Targets(destinations), exhaustive=True)), None)


def suggestion_of(found: Match) -> Suggestion:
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
