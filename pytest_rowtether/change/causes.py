"""Gives the change as the cause of a missing row or asset, in place of a guess."""

from collections.abc import Iterable

from pytest_rowtether.change.assets import explain_missing_asset
from pytest_rowtether.change.change import Change
from pytest_rowtether.memo import remembered
from pytest_rowtether.results.fault import Fault, Fix
from pytest_rowtether.results.review import State
from pytest_rowtether.rules.outcome import Outcome
from pytest_rowtether.tables.arrays import fold_word
from pytest_rowtether.unreal.paths import package_of

_REMOVED = "This change removes that row. Restore it, or stop using it."
_RENAMED = "This change seems to rename it to {replacement:quoted}. Use that name, or undo the rename."
_MOVED = "{holder} still points at {old}, which this change moves to {new} with no redirector."
_FOLLOW_MOVE = (
    "Point at the new place, or add this under [CoreRedirects] in Config/DefaultEngine.ini: "
    '+PackageRedirects=(OldName="{old}",NewName="{new}")'
)


def give_causes(change: Change, outcomes: Iterable[Outcome]) -> None:
    for fault in (fault for outcome in outcomes for fault in outcome.faults):
        fault.fix = fault.fix and _fix_for_removed(change, fault.fix)
        explain_missing_asset(change, fault)
        if fault.state is State.FAIL and change.moves():
            _explain_move(change, fault)


def _explain_move(change: Change, fault: Fault) -> None:
    old = package_of(fault.target or fault.missing or "")
    if new := change.moves().get(old.lower()):
        holder = fault.field if fault.row else (fault.file or "").rpartition("/")[2]
        fault.code, fault.details = fault.code._replace(says=_MOVED), {"holder": holder, "old": old, "new": new}
        fault.fix = Fix(_FOLLOW_MOVE)


def _fix_for_removed(change: Change, guess: Fix) -> Fix:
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
