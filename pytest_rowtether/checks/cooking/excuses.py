"""The three places where a broken use cannot reach a player."""

from contextlib import suppress

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.paths import ASSET_SUFFIXES
from pytest_rowtether.files.tree import suffix
from pytest_rowtether.memo import remembered
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.references.cooking.maps import map_of
from pytest_rowtether.results.fault import Fault


def is_in_uncooked_map(project: Project, package: str, fault: Fault) -> bool:
    from pytest_rowtether.references.cooking.cooked import cooking_of

    level, cooking = package if suffix(fault.file or "") == ".umap" else map_of(package), cooking_of(project)
    if level is None or not cooking.settings.lists_maps:
        return False
    return not (cooking.may_cook(level) or cooking.may_cook(project.resolve(level)) or cooking.unread)


def is_in_deleted_map(project: Project, package: str, fault: Fault) -> bool:
    level = map_of(package)
    return level is not None and _is_gone(project, level)


@remembered
def _is_gone(project: Project, level: str) -> bool:
    """A map that Git ignores may be kept elsewhere."""
    with suppress(Unavailable):
        return not (
            project.mounts.find(level, ASSET_SUFFIXES) or project.files.ignored([f"{project.mounts.stem(level)}.umap"])
        )
    return False


def is_in_dropped_property(project: Project, package: str, fault: Fault) -> bool:
    from pytest_rowtether.references.cooking.dropped_properties import is_only_in_dropped_properties

    is_whole_asset = fault.kind in ("absent-table", "absent-data-asset")
    row, held = ("", fault.missing) if is_whole_asset else (fault.value, "")
    return bool(row or held) and is_only_in_dropped_properties(project, fault.file or "", row or "", held or "")
