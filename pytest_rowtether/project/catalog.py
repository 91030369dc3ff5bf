"""Gives the table that a path names, from whichever file stands for it."""

import posixpath
from collections.abc import Callable, Mapping
from contextlib import suppress

from pytest_rowtether import limits
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.site import Site, is_authored
from pytest_rowtether.files.tree import Entry, join, suffix
from pytest_rowtether.project.headers import Survey, survey
from pytest_rowtether.project.loader import Loader, Once, digest
from pytest_rowtether.project.mounts import Mounts
from pytest_rowtether.project.sources import Hash, Source, find_source, hash_state
from pytest_rowtether.tables.asset_table import Asset
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.assets import scan_header
from pytest_rowtether.unreal.paths import package_of

_REDIRECTOR_BYTES = 64 * 1024


class Removed(Unavailable):
    """The baseline has this table and the candidate does not, so its rows are known to be gone."""


class Project:
    def __init__(
        self,
        site: Site,
        loader: Loader,
        sources: Mapping[str, str] | None = None,
        *,
        previews: Mapping[str, Source] | None = None,
        earlier: "Project | None" = None,
        fetch_lfs: bool = False,
    ) -> None:
        """`previews` holds text to import over tables, by package; `earlier` is the baseline of a comparison."""
        self.site, self.files, self.loader, self.earlier, self.fetch_lfs = site, site.files, loader, earlier, fetch_lfs
        self.sources = {package_of(path.rstrip("/")): join(site.folder, file) for path, file in (sources or {}).items()}
        self._sources_by_lower_path = {path.lower(): file for path, file in self.sources.items()}
        self.previews = {package.lower(): source for package, source in (previews or {}).items()}
        self.inputs: dict[str, str] = {}
        """The hash of each file that has been read."""
        self.loaded: dict[str, Table] = {}
        self._once = Once()
        self._shared: Once = site.files.memo.setdefault((Project, site.folder, fetch_lfs), Once())
        self.mounts = self._shared(Mounts, lambda: Mounts(site.files, site.folder))

    def survey(self, progress: Callable[[int, int], None] = lambda done, total: None) -> Survey:
        return self._shared(Survey, lambda: survey(self.mounts, self.fetch_lfs, progress))

    def text_files(self) -> list[str]:
        """Every file of the project in a format that a table can have."""
        walk = self.files.walk(self.site.folder, is_authored)
        return self._shared("text files", lambda: [file for file in walk if suffix(file) in self.loader.formats])

    def resolve(self, path: str) -> str:
        """The package that a path leads to, through any redirectors, spelled as its file is."""
        return self._once(("resolve", path), lambda: self._follow(package_of(path)))

    def _follow(self, package: str) -> str:
        with suppress(Unavailable):  # Reading the table will give the cause.
            for _ in range(limits.NESTING):
                file = self.mounts.find(package, [".uasset", *self.loader.formats])
                package = (file and self.mounts.package_of(file)) or package
                if not (file and suffix(file) == ".uasset" and (destination := self._redirect(file, package))):
                    break
                package = destination
        return package

    def _redirect(self, file: str, package: str) -> str | None:
        with self.files.open(file) as reader:
            destination = reader.size < _REDIRECTOR_BYTES and scan_header(reader.read_at, reader.size, package).redirect
        if destination:
            self.inputs[file] = destination
        return destination or None

    def _read(self, file: str) -> bytes:
        try:
            data = self.files.read(file)
        except Unavailable as error:
            self.inputs[file] = getattr(error, "oid", str(error))
            raise
        self.inputs[file] = digest(data)
        return data

    def _type_asset(self, path: str) -> tuple[str, bytes]:
        package = self.resolve(path)
        file = self.mounts.find(package, [".uasset"])
        if file is None:
            raise Unavailable("it is not in the project")
        return package, self._once(("type", file), lambda: self._read(file))

    def asset(self, package: str) -> Asset | None:
        file = self.mounts.find(package, [".uasset"])
        if file is None:
            return None
        return self._once(("asset", file), lambda: self.loader.asset(package, file, self._read(file), self._type_asset))

    def declared_text(self, package: str) -> str | None:
        """The file that the profile's `sources` gives for a table."""
        folder, below = package, ""
        while folder.strip("/"):
            if (declared := self._sources_by_lower_path.get(folder.lower())) is not None:
                if not below and not self.files.find(declared, Entry.FOLDER):
                    return self.files.find(declared) or declared
                stem = join(declared, below or posixpath.basename(package))
                if found := next(filter(None, (self.files.find(stem + end) for end in self.loader.formats)), None):
                    return found
            folder, name = posixpath.split(folder)
            below = join(name, below)
        return None

    def file_of(self, package: str) -> str | None:
        """The file that is reviewed for a table."""
        try:
            return self.declared_text(package) or self.mounts.find(package, [".uasset", *self.loader.formats])
        except Unavailable:
            return None

    def is_removed(self, package: str) -> bool:
        if self.earlier is None:
            return False
        with suppress(Unavailable):
            if self.earlier.mounts.find(package, [".uasset"]):
                return not self.mounts.find(package, [".uasset"])
            before = self.earlier.file_of(package)
            return bool(
                before
                and self.earlier.files.find(before)
                and not self.files.find(before)
                and not self.files.find(self.file_of(package) or "")
            )
        return False

    def table(self, path: str, children: tuple[str, ...] = ()) -> Table:
        """`children` are the composites that are being built from this table."""
        package = self.resolve(path)
        if package in children or len(children) > limits.NESTING:
            raise Unavailable("it is its own parent")
        found = self._once(("table", package.lower()), lambda: self._load(package))
        if not isinstance(found, Table):
            found = self._once(("composite", package.lower(), children), lambda: self._composite(package, children))
        self.loaded[found.package] = found
        return found

    def _load(self, package: str) -> Table | Asset:
        """The asset itself, if it is a composite's."""
        if self.is_removed(package):
            raise Removed("this change deletes it")
        if preview := self.previews.get(package.lower()):
            self.inputs[f"preview of {package}"] = digest(preview.data)
            return self.imported(package, preview)
        file = self.declared_text(package)
        if file is None and (asset := self.asset(package)):
            return asset.table if asset.stored.parents is None else asset
        file = file or self.mounts.find(package, self.loader.formats)
        if file is None:
            raise Unavailable(self._absence(package))
        if suffix(file) not in self.loader.formats:
            raise Unavailable(f"it is not a table file ({', '.join(self.loader.formats)})")
        return self.imported(package, Source(file, self._read(file)), self.inputs[file])

    def _absence(self, package: str) -> str:
        stem = self.mounts.stem(package)
        if stem is None:
            return "it is in no content folder of this project; add the plugin, or name a file for it in `sources`"
        return f"there is no {stem}.uasset, .csv or .json; correct the path, or restore the file"

    def _composite(self, package: str, children: tuple[str, ...]) -> Table:
        asset, parents = self.asset(package), []
        assert asset is not None
        for parent in asset.stored.parents or []:
            try:
                parents.append(self.table(parent, (*children, package)))
            except Unavailable as error:
                if not isinstance(error, Removed):
                    raise Unavailable(f"its parent {parent} is unavailable: {error}") from None
        return self.loader.composite(package, asset.table.file, parents)

    def imported(self, package: str, source: Source, fingerprint: str = "") -> Table:
        """What importing some text would make of a table."""
        try:
            asset = self.asset(package)
        except Unavailable as error:
            raise Unavailable(f"its asset, which gives its types, cannot be read: {error}") from None
        original = asset and self._original(asset, source)
        return self.loader.text(package, *source, fingerprint or digest(source.data), asset, original)

    def _original(self, asset: Asset, source: Source) -> Source | None:
        if not asset.stored.source_md5:
            return None
        if hash_state(source.data, asset) is Hash.SAME:
            return source
        for project in filter(None, (self, self.earlier)):
            with suppress(Unavailable):
                if (found := project.source_of(asset)) and hash_state(found.data, asset) is Hash.SAME:
                    return found
        return None

    def source_of(self, asset: Asset) -> Source | None:
        def named(stem: str) -> list[str]:
            return [
                file
                for file in self.text_files()
                if posixpath.splitext(posixpath.basename(file))[0].lower() == stem.lower()
            ]

        def find() -> Source | None:
            if source := find_source(asset, self.files, self.loader, named):
                self.inputs[source.file] = digest(source.data)
            return source

        return self._once(("source", asset.table), find)

    def source_changed_alone(self, package: str) -> Source | None:
        """The source of a table, if it differs from the baseline's while the asset does not."""
        if self.earlier is None or self.declared_text(package):
            return None
        with suppress(Unavailable):
            asset, before = self.asset(package), self.earlier.asset(package)
            if asset and before and asset.digest == before.digest and (source := self.source_of(asset)):
                old = self.earlier.source_of(before)
                same = old and old.data.replace(b"\r\n", b"\n") == source.data.replace(b"\r\n", b"\n")
                return None if same or hash_state(source.data, asset) is Hash.SAME else source
        return None
