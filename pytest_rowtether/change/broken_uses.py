"""The uses by plain value that a change breaks by removing or renaming rows."""

from contextlib import suppress

from pytest_rowtether.change.change import Change
from pytest_rowtether.change.table_edit import TableEdit
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.memo import remembered
from pytest_rowtether.references import words
from pytest_rowtether.references.guessing.matching import Match
from pytest_rowtether.references.guessing.readings import read
from pytest_rowtether.references.guessing.targets import TargetKeys
from pytest_rowtether.references.known_tables import are_alike, has_named_rows
from pytest_rowtether.references.mentions.evidence import Fit, Weighed
from pytest_rowtether.references.mentions.mention import Mention
from pytest_rowtether.results.review import Gap
from pytest_rowtether.results.use import Certainty
from pytest_rowtether.tables.arrays import fold_word
from pytest_rowtether.tables.fieldpath import Misfit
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


def was_unbroken(change: Change, match: Match) -> bool:
    """Whether the baseline shows a doubtful reference to be one: it had several values there, and all were rows."""
    reading, target = match.reading, match.best
    old, old_target = _earlier(change, reading.table.package), _earlier(change, target.table.package)
    with suppress(Misfit):
        if old and old_target and not (target.indirectness or reading.split or reading.extract):
            names = read(change.scope, old, reading.path).names - words.NO_ROW
            return len(names) >= 2 and TargetKeys(old_target).among(names) == names
    return False


def _earlier(change: Change, package: str) -> Table | None:
    with suppress(Unavailable):
        return change.before.table(package)
    return None
