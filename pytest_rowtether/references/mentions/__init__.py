"""Uses of rows by plain value: in cells, Blueprints, maps, data assets, C++ and config."""

from collections.abc import Sequence
from typing import NamedTuple

from pytest_rowtether.references.known_tables import KnownTables, readable_leaves
from pytest_rowtether.results.review import Gap
from pytest_rowtether.results.use import Use
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables.arrays import fold_word
from pytest_rowtether.tables.table import Table


class UsesByValue(NamedTuple):
    uses: list[Use]
    gaps: list[Gap]
    """Files that hold the bytes of a wanted name where they could not be decoded."""


def uses_by_value(scope: Scope, table: Table, rows: Sequence[str], former: Table | None = None) -> UsesByValue:
    """The rows may be gone from the table, and the table from the project. Only `scope.parts` are searched."""
    from pytest_rowtether.references.mentions.search import search

    weighed, gaps = search(scope, table, rows, former)
    keys = {fold_word(each.mention.value) for each in weighed}
    present = KnownTables(readable_leaves(scope.project, [table.package])).homes(keys)
    uses = [
        mention.as_use(table.path, verdict.certainty, broken=fold_word(mention.value) not in present)
        for mention, verdict, *_ in weighed
    ]
    return UsesByValue(uses, gaps)
