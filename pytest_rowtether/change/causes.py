"""Gives the change as the cause of a missing row or asset, in place of a guess."""

from collections.abc import Iterable

from pytest_rowtether.change.assets import explain_missing_asset
from pytest_rowtether.change.change import Change
from pytest_rowtether.memo import remembered
from pytest_rowtether.results.fault import Fix
from pytest_rowtether.rules.outcome import Outcome
from pytest_rowtether.tables.arrays import fold_word

_REMOVED = "This change removes that row. Restore it, or stop using it."
_RENAMED = "This change seems to rename it to {replacement:quoted}. Use that name, or undo the rename."


def blame_removed_rows(change: Change, outcomes: Iterable[Outcome]) -> None:
    for fault in (fault for outcome in outcomes for fault in outcome.faults):
        fault.fix = fault.fix and fix_for_removed(change, fault.fix)
        explain_missing_asset(change, fault)


def fix_for_removed(change: Change, guess: Fix) -> Fix:
    name, packages = guess.sought or ("", ())
    fixes = (_fixes(change, package).get(fold_word(name)) for package in packages)
    return next(filter(None, fixes), guess)


@remembered
def _fixes(change: Change, package: str) -> dict[str, Fix]:
    """By the key of each row that the change takes from a table."""
    if (edit := change.edit_of(package)) is None:
        return {}
    renamed = {fold_word(old): Fix(_RENAMED, replacement=new) for old, new in edit.renamed_rows.items()}
    return dict.fromkeys(map(fold_word, edit.removed_rows), Fix(_REMOVED)) | renamed
