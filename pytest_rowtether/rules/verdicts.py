"""Judges values that are looked up outside the tables, such as paths and tags, once for each distinct value."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import NamedTuple

import pyarrow.compute as pc

from pytest_rowtether.profile.model import Expression
from pytest_rowtether.results.review import Counts, State
from pytest_rowtether.rules.conclusion import conclude
from pytest_rowtether.rules.expressions import Trace
from pytest_rowtether.rules.judgement import Judgement, Reason
from pytest_rowtether.rules.outcome import Outcome, Skipped
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import TRUE, Array
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.cells.walk import narrowed
from pytest_rowtether.unreal.syntax import write_cell
from pytest_rowtether.unreal.values import CPP_DEFAULTS


class Verdict(NamedTuple):
    state: State
    reason: Reason = Reason("")
    note: Skipped | None = None
    """Why a value that is Not applicable was not checked, if that is worth saying."""


PASSES, IDLE = Verdict(State.PASS), Verdict(State.NOT_APPLICABLE)
_HOLDS = {State.PASS: True, State.NOT_APPLICABLE: True, State.FAIL: False, State.NOT_EVALUABLE: None}


def given(cells: Cells) -> Cells:
    """Less the cells that are left at a default which no file shows. What those name is the code's affair."""
    if not cells.text().null_count:
        return cells
    is_default = pc.is_in(cells.raw, arrays.strings([*map(write_cell, CPP_DEFAULTS)]))
    return narrowed(cells, pc.invert(is_default))


def judge_distinct(
    cells: Cells, words: Array, decide: Callable[[list[str]], list[Verdict]], notes: list[str | Skipped] | None = None
) -> Judgement:
    """`words` has a word for each cell, or null. `decide` gets the distinct ones, and their notes go to `notes`."""
    encoded = pc.dictionary_encode(words)
    verdicts = decide(encoded.dictionary.to_pylist())
    if notes is not None:
        notes += dict.fromkeys(verdict.note for verdict in verdicts if verdict.note and verdict.note not in notes)

    def reason(position: int) -> Reason | None:
        code = encoded.indices[position].as_py()
        return None if code is None else verdicts[code].reason

    holds = pc.take(arrays.truths([_HOLDS[verdict.state] for verdict in verdicts]), encoded.indices)
    applies = pc.take(arrays.truths([each.state is not State.NOT_APPLICABLE for each in verdicts]), encoded.indices)
    return Judgement(
        cells, holds, lambda position, _: reason(position) or "", reason, applies=pc.fill_null(applies, TRUE)
    )


def report(outcome: Outcome, operator: str, judged: Sequence[tuple[str, Judgement]]) -> None:
    """Settles a check from its judgement of each field path. A row with nothing to judge is Not applicable.

    `operator` names the test in an explanation.
    """
    assert outcome.table is not None
    judged = [(path, each) for path, each in judged if each.applies is not None and each.applies.true_count]
    if not judged:
        outcome.counts = Counts(not_applicable=len(outcome.table))
        return
    outcome.checks = [
        Trace(Expression.model_construct(field=path, operator=operator), each.by_row(), each) for path, each in judged
    ]
    conclude(outcome, reduce(pc.or_, (each.cells.any_in_row(each.applies) for _, each in judged)))


def note_on(subject: str, item: str) -> Verdict:
    """The verdict on a value that is not checked. The items of one subject are listed in one note."""
    return Verdict(State.NOT_APPLICABLE, note=Skipped(subject, item))
