"""A path through an empty reference has no value, so a test on it has nothing to look at."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import pyarrow.compute as pc

from pytest_rowtether.profile.model import Expression
from pytest_rowtether.rules.judgement import Judgement
from pytest_rowtether.rules.pairing import beside
from pytest_rowtether.rules.reached import NOTHING, Reached
from pytest_rowtether.rules.subject import Subject
from pytest_rowtether.tables.arrays import FALSE, TRUE, Array, text
from pytest_rowtether.tables.cells.column import Cells


def pass_over_empty_hops(
    judgement: Judgement, subjects: Sequence[Subject], expression: Expression, if_idle: bool
) -> tuple[Judgement, Array | None]:
    """The judgement with no verdict that rests on an empty reference, and the rows that are left with none."""
    cells, holds, other = judgement.cells, judgement.holds, subjects[-1]
    idle = [subject.idle_rows for subject in subjects if subject.idle_rows is not None]
    if expression.other_field and cells.many and _has_empty_elements(other):
        unpaired = pc.equal(beside(subjects[0], expression, cells).raw, text(NOTHING))
        holds = pc.if_else(unpaired, FALSE if judgement.one_suffices else TRUE, holds)
        idle.append(wholly(cells, unpaired))
    if not idle:
        return judgement, None
    rows = reduce(pc.or_, idle)
    return replace(judgement, holds=pc.if_else(cells.spread(rows), TRUE if if_idle else FALSE, holds)), rows


def _has_empty_elements(subject: Subject) -> bool:
    if not (isinstance(subject, Reached) and subject.ends_in_one_value):
        return False
    return subject.route.start.many and bool(len(subject.route.empty))


def wholly(cells: Cells, truths: Array) -> Array:
    """Whether each row has values, and all of them are true."""
    return pc.and_(cells.any_in_row(truths), cells.all_in_row(truths))
