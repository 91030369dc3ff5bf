"""The uses that a change breaks by removing or renaming rows."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import pyarrow.compute as pc

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.memo import remembered
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.references.known_tables import are_alike, has_named_rows
from pytest_rowtether.references.mentions.evidence import Likelihood, Weighed
from pytest_rowtether.references.mentions.mention import Mention
from pytest_rowtether.results.review import Gap
from pytest_rowtether.results.use import Certainty
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables.arrays import fold_word
from pytest_rowtether.tables.table import Table


class Removal(NamedTuple):
    old: Table
    new: Table | None
    """None if the change deletes the table."""
    rows: list[str]


def broken_uses(scope: Scope) -> tuple[list[tuple[Removal, Weighed]], list[Gap]]:
    """Each likely or certain use of a removed row, once, with the table that explains it best."""
    best: dict[Mention, tuple[Removal, Weighed]] = {}
    gaps: dict[str, Gap] = {}
    for removal in _removals(scope.project, scope.baseline) if scope.baseline else ():
        from pytest_rowtether.references.mentions.search import search

        found = search(scope, removal.old, removal.rows)
        gaps |= {gap.subject: gap for gap in found.gaps}
        for use in found.weighed:
            if use.verdict.certainty is Certainty.POSSIBLE or _may_mean_another(scope, removal, use):
                continue
            if use.mention not in best or use.fit > best[use.mention][1].fit:
                best[use.mention] = removal, use
    return list(best.values()), list(gaps.values())


def _removals(project: Project, baseline: Project) -> Iterator[Removal]:
    for package, old in sorted(baseline.loaded.items()):
        package = project.resolve(package)
        if old.parents is not None or not has_named_rows(old):
            continue
        if project.is_removed(package):
            yield Removal(old, None, old.names.to_pylist())
        elif (new := project.loaded.get(package)) and new is not old:
            is_gone = pc.invert(pc.is_in(old.keys(), new.keys()))
            if is_gone.true_count:
                yield Removal(old, new, pc.filter(old.names, is_gone).to_pylist())


def _may_mean_another(scope: Scope, removal: Removal, use: Weighed) -> bool:
    """Whether the row moved to a table that the use may mean, or has always been in one."""
    key, has_no_clue = fold_word(use.mention.value), use.fit == Likelihood(0, 0)
    for rival, fit in use.rivals.items():
        takes_over = removal.new is None or key not in _former_keys(scope, rival)
        if are_alike(removal.old, rival):
            is_meant = (
                takes_over or bool(fit.rows) or not use.fit.rows or _are_joined(scope.project, removal.new, rival)
            )
        else:
            is_tie = has_no_clue or (fit == use.fit and not fit.rows)
            is_meant = use.verdict.certainty is Certainty.LIKELY and (is_tie or (takes_over and any(fit)))
        if is_meant:
            return True
    return False


@remembered
def _former_keys(scope: Scope, table: Table) -> set[str]:
    with suppress(Unavailable):
        if scope.baseline:
            return set(scope.baseline.table(table.package).keys().to_pylist())
    return set()


def _are_joined(project: Project, first: Table | None, second: Table) -> bool:
    return any(first in table.leaves() and second in table.leaves() for table in project.loaded.values())
