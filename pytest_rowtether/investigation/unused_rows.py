"""The rows of a table that nothing is seen to use."""

from dataclasses import dataclass

import pyarrow.compute as pc

from pytest_rowtether.investigation.impact import search_limits
from pytest_rowtether.investigation.listing import open_table
from pytest_rowtether.investigation.window import EVERYTHING, Window
from pytest_rowtether.references.index import uses_of
from pytest_rowtether.references.usage import usage_of
from pytest_rowtether.results.review import Data, Gap
from pytest_rowtether.results.use import NEVER_SEEN
from pytest_rowtether.rules.subject import Scope


@dataclass(slots=True)
class UnusedRows(Data):
    table_path: str
    total_rows: int
    total_unused: int
    unused: list[str]
    """In the table's order. A row with even a possible use is not among them."""
    looked_in: list[str]
    gaps: list[Gap]
    not_seen: list[str]
    """Sentences on all that could not be searched, and may use any of them."""
    never_seen: str = NEVER_SEEN


def find_unused_rows(scope: Scope, package: str, window: Window = EVERYTHING) -> UnusedRows:
    """Raises `Unavailable` if the table itself is."""
    table = open_table(scope, package)
    usage = usage_of(scope, table)
    unused = pc.filter(table.names, pc.invert(usage.rows)).to_pylist()
    gaps, not_seen = search_limits(scope, table.package, usage.undecoded)
    looked_in = uses_of(scope).places_searched()
    return UnusedRows(table.path, len(table), len(unused), list(window.of(unused)), looked_in, gaps, not_seen)
