"""Keeps the results of each table's tasks on one page, with the questions that each asked and their answers."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from pytest_rowtether.cache import plain
from pytest_rowtether.cache.database import read_pages, write_pages
from pytest_rowtether.cache.keys import key_of
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.run.reuse.questions import Answers, Question
from pytest_rowtether.run.reuse.views import Notes, Recorder
from pytest_rowtether.tables.table import Table

Result = TypeVar("Result")
Answered = tuple[tuple[Question, str | None], ...]
"""Questions, each with the digest of its answer."""

_MOST_QUESTIONS = 2000
"""A task that asks more depends on so much that it would rarely be reused."""


class _Reads(NamedTuple):
    own: Answered
    borrowed: Answered


class _Entry(NamedTuple):
    reads: _Reads
    result: Any


class Store:
    """The results for one review. Each task has a name that is unique among those of its table."""

    def __init__(self, scope: Scope, tables: Iterable[Table], on_disk: bool) -> None:
        self._answers, self._on_disk = Answers(scope), on_disk
        self._recorder, self._in_memory = Recorder(self._answers), scope.project.loader.results
        setting = key_of(
            scope.profile.model_dump_json(exclude_defaults=True), sorted(part.value for part in scope.parts)
        )
        self._page_names = {table: f"tasks {setting} {table.content_key}" for table in tables if table.content_key}
        self._entries: dict[Table, dict[str, _Entry]] = {table: {} for table in self._page_names}
        self._notes: dict[tuple[Table, str], Notes] = {}
        self._changed: set[Table] = set()

    def recall(self) -> dict[Table, dict[str, Any]]:
        """The results that still hold, by table and task. The scope is left as if those tasks had run."""
        pages = {name: self._in_memory[name] for name in self._page_names.values() if name in self._in_memory}
        if self._on_disk:
            pages |= read_pages(name for name in self._page_names.values() if name not in pages)
        self._in_memory.update(pages)
        doubtful: list[tuple[Table, _Reads, bytes]] = []
        for table, name in self._page_names.items():
            with suppress(KeyError, plain.NotPlain):
                doubtful += [(table, reads, results) for reads, results in plain.loads(pages[name])]
        for _ in range(2):  # A task may have borrowed from one that comes later.
            doubtful = [group for group in doubtful if not self._admit(*group)]
        return {table: {name: each.result for name, each in some.items()} for table, some in self._entries.items()}

    def _admit(self, table: Table, reads: _Reads, results: bytes) -> bool:
        """Asking can leave a trace in the report, such as a table among its inputs, so only what the task would ask
        is asked: its own questions, in order, until an answer differs. Another task has to have asked the rest.
        """
        known, digest = self._answers.known, self._answers.digest
        for question, before in reads.borrowed:
            if question not in known or digest(question) != before:
                return False
        for question, before in reads.own:
            if digest(question) != before:
                return False
        with suppress(plain.NotPlain):
            self._entries[table].update({name: _Entry(reads, result) for name, result in plain.loads(results).items()})
        return True

    def run(self, table: Table, name: str, work: Callable[[Scope], Result]) -> Result:
        """Does some or all of a task, and notes what it asks."""
        return self._recorder.run(work, self._notes.setdefault((table, name), Notes()))

    def keep(self, table: Table, name: str, result: object) -> None:
        """For a task that has just run. Its result may not change until `new_pages` has been called."""
        asked = self._notes.pop((table, name)).all_asked(_MOST_QUESTIONS)
        if asked and table in self._entries:
            own, borrowed = (tuple(zip(some, map(self._answers.digest, some), strict=True)) for some in asked)
            if all(digest is not None for _, digest in own + borrowed):
                self._entries[table][name] = _Entry(_Reads(own, borrowed), result)
                self._changed.add(table)

    def new_pages(self) -> dict[str, bytes]:
        return {self._page_names[table]: _written(self._entries[table]) for table in self._changed}

    def save(self, pages: Mapping[str, bytes]) -> None:
        self._in_memory.update(pages)
        if self._on_disk and pages:
            write_pages(pages)


def _written(entries: Mapping[str, _Entry]) -> bytes:
    """The results, grouped by the questions that their tasks asked. A group is decoded only if it still holds."""
    groups: dict[_Reads, dict[str, Any]] = {}
    for name, (reads, result) in entries.items():
        groups.setdefault(reads, {})[name] = result
    written = []
    for reads, results in groups.items():
        with suppress(plain.NotPlain):
            written.append((reads, plain.dumps(results)))
    return plain.dumps(written)
