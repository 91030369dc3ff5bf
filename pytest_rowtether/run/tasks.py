"""Applies each rule and check to each of its tables, unless the result is known, on as many cores as will help."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any, NamedTuple, TypeVar

from pytest_rowtether.checks import built_in_checks
from pytest_rowtether.checks.check import EachTable
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.forking import Progress, in_processes, processes_for, unwatched
from pytest_rowtether.memo import once
from pytest_rowtether.project.sources import UnreadSource
from pytest_rowtether.results.fault import Fault
from pytest_rowtether.results.review import Relation
from pytest_rowtether.rules import wording
from pytest_rowtether.rules.outcome import Outcome, Results, file_gap
from pytest_rowtether.rules.relations import declared_relations, relations_of
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.run.reuse.store import Store
from pytest_rowtether.run.workers import for_each
from pytest_rowtether.tables.fieldpath import Misfit, root_field
from pytest_rowtether.tables.summaries import summaries_of
from pytest_rowtether.tables.table import Table

Result = TypeVar("Result")
Relations = dict[str, list[Relation]]
Summariser = Callable[[Scope, Table], object]
Column = tuple[Table, str]

_ROWS_WORTH_A_THREAD = 10_000
_RULES_WORTH_A_PROCESS = 150
_CHECKS_TO_A_RULE = 4
"""Most checks find little to do in most tables."""
_BYTES_IN_A_ROW = 200
_MOST_FAULTS_KEPT = 2000
"""Writing more down, and reading them back, takes longer than finding them."""
_RELATIONS = "relations"
"""Counting a table's references is kept like a task, under this name."""


class Task(NamedTuple):
    """One rule or check on one table."""

    apply: EachTable
    table: Table
    outcome: Outcome
    field: str
    """The column that it mainly reads, if there is one."""

    @property
    def name(self) -> str:
        return f"{self.outcome.limit} {self.outcome.rule_id}"

    def fill(self, outcome: Outcome, scope: Scope) -> Outcome:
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
        return once(scope.memo, (Task, id(self.outcome)), lambda: self.fill(self.outcome.blank(), scope))


class _Done(NamedTuple):
    """What a forked process sends back."""

    outcomes: list[Results]
    relations: Relations
    pages: dict[str, bytes]
    summaries: list[dict[Any, Any]]
    inputs: dict[str, str]
    tables_asked_for: list[str]


def work_through(
    scope: Scope, tasks: Sequence[Task], tables: Sequence[Table], summarisers: Sequence[Summariser], progress: Progress
) -> Relations:
    """Fills in each task's outcome, and gives the relations of `tables`."""
    every_table, loader = list(dict.fromkeys([*tables, *(task.table for task in tasks)])), scope.project.loader
    on_disk = loader.is_worth_the_cache
    store = Store(scope, every_table, on_disk) if on_disk or loader.is_shared else None
    known = store.recall() if store else {}
    left, built_in = [], _built_in(scope, tasks) if store else set()
    for task in tasks:
        task.outcome.redo = partial(task.redo, scope)
        if id(task.apply) in built_in and (results := known.get(task.table, {}).get(task.name)):
            task.outcome.adopt(results)
        else:
            left.append(task)
    counted = {table.package: known[table][_RELATIONS] for table in tables if _RELATIONS in known.get(table, ())}
    work = _Work(scope, store, built_in, summarisers, {table for table in tables if table.package not in counted})
    relations = counted | work.share_out(left, every_table, progress)
    return {table.package: relations[table.package] for table in tables}


def _built_in(scope: Scope, tasks: Sequence[Task]) -> set[int]:
    """The identities of our own functions. Nothing shows when an extension's has changed, so its result is not kept."""
    rule_ids = {*scope.profile.column_rules(), *(rule.id for rule in scope.profile.game_rules)}
    rules = {id(task.apply) for task in tasks if task.outcome.rule_id in rule_ids}
    return rules.union(id(check.each_table) for check in built_in_checks())


class _Work(NamedTuple):
    scope: Scope
    store: Store | None
    built_in: set[int]
    summarisers: Sequence[Summariser]
    uncounted: set[Table]
    """The tables whose relations are wanted."""

    def share_out(self, tasks: Sequence[Task], tables: Sequence[Table], progress: Progress) -> Relations:
        """Each process takes a run of neighbouring tables, since those tend to point at each other."""
        project, store = self.scope.project, self.store
        threaded = any(len(task.table) >= _ROWS_WORTH_A_THREAD for task in tasks)
        effort = sum(_CHECKS_TO_A_RULE if task.field else 1 for task in tasks)
        processes = 1 if threaded else processes_for(effort, _RULES_WORTH_A_PROCESS * _CHECKS_TO_A_RULE)
        busy = self.uncounted.union(task.table for task in tasks)
        order = [table for table in tables if table in busy]
        share_of = {table: index * processes // len(order) for index, table in enumerate(order)}

        def tasks_of(share: int) -> list[Task]:
            return [task for task in tasks if share_of[task.table] == share]

        def tables_of(share: int) -> list[Table]:
            return [table for table in order if share_of[table] == share]

        def work(share: int) -> _Done:
            self._run(tasks_of(share), unwatched if share else progress, threaded=threaded)
            relations = {table.package: self._relations(table) for table in tables_of(share) if table in self.uncounted}
            summaries = list(map(summaries_of, tables_of(share))) if share else []
            results = [task.outcome.results() for task in tasks_of(share)] if share else []
            pages = store.new_pages() if store else {}
            return _Done(results, relations, pages, summaries, project.inputs, [*project.loaded, *project.unavailable])

        relations: Relations = {}
        for share, done in enumerate(in_processes(range(processes), work)):
            relations |= done.relations
            if store:
                store.save(done.pages)
            if share:
                self._adopt(tasks_of(share), tables_of(share), done)
        return relations

    def _adopt(self, tasks: Sequence[Task], tables: Sequence[Table], done: _Done) -> None:
        for table, summaries in zip(tables, done.summaries, strict=True):
            summaries_of(table).update(summaries)
        for task, results in zip(tasks, done.outcomes, strict=True):
            task.outcome.adopt(results)
        self.scope.project.inputs.update(done.inputs)
        for package in done.tables_asked_for:
            with suppress(Unavailable):  # The project records it.
                self.scope.project.table(package)

    def _run(self, tasks: Sequence[Task], progress: Progress, *, threaded: bool) -> None:
        """Tasks on one column share what is worked out from it, so they stay on one thread."""
        by_column: dict[Column, list[Task]] = {}
        for task in tasks:
            by_column.setdefault((task.table, task.field), []).append(task)
        done = count()

        def work(column: Column) -> None:
            for task in by_column[column]:
                progress(next(done), len(tasks))
                self._fill(task)
            table, field = column
            if field and table in self.uncounted:  # Its references are counted while they are at hand.
                self._noting(table, _RELATIONS, partial(_count_references, table, field))
            if field:
                self.scope.release(table, field)
            elif table.parents is None:
                for summarise in self.summarisers:
                    summarise(self.scope, table)

        for_each(sorted(by_column, key=_largest_first) if threaded else by_column, work, threaded=threaded)

    def _fill(self, task: Task) -> None:
        outcome, store = task.outcome, self.store if self.store and id(task.apply) in self.built_in else None
        if store is None:
            task.fill(outcome, self.scope)
        elif len(store.run(task.table, task.name, partial(task.fill, outcome)).faults) <= _MOST_FAULTS_KEPT:
            store.keep(task.table, task.name, outcome.results())
        outcome.drop_traces()

    def _relations(self, table: Table) -> list[Relation]:
        relations = self._noting(table, _RELATIONS, lambda scope: relations_of(scope, table))
        if self.store:
            self.store.keep(table, _RELATIONS, relations)
        return relations

    def _noting(self, table: Table, name: str, work: Callable[[Scope], Result]) -> Result:
        return self.store.run(table, name, work) if self.store else work(self.scope)


def _largest_first(column: Column) -> int:
    """The checks on a table have no column, and read most of them."""
    table, name = column
    if not name:
        return -len(table) * _BYTES_IN_A_ROW
    return -(int(table.cells(name).raw.nbytes) if table.written else len(table))


def _count_references(table: Table, field: str, scope: Scope) -> None:
    for path in scope.declared_paths(table):
        if root_field(table, path) == field:
            declared_relations(scope, table, path)
