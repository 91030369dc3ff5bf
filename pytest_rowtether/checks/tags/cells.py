"""Finds the gameplay tags in a table's cells."""

from collections.abc import Callable, Iterator

import pyarrow.compute as pc

from pytest_rowtether.rules.outcome import Outcome
from pytest_rowtether.rules.verdicts import Verdict, given, judge_distinct, report
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.cells import scalars
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.cells.walk import Values, can_hold, narrowed, walk
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.values import Kind

_KINDS = (Kind.TAG, Kind.UNTYPED)


def judge_tags(table: Table, outcome: Outcome, decide: Callable[[list[str]], list[Verdict]]) -> None:
    judged = [
        (path, judge_distinct(cells, scalars.words(cells), decide, outcome.notes)) for path, cells in _tags_in(table)
    ]
    report(outcome, "is a declared tag", judged)


def _tags_in(table: Table) -> Iterator[Values]:
    """In text with no types, a tag is a struct whose one member is `TagName`."""
    for name in (name for name, type in table.fields.items() if can_hold(type, _KINDS)):
        column = table.cells(name)
        if column.kind is Kind.UNTYPED and not (column.exact and column.type.variants):
            if not (column.may_hold("=") and (held := pc.match_substring_regex(column.raw, "TagName")).true_count):
                continue
            column = narrowed(column, held)
        for path, cells in walk(column, name, _KINDS):
            if cells.kind is Kind.TAG:
                yield Values(path, given(cells))
            elif path.endswith(".TagName") and ".ParentTags." not in path:
                yield Values(path, _only_members(cells))


def _only_members(cells: Cells) -> Cells:
    """Those that have no other member beside them."""
    if cells.parent is None or cells.picks is None or not cells.step:
        return cells
    return narrowed(cells, pc.equal(pc.take(cells.parent.items().sizes, cells.picks), arrays.integer(1)))
