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


def saved_assets(change: Change) -> list[Located]:
    """The candidate's that are new or may have been edited, as far as that shows with no file read."""
    old, new = _versions(change.before), _versions(change.after)
    assets = change.after.inventory.all_assets
    return [assets[key] for key, version in new.items() if version is None or version != old.get(key)]


def _versions(side: Project) -> dict[str, str | None]:
    """Git's id for each asset, or else its file's stamp."""
    assets = side.inventory.all_assets
    files = [file for file, _ in assets.values()]
    stamps = zip(assets, side.files.blob_stamps(files), side.files.stamps(files), strict=True)
    return {key: blob.partition(" ")[0] if blob else stamp for key, blob, stamp in stamps}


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
