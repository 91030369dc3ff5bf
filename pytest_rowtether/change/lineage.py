"""Answers what the candidate's own files cannot tell it, from the baseline."""

from contextlib import suppress
from functools import cached_property, partial

from pytest_rowtether.change.counterparts import find_counterpart
from pytest_rowtether.change.moves import Moves, find_moves
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.paths import ASSET_SUFFIXES
from pytest_rowtether.files.tree import join, suffix
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.lineage import Lineage
from pytest_rowtether.project.mounts import Absent
from pytest_rowtether.project.sources import Source
from pytest_rowtether.tables.asset_table import Asset


class KnownLineage(Lineage):
    def __init__(self, before: Project, after: Project) -> None:
        self.before, self.after = before, after

    def deletes(self, package: str) -> bool:
        """Text of the same name does not replace a deleted asset."""
        before, after = self.before, self.after
        if (old_file := before.home_of(package)) is None:
            return False
        with suppress(Unavailable):
            if setting := after.asset_table_setting(package):
                try:
                    after.asset_table(package, setting)
                except Absent:
                    return True
            if setting or before.asset_table_setting(package):
                return False
            in_old_place = after.files.find(join(after.site.folder, old_file))  # It raises if that cannot be seen.
            if suffix(old_file) == ".uasset":
                is_emptied = after.holds_nothing(package) and not before.holds_nothing(package)
                return is_emptied or after.mounts.find(package, [".uasset"]) is None
            return after.home_of(package) is None and in_old_place is None
        return False

    @cached_property
    def moves(self) -> Moves:
        """The deleted tables that live on elsewhere."""
        after = self.after  # The search reads tables that the review does not, so it gets a project of its own.
        lineage = partial(_BeforeMovesAreKnown, self.before)
        return find_moves(
            self.before, Project(after.site, after.loader, after.profile, lineage=lineage, fetch_lfs=after.fetch_lfs)
        )

    def new_place_of(self, package: str) -> str | None:
        return self.moves.get(package.lower())

    def had_asset(self, package: str) -> bool:
        with suppress(Unavailable):
            return self.before.mounts.find(package, ASSET_SUFFIXES) is not None
        return False

    def edits_file(self, file: str) -> bool:
        old = find_counterpart(file, self.after, self.before)
        return bool(old and self.before.files.read(old) != self.after.files.read(file))

    def former_source(self, asset: Asset) -> str | None:
        """The baseline's source stays the source through any edit, until the asset imports another file."""
        before, after = self.before, self.after
        with suppress(Unavailable):
            old_asset = before.asset(asset.table.package)
            if old_asset is None or old_asset.stored.source_md5 != asset.stored.source_md5:
                return None
            if (source := before.source_of(old_asset)) is None:
                return None
            if file := find_counterpart(source.file, before, after):
                return file
            moved = [file for file in after.lookalikes_of(asset) if not find_counterpart(file, after, before)]
            return moved[0] if len(moved) == 1 else None
        return None

    def former_struct(self, package: str) -> str:
        with suppress(Unavailable):
            self.before.table(package)
        return self.before.matched_structs.get(package.lower(), "")

    def imported_source(self, asset: Asset) -> Source | None:
        return self.before.imported_source(asset)


class _BeforeMovesAreKnown(KnownLineage):
    def new_place_of(self, package: str) -> str | None:
        return None
