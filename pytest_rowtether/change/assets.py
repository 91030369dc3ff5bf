"""The assets that a change adds, removes and moves. Each is known by its package in lower case."""

from contextlib import suppress

from pytest_rowtether.change.change import Change
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.paths import ASSET_SUFFIXES
from pytest_rowtether.memo import remembered
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.inventory import Located
from pytest_rowtether.results.fault import Fault, Fix
from pytest_rowtether.unreal.paths import short_name

_REMOVED = Fix("This change removes it. Restore it, or pick another.")


@remembered
def added_assets(change: Change) -> dict[str, Located]:
    return _only_in(change.after, change.before)


@remembered
def removed_assets(change: Change) -> dict[str, Located]:
    """As the baseline has them. One that is moved and leaves no redirector is among them."""
    return _only_in(change.before, change.after)


def _only_in(side: Project, other: Project) -> dict[str, Located]:
    found, assets = {}, side.inventory.all_assets
    for key in sorted(assets.keys() - other.inventory.all_assets.keys()):
        with suppress(Unavailable):  # It may lie in a folder that cannot be seen into.
            if other.mounts.find(key, ASSET_SUFFIXES) is None:
                found[key] = assets[key]
    return found


def former_place(change: Change, package: str) -> Located | None:
    """Where the baseline had one of the candidate's assets. None if it is new."""
    return _moved(change).get(package.lower()) or change.before.inventory.all_assets.get(package.lower())


@remembered
def _moved(change: Change) -> dict[str, Located]:
    """By the new package. An asset has moved if a redirector leads to it, or if one of its name is gone."""
    added, before = added_assets(change), change.before.inventory.all_assets
    by_name = {short_name(key): asset for key, asset in removed_assets(change).items()}
    moved = {key: by_name[short_name(key)] for key in added if short_name(key) in by_name}
    for (_, package), header in change.after.survey().notable.items():
        if header.redirect and package.lower() in before and (key := change.after.resolve(package).lower()) in added:
            moved[key] = before.get(change.before.resolve(package).lower(), before[package.lower()])
    return moved


def explain_missing_asset(change: Change, fault: Fault) -> None:
    """Says so if the change removes the asset that a broken path names, whichever rule or check found the path."""
    if fault.missing and "is_absent_asset" in fault.details and change.before.file_of(fault.missing):
        fault.fix = _REMOVED
