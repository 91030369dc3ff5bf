"""What has become of a table since the baseline of a comparison."""

from contextlib import suppress
from typing import Protocol

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.site import Site
from pytest_rowtether.files.tree import Files, join, relative, suffix
from pytest_rowtether.project.mounts import Mounts
from pytest_rowtether.project.sources import Source
from pytest_rowtether.tables.asset_table import Asset


class Side(Protocol):
    """What is needed here of a project, as the baseline or the candidate has it."""

    site: Site
    files: Files
    mounts: Mounts

    def home_of(self, package: str) -> str | None: ...
    def holds_nothing(self, package: str) -> bool: ...
    def asset(self, package: str) -> Asset | None: ...
    def source_of(self, asset: Asset) -> Source | None: ...
    def lookalikes_of(self, asset: Asset) -> list[str]: ...


def was_deleted(package: str, earlier: Side, project: Side) -> bool:
    """Whether the change deletes a table. Text of the same name does not replace a deleted asset."""
    old_file = earlier.home_of(package)
    if old_file is None:
        return False
    with suppress(Unavailable):
        in_old_place = project.files.find(join(project.site.folder, old_file))  # It raises if that cannot be seen.
        if suffix(old_file) == ".uasset":
            is_emptied = project.holds_nothing(package) and not earlier.holds_nothing(package)
            return is_emptied or project.mounts.find(package, [".uasset"]) is None
        return project.home_of(package) is None and in_old_place is None
    return False


def former_source(asset: Asset, earlier: Side, project: Side) -> str | None:
    """The baseline's source, which stays the source through any edit until the asset imports another file."""
    with suppress(Unavailable):
        old_asset = earlier.asset(asset.table.package)
        if old_asset is None or old_asset.stored.source_md5 != asset.stored.source_md5:
            return None
        if (source := earlier.source_of(old_asset)) is None:
            return None
        if file := find_counterpart(source.file, earlier, project):
            return file
        moved = [file for file in project.lookalikes_of(asset) if not find_counterpart(file, project, earlier)]
        return moved[0] if len(moved) == 1 else None
    return None


def counterpart(file: str, own: Site, other: Site) -> str:
    """The path of a file on the other side, where the project may lie at another depth."""
    return join(other.folder, relative(file, own.folder))


def find_counterpart(file: str, own: Side, other: Side) -> str | None:
    return other.files.find(counterpart(file, own.site, other.site))
