"""The uses by plain value that a change breaks by removing or renaming rows."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import pyarrow.compute as pc

from pytest_rowtether.change.change import Change
from pytest_rowtether.change.table_edit import TableEdit
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.memo import remembered
from pytest_rowtether.references import words
from pytest_rowtether.references.guessing.columns import GuessedColumn
from pytest_rowtether.references.guessing.matching import Match
from pytest_rowtether.references.guessing.readings import Reading
from pytest_rowtether.references.guessing.strength import is_sure
from pytest_rowtether.references.guessing.targets import TargetKeys
from pytest_rowtether.references.known_tables import has_named_rows, share_a_struct
from pytest_rowtether.references.mentions.evidence import Fit, Weighed
from pytest_rowtether.references.mentions.mention import Mention
from pytest_rowtether.results.review import Gap
from pytest_rowtether.results.use import Certainty
from pytest_rowtether.tables import arrays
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
        if share_a_struct(edit.old, rival):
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
    reading = match.reading
    old, old_keys = _earlier(change, reading.table.package), _earlier_keys(change, match.best)
    with suppress(Misfit):
        if old and old_keys:
            names = Reading(old, reading.path, reading.split, reading.extract).names - words.NO_ROW
            return len(names) >= 2 and old_keys.among(names) == names
    return False


def lost_keys(change: Change, column: GuessedColumn) -> Iterator[Mention]:
    """The cells that named a removed row other than by its name, such as by an id column."""
    match, keys = column.match, column.match.reading.keys
    if match.is_by_name:
        return
    strays = set(pc.unique(pc.filter(keys, column.strays)).to_pylist())
    lost = set().union(*(old.among(strays) for target in match.chosen if (old := _earlier_keys(change, target))))
    if lost and is_sure(replace(match, found=match.found | lost, missing=match.missing - lost)):
        yield from column.column.mentions(arrays.positions_of(pc.is_in(keys, arrays.strings(lost))))


def _earlier_keys(change: Change, target: TargetKeys) -> TargetKeys | None:
    old = _earlier(change, target.table.package)
    return replace(target, table=old) if old and (not target.field or target.field in old.fields) else None


def _earlier(change: Change, package: str) -> Table | None:
    with suppress(Unavailable):
        return change.before.table(package)
    return None
