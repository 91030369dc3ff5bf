"""The uses by plain value that a change breaks by removing or renaming rows."""

from contextlib import suppress

from pytest_rowtether.change.change import Change
from pytest_rowtether.change.table_edit import TableEdit
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.memo import remembered
from pytest_rowtether.references import words
from pytest_rowtether.references.known_tables import KnownTables, are_alike, has_named_rows
from pytest_rowtether.references.mentions.evidence import Fit, Weighed
from pytest_rowtether.references.mentions.in_tables import columns_in
from pytest_rowtether.references.mentions.mention import Mention
from pytest_rowtether.references.mentions.references import Reference
from pytest_rowtether.results.review import Gap
from pytest_rowtether.results.use import Certainty
from pytest_rowtether.tables.arrays import fold_word
from pytest_rowtether.tables.table import Table


def broken_uses(change: Change) -> tuple[list[tuple[TableEdit, Weighed]], list[Gap]]:
    """Each likely or certain use of a removed row, once, with the table that explains it best."""
    best: dict[Mention, tuple[TableEdit, Weighed]] = {}
    gaps: dict[str, Gap] = {}
    for edit in change.edits():
        if edit.old.parents is not None or not has_named_rows(edit.old) or not edit.removed_rows:
            continue
        from pytest_rowtether.references.mentions.search import search

        found = search(change.scope, edit.old, edit.removed_rows)
        gaps |= {gap.subject: gap for gap in found.gaps}
        for use in found.weighed:
            if use.verdict.certainty is Certainty.POSSIBLE or _may_mean_another(change, edit, use):
                continue
            if use.mention not in best or use.fit > best[use.mention][1].fit:
                best[use.mention] = edit, use
    return list(best.values()), list(gaps.values())


def _may_mean_another(change: Change, edit: TableEdit, use: Weighed) -> bool:
    """Whether the row moved to a table that the use may mean, or has always been in one."""
    key, has_no_clue = fold_word(use.mention.value), use.fit == Fit(0, 0)
    for rival, fit in use.rivals.items():
        takes_over = edit.new is None or key in _added_keys(change, rival)
        if are_alike(edit.old, rival):
            is_meant = takes_over or bool(fit.rows) or not use.fit.rows or _share_a_composite(change, edit.new, rival)
        else:
            is_tie = has_no_clue or (fit == use.fit and not fit.rows)
            is_meant = use.verdict.certainty is Certainty.LIKELY and (is_tie or (takes_over and any(fit)))
        if is_meant:
            return True
    return False


@remembered
def _added_keys(change: Change, table: Table) -> set[str]:
    old = _earlier(change, table.package)
    return set(table.keys().to_pylist()).difference(old.keys().to_pylist() if old else ())


def _share_a_composite(change: Change, first: Table | None, second: Table) -> bool:
    return any(first in table.leaves() and second in table.leaves() for table in change.after.loaded.values())


def was_reference(change: Change, reference: Reference) -> bool:
    """Whether every value of the column was a row of the target in the baseline."""
    column = reference.column
    old, old_target = _earlier(change, column.table.package), _earlier(change, reference.target.package)
    field = column.path.partition(".")[0]
    if not (old and old_target and field in old.fields):
        return False
    values = set().union(*(each.sample for each in columns_in(change.scope, old, field) if each.path == column.path))
    values -= words.NO_ROW
    return len(values) >= 2 and len(KnownTables([old_target]).homes(values)) == len(values)


def _earlier(change: Change, package: str) -> Table | None:
    with suppress(Unavailable):
        return change.before.table(package)
    return None
