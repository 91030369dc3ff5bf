"""`noCycle`: whether a reference leads back to its own row."""

import pyarrow.compute as pc

from pytest_rowtether.profile.model import Expression
from pytest_rowtether.rules.judgement import Judgement, Operator, Reason
from pytest_rowtether.rules.links import links_of
from pytest_rowtether.rules.subject import Subject
from pytest_rowtether.spelling import quoted
from pytest_rowtether.tables.arrays import FALSE, MAYBE, TRUE


def _no_cycle(subject: Subject, expression: Expression) -> Judgement:
    from pytest_rowtether.operators.cycle_search import cycles_of

    links = links_of(subject)
    on_cycle, may_return = cycles_of(links)
    holds = pc.if_else(on_cycle, FALSE, pc.if_else(pc.or_(may_return, pc.is_null(links.found())), MAYBE, TRUE))

    def doubt(position: int) -> Reason | None:
        if not links.found()[position].is_valid:
            return links.doubt(position)
        return Reason("leads to a row whose own reference cannot be followed.", "chain")

    def why(_: int, name: str) -> str:
        return f"names {quoted(name)}, which leads back to this row."

    return Judgement(links.cells_with_names(), holds, why, doubt)


OPERATORS = [Operator("noCycle", "does not lead back to its own row", _no_cycle)]
