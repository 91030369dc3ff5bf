"""A table that is put back as it was before another author's last edit, as happens when a stale copy is saved."""

from collections.abc import Iterator
from contextlib import suppress

import pyarrow.compute as pc

from pytest_rowtether.change.change import Change
from pytest_rowtether.change.history import History, history_of
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.commits import Commit, list_commits
from pytest_rowtether.files.git import GitError
from pytest_rowtether.hints.kind import HintKind
from pytest_rowtether.hints.slip import Slip
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.diff import difference
from pytest_rowtether.tables.table import ROW_NAME, Table

_UNDONE = (
    "This undoes the last edit of the table, which {author:quoted} made to {rows} in {commit} on {date}. "
    "Saving an older copy does that."
)

_MOST_TABLES = 20

Edits = set[tuple[str, str]]
"""Rows and fields. A row that came or went has the field `$row`."""


def _find(change: Change) -> Iterator[Slip]:
    tables = [edit.new for edit in change.edits() if edit.new and edit.new.parents is None]
    if tables and (history := history_of(change)):
        for table in tables[:_MOST_TABLES]:
            with suppress(Unavailable, GitError):
                yield from _in_table(history, table)


def _in_table(history: History, table: Table) -> Iterator[Slip]:
    for last in list_commits(history.git, "--max-count=1", history.base, "--", table.file):
        if len(last.parents) != 1 or last.id in history.cut_off or _is_own(history, last):
            return
        history.versions.files_at(last.parents[0]).read(table.file, download=False)  # No hint is worth a download.
        before, after = (history.table_at(table.package, commit) for commit in (last.parents[0], last.id))
        made = _edits(before, after) if before and after else set()
        # One who has seen an edit and disagrees takes back a part of it. A stale copy has none of it.
        traces = {(row, each) for row, field in made for each in (field, ROW_NAME)}
        if before and made and traces.isdisjoint(_edits(before, table)):
            rows, fields = (sorted(set(part)) for part in zip(*made, strict=True))
            details = {"author": last.author, "commit": last.short, "date": last.date}
            yield Slip(_UNDONE, table, rows, fields[0], support=len(made), details=details)


def _is_own(history: History, commit: Commit) -> bool:
    """Whether its author has a part in the change. What is not yet committed is by whoever Git takes the user for."""
    authors = [(each.author, each.email) for each in history.commits]
    if not authors:
        name, _, rest = history.git.run("var", "GIT_AUTHOR_IDENT").decode(errors="replace").partition(" <")
        authors = [(name, rest.partition(">")[0])]
    return any(name == commit.author or email.lower() == commit.email.lower() for name, email in authors)


def _edits(before: Table, after: Table) -> Edits:
    found = difference(before, after)
    moved = [*pc.take(after.names, found.added).to_pylist(), *pc.take(before.names, found.removed).to_pylist()]
    cells = ((row, each.field) for each in found.columns for row in arrays.values_at(before.names, each.before_rows))
    return {*((row, ROW_NAME) for row in moved), *cells}


KIND = HintKind("undone-edit", worth=1, in_change=_find)
