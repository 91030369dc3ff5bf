"""The list of changed rows and cells, and the changes to the profile."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from pytest_rowtether.render.changes import Edit, added_rows, alike_cells, edits
from pytest_rowtether.render.html.labels import Labels
from pytest_rowtether.results.comparison import ProfileChange, TableChange
from pytest_rowtether.spelling import count_of

_LONGEST_VALUE = 300


class ChangeLine(NamedTuple):
    group: int
    kind: str
    table: str
    row: str
    field: str = ""
    before: str | None = None
    after: str | None = None
    note: str = ""
    values: Sequence[tuple[str, str]] = ()
    """The fields of an added row."""


def table_edits(tables: Iterable[TableChange], label: Labels) -> Iterator[ChangeLine]:
    groups: dict[Hashable, int] = {}

    def group(*key: Hashable) -> int:
        return groups.setdefault(key, len(groups))

    for table in tables:
        name, values = label(table.table_path), dict(added_rows(table, _LONGEST_VALUE))
        renames = {key.row: key.renamed_to for key in table.removed_keys if key.renamed_to}
        new_names = set(renames.values())
        for old, new in renames.items():
            yield ChangeLine(group(name, "renamed"), "Likely renamed", name, new, "Row name", old, new)
        for row in table.removed_rows:
            if row not in renames:
                yield ChangeLine(group(name, "removed"), "Row removed", name, row)
        for row in table.added_rows:
            if row not in new_names:
                yield ChangeLine(group(name, "added"), "Row added", name, row, values=values.get(row, ()))
        for index, cells in enumerate(alike_cells(table)):
            shown, more = edits(cells[0].field, cells[0].before, cells[0].after, _LONGEST_VALUE)
            for edit in shown:
                number = group(name, index, edit.path)
                note = f"and {count_of(more, 'more change')} in this cell" if more and edit is shown[-1] else ""
                yield from (ChangeLine(number, "Cell changed", name, cell.row, *edit, note) for cell in cells)


def profile_edits(changes: Iterable[ProfileChange]) -> Iterator[Edit]:
    for change in changes:
        shown, more = edits(change.property, change.before, change.after, width=1000)
        yield from shown
        if more:
            yield Edit(f"{change.property}: {count_of(more, 'more change')}", None, None)
