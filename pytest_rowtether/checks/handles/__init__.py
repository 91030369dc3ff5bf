"""`handles`: row handles in tables that name a row which is not there."""

from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.checks.check import Check
from pytest_rowtether.results.fault import Code, Fault
from pytest_rowtether.results.review import State
from pytest_rowtether.rules.applying import implied_check
from pytest_rowtether.rules.conclusion import conclude
from pytest_rowtether.rules.expressions import Trace
from pytest_rowtether.rules.handles import undeclared_handles
from pytest_rowtether.rules.links import Links
from pytest_rowtether.rules.outcome import Outcome
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables.arrays import FALSE, TRUE, Array
from pytest_rowtether.tables.table import Table

UNSEEN_FIELDS = Code(
    "row-struct", "Fields that no row changes cannot be seen, since {cause}.", state=State.NOT_EVALUABLE
)


def check_handles(scope: Scope, table: Table, outcome: Outcome) -> None:
    found = undeclared_handles(scope, table)
    external = [_external(scope, links, outcome) for links in found]
    judgements = [
        links.judgement(reduce(pc.or_kleene, (links.empty, links.found(), *passed_over)))
        for links, passed_over in zip(found, external, strict=True)
    ]
    outcome.checks = [
        Trace(implied_check(links.path), each.by_row(), each) for links, each in zip(found, judgements, strict=True)
    ]
    having = (
        links.cells.any_in_row(reduce(pc.and_not, passed_over, pa.repeat(TRUE, len(links.cells))))
        for links, passed_over in zip(found, external, strict=True)
    )
    conclude(outcome, reduce(pc.or_, having, pa.repeat(FALSE, len(table))))
    if table.gap and len(table):
        outcome.report(Fault(UNSEEN_FIELDS, details={"cause": table.gap}))


def _external(scope: Scope, links: Links, outcome: Outcome) -> list[Array]:
    """For each table that `externalPaths` lists and that is not here, which handles point into it."""
    absent = [each for each in links.destinations if each.table is None and scope.is_external(each.package)]
    outcome.notes += [f"Handles into {each.package} were not checked, since externalPaths lists it." for each in absent]
    return [each.meant for each in absent]


CHECK = Check(
    "handles",
    "Row handles name rows that exist",
    check_handles,
    yields_to_rules=True,
    idle="no selected table has a row handle that is not under a column rule",
    revised_in="0.2.0",
    rank=10,
)
