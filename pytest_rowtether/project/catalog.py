"""Gives the table that a path names, from whichever file stands for it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.site import Site
from pytest_rowtether.memo import once
from pytest_rowtether.profile.model import AssetTable, Profile
from pytest_rowtether.project.asset_tables import assets_of, home_of_assets
from pytest_rowtether.project.composites import parents_first
from pytest_rowtether.project.layout import ProjectLayout
from pytest_rowtether.project.lineage import Lineage
from pytest_rowtether.project.loader import Loader, digest, text_digest
from pytest_rowtether.project.mounts import Absent as Absent
from pytest_rowtether.project.row_structs import RowStructs
from pytest_rowtether.project.sources import Hash, Source, UnreadSource, find_lookalikes, find_source, hash_state
from pytest_rowtether.tables.asset_table import Asset
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import package_of
from pytest_rowtether.unreal.values import TableKind


class Removed(Absent):
    """The baseline has this table and the candidate does not, so its rows are known to be gone."""


class Project(ProjectLayout):
    def __init__(
        self,
        site: Site,
        loader: Loader,
        profile: Profile | None = None,
        *,
        previews: Mapping[str, Source] | None = None,
        lineage: "Callable[[Project], Lineage] | None" = None,
        fetch_lfs: bool = False,
    ) -> None:
        """`previews` holds text to import over tables, by package."""
        super().__init__(site, loader, profile or Profile.model_construct(), fetch_lfs)
        self.lineage = lineage(self) if lineage else Lineage()
        self.row_structs = once(self._shared, RowStructs, lambda: RowStructs(self.inventory, self.redirects))
        self.matched_structs: dict[str, str] = {}
        """The row struct of each table that has only text, by its package in lower case."""
        self.previews = {package.lower(): source for package, source in (previews or {}).items()}
        self.loaded: dict[str, Table] = {}
        self.unavailable: dict[str, Unavailable] = {}
        """The tables that were asked for and could not be given."""
        self.asset_tables = [*map(package_of, self.profile.asset_tables)]
        """The packages of the profile's `assetTables`."""
        self._asset_tables = {package_of(path).lower(): entry for path, entry in self.profile.asset_tables.items()}

    def _follow(self, path: str) -> str:
        if (package := package_of(path).lower()) in self._asset_tables:
            return next(own for own in self.asset_tables if own.lower() == package)
        return super()._follow(path)

    def file_of(self, package: str) -> str | None:
        setting = self._asset_tables.get(package.lower())
        if setting is None:
            return super().file_of(package)
        with suppress(Unavailable):
            return home_of_assets(self, setting)
        return None

    # Sources

    def source_of(self, asset: Asset) -> Source | None:
        former = partial(self.lineage.former_source, asset)

        def find() -> Source | None:
            try:
                source = find_source(asset, self.files, self.loader, self._text_files_named, former)
            except UnreadSource as unread:
                if not self.inventory.skips(unread.file):
                    raise
                return None
            if source:
                self.inputs[source.file] = text_digest(source.data)
            return source

        return once(self.memo, ("source", asset.table), find) if asset.table.kind is TableKind.DATA else None

    def source_behind(self, table: Table) -> Source | None:
        """What a table was imported from, if it was read from an asset and is no composite."""
        asset = self.asset(table.package) if table.exact and table.parents is None else None
        return self.source_of(asset) if asset else None

    def lookalikes_of(self, asset: Asset) -> list[str]:
        return list(find_lookalikes(asset, self.files, self.loader, self._text_files_named))

    def is_removed(self, package: str) -> bool:
        return self.lineage.deletes(package)

    def asset_table_setting(self, package: str) -> AssetTable | None:
        return self._asset_tables.get(package.lower())

    # Reading

    def table(self, path: str) -> Table:
        package = self.resolve(path)
        if table := self.loaded.get(package):
            return table
        try:
            found = self._stored(package)
            table = found if isinstance(found, Table) else self._composite(package)
        except Unavailable as error:
            self.unavailable[package] = error
            raise
        self.loaded[table.package] = table
        return table

    def asset(self, package: str) -> Asset | None:
        file = self.mounts.find(package, [".uasset"])
        if file is None or package.lower() in self._asset_tables:
            return None
        return once(self.memo, ("asset", file), lambda: self.asset_from(package, file, self._read(file)))

    def asset_from(self, package: str, file: str, data: bytes) -> Asset:
        """Reads an asset's bytes with this project's types, redirects and headers."""
        return self.row_structs.loaded(self.loader.asset(package, file, data, self.type_asset, self.redirects))

    def asset_table(self, package: str, setting: AssetTable) -> Table:
        """The table that an entry of `assetTables` describes."""

        def build() -> Table:
            assets = {asset: self._read(asset[0]) for asset in assets_of(self, setting)}
            home = home_of_assets(self, setting) or next(iter(assets))[0]
            return self.loader.data_assets(package, home, setting, assets, self.type_asset, self.redirects)

        return once(self.memo, ("asset table", package, repr(setting)), build)

    def imported(self, package: str, source: Source, fingerprint: str = "") -> Table:
        """What importing some text would make of a table."""
        try:
            asset = self.asset(package)
        except Unavailable as error:
            raise Unavailable(f"its asset, which gives its types, cannot be read: {error}") from None
        if asset and asset.table.kind is TableKind.CURVES:
            raise Unavailable("it is a curve table, whose text form cannot be read; review its asset instead")
        asset = asset or self._stand_in(package, source)
        original = asset and self._original(asset, source)
        return self.loader.text(package, *source, fingerprint or digest(source.data), asset, original)

    def _stand_in(self, package: str, source: Source) -> Asset | None:
        """For a table that has only text: an asset with no rows, of the struct that its columns fit or used to fit."""

        def columns() -> list[str]:
            sheet = self.loader.sheet(source.file, source.data, None, source.sheet or package)
            return [header for header in sheet.headers if header and header != sheet.key_header]

        struct = self.row_structs.struct_for(columns)
        if not struct and self.row_structs.has_headers:
            struct = self.lineage.former_struct(package)
        self.matched_structs[package.lower()] = struct
        return self.row_structs.loaded(self.loader.empty_asset(package, source.file, struct)) if struct else None

    def parents_of(self, package: str) -> list[str]:
        """The packages that a composite lists. Any other table has none."""
        with suppress(Unavailable):
            found = self._stored(package)
            if isinstance(found, Asset):
                return [self.resolve(parent) for parent in found.stored.parents or []]
        return []

    def _stored(self, package: str) -> Table | Asset:
        """The asset itself, if it is a composite's."""
        return once(self.memo, ("table", package.lower()), lambda: self._load(package))

    def _load(self, package: str) -> Table | Asset:
        if self.is_removed(package):
            moved_to = self.lineage.new_place_of(package)
            raise Removed(f"this change moves it to {moved_to}" if moved_to else "this change deletes it")
        if setting := self._asset_tables.get(package.lower()):
            return self.asset_table(package, setting)
        if package in self._redirectors.circular:
            raise Unavailable("it is a redirector, and its chain leads in a circle; restore the table")
        if preview := self.previews.get(package.lower()):
            self.inputs[f"preview of {package}"] = digest(preview.data)
            return self.imported(package, preview)
        file = self.declared_text(package)
        if file is None and (asset := self.asset(package)):
            return asset.table if asset.stored.parents is None else asset
        file = file or self.mounts.find(package, self.loader.formats)
        if file is None:
            raise self.mounts.absence(package, self._redirectors.origins.get(package.lower()))
        self.loader.check_format(file)
        return self.imported(package, Source(file, self._read(file), self.declared_sheet(package)), self.inputs[file])

    def _composite(self, package: str) -> Table:
        def build() -> Table:
            for part in parents_first(package, self.parents_of)[:-1]:
                with suppress(Unavailable):
                    self._part(part)
            return self._part(package)

        return once(self.memo, ("composite", package.lower()), build)

    def _part(self, package: str) -> Table:
        """A table whose parents, if it has any, are known not to lead back to it."""
        found = self._stored(package)
        if isinstance(found, Asset):
            found = once(self.memo, ("joined", package.lower()), partial(self._join, found.table))
        self.loaded[found.package] = found
        return found

    def _join(self, own: Table) -> Table:
        parents = []
        for parent in self.parents_of(own.package):
            try:
                parents.append(self._part(parent))
            except Unavailable as error:
                self.unavailable[parent] = error
                if not isinstance(error, Removed):  # A deleted parent's rows are known to be gone.
                    raise Unavailable(f"its parent {parent} is unavailable: {error}") from None
        return self.loader.composite(own, parents)

    def _original(self, asset: Asset, source: Source) -> Source | None:
        """The very file that an asset imported, if this side or the baseline still has it."""
        if not asset.stored.source_md5:
            return None
        if hash_state(source.data, asset) is Hash.SAME:
            return source
        return self.imported_source(asset) or self.lineage.imported_source(asset)

    def imported_source(self, asset: Asset) -> Source | None:
        """This project's source for an asset's table, if it is the very file that the asset imported."""
        with suppress(Unavailable):
            own = self.asset(asset.table.package)
            if own and (found := self.source_of(own)) and hash_state(found.data, asset) is Hash.SAME:
                return found
        return None
