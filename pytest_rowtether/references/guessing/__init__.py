"""The one guesser of references that no rule declares, for `init`, `relationships`, `impact` and the checks.

`screening` picks fields, `readings` takes their cells as names, `targets` says where names can be looked up,
`matching` chooses among those, and `strength` tells a reference from chance.
"""

from collections.abc import Sequence
from contextlib import suppress

from pytest_rowtether.memo import remembered
from pytest_rowtether.project.readable import row_holders
from pytest_rowtether.references.guessing.matching import Match, match, may_point_elsewhere
from pytest_rowtether.references.guessing.readings import Reading, paths_to_try, readings_of
from pytest_rowtether.references.guessing.screening import promising_fields
from pytest_rowtether.references.guessing.strength import strength
from pytest_rowtether.references.guessing.targets import Targets
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables.fieldpath import Misfit
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.values import TableKind


def holds_game_data(table: Table) -> bool:
    """As opposed to a string table or a curve table."""
    return table.kind in (TableKind.DATA, TableKind.ASSETS)


@remembered
def guessed_references(scope: Scope, *tables: Table) -> list[Match]:
    """Those that are more than chance, in `tables` or all the selected. A composite's are given for its parents."""
    holders = row_holders(scope.project, scope.selected)
    targets = Targets([*filter(None, map(scope.project.loaded.get, scope.selected)), *holders])
    readings: list[Reading] = []
    for table, fields in promising_fields(scope, list(filter(holds_game_data, tables or holders)), targets).items():
        for path in paths_to_try(table, *fields):
            with suppress(Misfit):
                readings += [] if scope.column_rules(table.package, path) else readings_of(table, path)
    readings = [reading for reading in readings if may_point_elsewhere(reading, targets)]
    return list(filter(strength, best_matches(readings, targets)))


def best_matches(readings: Sequence[Reading], targets: Targets, *, exhaustive: bool = False) -> list[Match]:
    """For each field, the match of its best reading. `exhaustive` also takes those that are plainly chance."""
    targets.look_for({name for reading in readings for name in reading.tally.counts})
    best: dict[tuple[Table, str], Match] = {}
    for reading in readings:
        place = reading.table, reading.path
        found = match(reading, targets, exhaustive=exhaustive)
        if found and (place not in best or found.share > best[place].share):
            best[place] = found
    return list(best.values())
