"""Which files a project has, and which of them stands for a table. Nothing here reads a table."""

import posixpath
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from pytest_rowtether import limits
from pytest_rowtether.cache.functions import name_of, recalled
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.facts.asset_folder import Located
from pytest_rowtether.facts.sweep import Fact, ReadFact
from pytest_rowtether.files.lfs import NotFetched
from pytest_rowtether.files.paths import are_all_assets, child
from pytest_rowtether.files.reader import Reader
from pytest_rowtether.files.site import Site, is_authored
from pytest_rowtether.files.tree import relative, suffix, without_suffix
from pytest_rowtether.forking import Progress, unwatched
from pytest_rowtether.memo import once
from pytest_rowtether.profile.model import Profile
from pytest_rowtether.project.declared import DeclaredSources
from pytest_rowtether.project.headers import Survey, survey
from pytest_rowtether.project.inventory import Inventory
from pytest_rowtether.project.loader import Loader, digest, text_digest
from pytest_rowtether.project.mounts import Mounts
from pytest_rowtether.project.redirectors import Redirectors, read_config_redirects
from pytest_rowtether.unreal.paths import package_of, short_name

_LARGEST_HASHED = 64 * limits.MIB


class ProjectLayout:
    def __init__(self, site: Site, loader: Loader, profile: Profile, fetch_lfs: bool) -> None:
        self.site, self.files, self.loader, self.fetch_lfs = site, site.files, loader, fetch_lfs
        self.profile = profile
        self.inputs: dict[str, str] = {}
        """The hash of each file that has been read."""
        self.type_files: set[str] = set()
        """The Blueprint structs and enums that have been read."""
        self.memo: dict[Any, Any] = {}
        self._resolved: dict[str, str] = {}
        self._shared: dict[Any, Any] = site.files.memo.setdefault(
            (ProjectLayout, site.folder, fetch_lfs, *profile.skip_paths), {}
        )
        self.mounts: Mounts = once(self._shared, Mounts, lambda: Mounts(site.files, site.folder))
        self.inventory = once(self._shared, Inventory, lambda: Inventory(self.mounts, site.folder, profile.skip_paths))
        config = once(self._shared, "redirects", lambda: read_config_redirects(self.mounts))
        self.redirects, self.unread_config = config.redirects, config.unread
        self.inputs |= config.inputs
        self._redirectors = Redirectors(self.mounts, self.redirects, loader.formats, self.inputs, self._surveyed_class)
        self._declared = DeclaredSources(site, profile.sources, loader.formats, self.resolve)
        self.sources = self._declared.paths

    def survey(self, progress: Progress = unwatched) -> Survey:
        return once(self._shared, Survey, lambda: survey(self.inventory, self.loader.scanner, self.fetch_lfs, progress))

    def _surveyed_class(self, package: str) -> str | None:
        """Where a survey has been made, it spares opening the file again."""
        found = self._shared.get(Survey)
        return found.classes.get(package.lower()) if isinstance(found, Survey) else None

    def asset_facts(self, read: ReadFact[Fact], assets: Sequence[Located]) -> list[Fact | Unavailable]:
        """What a pure function makes of each asset. It is not called for content that it has been given before."""
        return self.loader.scanner.facts(read, self.files, assets, self.fetch_lfs)

    def asset_fact(self, read: ReadFact[Fact], asset: Located) -> Fact:
        """`asset_facts` for one asset, where the function costs much more than hashing the file does."""
        with self.files.open(asset[0], download=self.fetch_lfs) as reader:
            if reader.size > _LARGEST_HASHED:
                return read(reader.read_at, reader.size, asset[1])
            data = reader.read_all()
        key = f"{name_of(read)} {digest(data)} {asset[1]}"
        return recalled(key, lambda: read(Reader.of(data).read_at, len(data), asset[1]), len(data))

    def text_files(self) -> list[str]:
        """Every file of the project in a format that a table can have."""

        def find() -> list[str]:
            folders = self.files.walk_by_folder(self.site.folder, is_authored, lambda path, error: None)
            mixed = (each for each in folders if not are_all_assets(each[1]))
            return [child(folder, name) for folder, names in mixed for name in names if suffix(name) in formats]

        formats = self.loader.formats
        return once(self._shared, "text files", find)

    def _text_files_named(self, stem: str) -> list[str]:
        return list(once(self._shared, "text files by stem", lambda: _by_stem(self.text_files())).get(stem.lower(), []))

    def packages_named(self, name: str) -> list[str]:
        """The assets of a short name, in any folder of any mount."""
        wanted = f"{name.lower()}.uasset"
        files = [
            child(folder, each)
            for folder, names, lowered in once(self._shared, "names by folder", self._names_by_folder)
            if wanted in lowered
            for each in names
            if each.lower() == wanted
        ]
        return list(filter(None, map(self.mounts.package_of, files)))

    def _names_by_folder(self) -> list[tuple[str, list[str], str]]:
        """Each folder of each mount, with its files' names, and those as one text in lower case."""
        walks = (self.files.walk_by_folder(content) for content in self.mounts.folders.values())
        return [(folder, names, "/".join(names).lower()) for walk in walks for folder, names in walk]

    def resolve(self, path: str) -> str:
        """The package that a path leads to, through any Core Redirects and redirectors, spelled as its file is."""
        return self._resolved.get(path) or self._resolved.setdefault(path, self._follow(path))

    def _follow(self, path: str) -> str:
        return self._redirectors.follow(path)

    def holds_nothing(self, package: str) -> bool:
        """Whether the file is a package with no asset in it, which the editor can leave where one was deleted."""
        return once(self.memo, ("empty", package), lambda: self._redirectors.is_empty(package))

    def declared_text(self, package: str) -> str | None:
        """The file that the profile's `sources` gives for a table."""
        return self._declared.file_for(package)

    def declared_sheet(self, package: str) -> str:
        return self._declared.sheet_for(package)

    def file_of(self, package: str) -> str | None:
        """The file that is reviewed for a table."""
        with suppress(Unavailable):
            return self.declared_text(package) or self.mounts.find(package, [".uasset", *self.loader.formats])
        return None

    def home_of(self, package: str) -> str | None:
        """The file without which there would be no such table, from the project's folder."""
        with suppress(Unavailable):
            if file := self.mounts.find(package, [".uasset"]) or self.file_of(package):
                return relative(file, self.site.folder)
        return None

    def type_asset(self, path: str) -> tuple[str, bytes]:
        """A Blueprint struct or enum: its package after any redirectors, and its bytes."""
        package = self.resolve(path)
        file = self.mounts.find(package, [".uasset"])
        if file is None:
            raise Unavailable(self._why_no_type(package))
        data = once(self.memo, ("type", file), lambda: self._read(file))
        self.type_files.add(file)
        return package, data

    def _why_no_type(self, package: str) -> str:
        namesakes = (self.resolve(other) for other in self.packages_named(short_name(package)))
        has_mount = self.mounts.stem(package) is not None
        others = (other for other in namesakes if other.lower() != package.lower())
        if moved := next((other for other in others if self.mounts.find(other, [".uasset"])), None):
            return (
                f"it is not in the project, but {moved} is; {'commit it or, ' * has_mount}if it was moved there, add "
                f'+PackageRedirects=(OldName="{package}",NewName="{moved}") to [CoreRedirects] in DefaultEngine.ini'
            )
        if not has_mount:
            return f"it is not in the project, which has no plugin {package_of(package).split('/')[1]}; add the plugin"
        return "it is not in the project; restore that asset, or commit it"

    def _read(self, file: str) -> bytes:
        try:
            data = self.files.read(file)
        except Unavailable as error:
            self.inputs[file] = error.oid if isinstance(error, NotFetched) else str(error)
            raise
        self.inputs[file] = digest(data) if suffix(file) == ".uasset" else text_digest(data)
        return data


def _by_stem(files: list[str]) -> dict[str, list[str]]:
    by_stem: dict[str, list[str]] = {}
    for file in files:
        by_stem.setdefault(without_suffix(posixpath.basename(file)).lower(), []).append(file)
    return by_stem
