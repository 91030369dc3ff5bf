"""Applies each rule and check to each of its tables, on as many cores as will help."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import count
from typing import NamedTuple

from pytest_rowtether.checks.check import EachTable
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.forking import Progress, in_processes, processes_for, unwatched
from pytest_rowtether.project.sources import UnreadSource
from pytest_rowtether.results.fault import Fault
from pytest_rowtether.results.review import Relation
from pytest_rowtether.rules import wording
from pytest_rowtether.rules.outcome import Outcome, Results, file_gap
from pytest_rowtether.rules.relations import declared_relations, relations_of
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.run.workers import for_each
from pytest_rowtether.tables.fieldpath import Misfit, root_field
from pytest_rowtether.tables.table import Table

Relations = dict[str, list[Relation]]
Column = tuple[Table, str]

_ROWS_WORTH_A_THREAD = 10_000
_RULES_WORTH_A_PROCESS = 150


class Task(NamedTuple):
    """One rule or check on one table."""

    apply: EachTable
    table: Table
    outcome: Outcome
    field: str
    """The column that it mainly reads, if there is one."""

    def fill(self, scope: Scope, outcome: Outcome) -> Outcome:
        try:
            self.apply(scope, self.table, outcome)
            if not outcome.is_settled:
                outcome.settle_rows(applies=True)
        except Misfit as error:
            outcome.spoil(Fault(wording.MISFIT, details={"cause": str(error)}))
        except Unavailable as error:
            outcome.spoil(Fault(wording.UNREAD_INPUT, details={"table": self.table.name, "cause": str(error)}))
            if isinstance(error, UnreadSource):
                outcome.gaps.append(replace(file_gap(scope.project, error.file, error.error), hides_uses=False))
        return outcome

    def redo(self, scope: Scope) -> Outcome:
        return self.fill(scope, self.outcome.blank())


class _Done(NamedTuple):
    """What a forked process sends back."""

    outcomes: list[Results]
    relations: Relations
    inputs: dict[str, str]
    tables_asked_for: list[str]


def work_through(scope: Scope, tasks: Sequence[Task], tables: Sequence[Table], progress: Progress) -> Relations:
    """Fills in each task's outcome, and gives the relations of `tables`."""
    threaded = any(len(task.table) >= _ROWS_WORTH_A_THREAD for task in tasks)
    processes = 1 if threaded else processes_for(sum(bool(task.field) for task in tasks), _RULES_WORTH_A_PROCESS)
    if processes > 1:
        relations = _share_out(scope, tasks, tables, progress, processes)
    else:
        _run(scope, tasks, progress, threaded=threaded)
        relations = {table.package: relations_of(scope, table) for table in tables}
    for task in tasks:
        task.outcome.redo = cache(partial(task.redo, scope))
    return relations


def _run(scope: Scope, tasks: Sequence[Task], progress: Progress, *, threaded: bool) -> None:
    """Tasks on one column share what is worked out from it, so they stay on one thread."""
    by_column: dict[Column, list[Task]] = {}
    for task in tasks:
        by_column.setdefault((task.table, task.field), []).append(task)
    done = count()

    def work(column: Column) -> None:
        for task in by_column[column]:
            progress(next(done), len(tasks))
            task.fill(scope, task.outcome).drop_traces()
        if column[1]:
            _release(scope, *column)

    for_each(sorted(by_column, key=_largest_first) if threaded else by_column, work, threaded=threaded)


def _largest_first(column: Column) -> int:
    table, name = column
    return -(int(table.cells(name).raw.nbytes) if name and table.written else len(table))


def _release(scope: Scope, table: Table, field: str) -> None:
    """Count a column's references, and then free the memory of all that was worked out from it."""
    for path in scope.declared_paths(table):
        if root_field(table, path) == field:
            declared_relations(scope, table, path)
    scope.release(table, field)


def _share_out(
    scope: Scope, tasks: Sequence[Task], tables: Sequence[Table], progress: Progress, processes: int
) -> Relations:
    """Each process takes a run of neighbouring tables, since those tend to point at each other."""
    project, selected = scope.project, set(tables)
    order = list(dict.fromkeys([*tables, *(task.table for task in tasks)]))
    share_of = {table: index * processes // len(order) for index, table in enumerate(order)}

    def tasks_of(share: int) -> list[Task]:
        return [task for task in tasks if share_of[task.table] == share]

    def work(share: int) -> _Done:
        _run(scope, tasks_of(share), unwatched if share else progress, threaded=False)
        own = (table for table in order if share_of[table] == share and table in selected)
        relations = {table.package: relations_of(scope, table) for table in own}
        results = [task.outcome.results() for task in tasks_of(share)] if share else []
        return _Done(results, relations, project.inputs, [*project.loaded, *project.unavailable])

    relations: Relations = {}
    for share, done in enumerate(in_processes(range(processes), work)):
        for task, results in zip(tasks_of(share) if share else [], done.outcomes, strict=True):
            task.outcome.adopt(results)
        relations |= done.relations
        project.inputs.update(done.inputs)
        for package in done.tables_asked_for:
            with suppress(Unavailable):  # The project records it.
                project.table(package)
    return relations
