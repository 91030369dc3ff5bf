"""Changes to tables and values, cut down to what a reviewer needs to see."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sized
from difflib import SequenceMatcher
from itertools import islice, zip_longest
from os.path import commonprefix
from typing import Any, NamedTuple

from pytest_rowtether.results.comparison import ChangedCell, TableChange
from pytest_rowtether.spelling import count_of, listing, shorten
from pytest_rowtether.tables.cells.decoding import show
from pytest_rowtether.unreal.paths import short_name

ADDED_ROWS = "Added rows"

_MANY_ROWS = 5
_MOST_MEMBERS = 6
_LONGEST_TO_ALIGN = 200
"""Aligning two lists takes quadratic time."""

_KINDS = {
    "moved": "moved",
    "previewed": "if imported",
    "unreadable": "changed, but one side cannot be read",
}


class Edit(NamedTuple):
    """One member of a cell, before and after. A side that lacks the member is None."""

    path: str
    before: str | None
    after: str | None


def alike_cells(change: TableChange) -> list[list[ChangedCell]]:
    """The changed cells, with one edit that was made to many rows as one item, so that it buries no other."""
    cells = change.changed_cells
    keys = [repr((cell.field, cell.before, cell.after)) if cell.edit is None else cell.edit for cell in cells]
    groups: dict[Hashable, list[ChangedCell]] = {key: [] for key, count in Counter(keys).items() if count >= _MANY_ROWS}
    items = []
    for key, cell in zip(keys, cells, strict=True):
        group = groups.get(key)
        if group is None:
            items.append([cell])
        else:
            items += [] if group else [group]
            group.append(cell)
    return items


def edits(path: str, before: Any, after: Any, width: int = 60) -> tuple[list[Edit], int]:
    """The first members that differ, and how many more do. Long values start near where they differ."""
    members = _members(path, before, after)
    first = list(islice(members, _MOST_MEMBERS)) or [(path, before, after)]
    return [Edit(name, *_excerpts(old, new, width)) for name, old, new in first], sum(1 for _ in members)


def _members(path: str, before: Any, after: Any) -> Iterator[tuple[str, Any, Any]]:
    if before == after:
        return
    if _has_members(before) and _has_members(after):
        for name in before | after:
            yield from _members(f"{path}.{name}", before.get(name), after.get(name))
    elif isinstance(before, list) and isinstance(after, list) and before and after:
        for old, new in _aligned(before, after):
            yield from _members(
                f"{path}[{old if new is None else new}]",
                None if old is None else before[old],
                None if new is None else after[new],
            )
    else:
        yield path, before, after


def _has_members(value: Any) -> bool:
    return isinstance(value, dict) and bool(value) and "$unknown" not in value


def _aligned(before: list[Any], after: list[Any]) -> Iterator[tuple[int | None, int | None]]:
    """Pairs of positions. One inserted element must not look like a change to all that follow."""
    if max(len(before), len(after)) > _LONGEST_TO_ALIGN:
        yield from zip_longest(range(len(before)), range(len(after)))
        return
    matcher = SequenceMatcher(None, [*map(repr, before)], [*map(repr, after)], autojunk=False)
    for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        yield from zip_longest(range(old_start, old_end), range(new_start, new_end))


def _excerpts(before: Any, after: Any, width: int) -> tuple[str | None, str | None]:
    old, new = show(before), show(after)
    shared = len(commonprefix([old, new]))  # noqa: RUF071
    if max(len(old), len(new)) > width and shared > width // 2:
        start = shared - width // 3
        old, new = "…" + old[start:], "…" + new[start:]
    return None if before is None else shorten(old, width), None if after is None else shorten(new, width)


def describe(change: TableChange) -> str:
    """What happened to a table, in counts. It holds no user's text."""
    if change.change == "added":
        return f"new table of {count_of(len(change.added_rows), 'row')}"
    if change.change == "removed":
        return "table removed"
    renamed = _new_names(change)
    counts: list[tuple[Sized, str, str]] = [
        (renamed, "row", "renamed"),
        (range(len(change.added_rows) - len(renamed)), "row", "added"),
        (range(len(change.removed_rows) - len(renamed)), "row", "removed"),
        (change.changed_cells, "cell", "changed"),
        (range(change.rekeyed_cells), "text", "given a new localization key"),
        (change.renamed_fields, "field", "renamed"),
        (added_fields(change), "field", "added"),
        (removed_fields(change), "field", "removed"),
    ]
    counted = ", ".join(f"{count_of(len(items), noun)} {verb}" for items, noun, verb in counts if items)
    return ": ".join(filter(None, (_KINDS.get(change.change), counted)))


def added_fields(change: TableChange) -> list[str]:
    return [field for field in change.added_fields if field not in change.renamed_fields.values()]


def removed_fields(change: TableChange) -> list[str]:
    return [field for field in change.removed_fields if field not in change.renamed_fields]


def _new_names(change: TableChange) -> set[str]:
    return {key.renamed_to for key in change.removed_keys if key.renamed_to}


def named_changes(change: TableChange) -> Iterator[tuple[str, list[str]]]:
    """Titles, each with some names. Removed and renamed rows are not among them, since they have entries."""
    renamed = _new_names(change)
    lists = {
        "Moved from": [change.moved_from] if change.moved_from else [],
        ADDED_ROWS: [row for row in change.added_rows if row not in renamed],
        "Likely renamed fields": [f"{old} → {new}" for old, new in change.renamed_fields.items()],
        "Added fields": added_fields(change),
        "Removed fields": removed_fields(change),
    }
    return ((title, names) for title, names in lists.items() if names)


def alerts(change: TableChange) -> Iterator[str]:
    """Sentences on edits that break no rule, but that a reviewer should not miss."""
    table = short_name(change.table_path)
    for emptied in change.emptied_fields:
        yield f"{emptied.field} was emptied or reset in {count_of(emptied.rows, 'row')} of {table}."
    if change.rekeyed_cells:
        texts = f"{count_of(change.rekeyed_cells, 'text')} in {table} ({listing(change.rekeyed_fields)})"
        yield f"The localization key of {texts} changed. Translations under the old keys no longer apply."


def added_rows(change: TableChange, width: int = 60) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """The first added rows with their values that are not empty. A renamed row is one: it may be edited too."""
    for row, values in change.added_values.items():
        yield row, [(field, shorten(show(value), width)) for field, value in values.items()]
