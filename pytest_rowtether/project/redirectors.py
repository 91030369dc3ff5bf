"""Follows a moved asset: through Core Redirects, and through the redirectors that the editor leaves behind."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.facts.config import read_config
from pytest_rowtether.facts.redirects import read_redirects
from pytest_rowtether.files.lfs import NotFetched
from pytest_rowtether.files.reader import Reader
from pytest_rowtether.files.tree import join, suffix
from pytest_rowtether.project.loader import digest
from pytest_rowtether.project.mounts import Mounts
from pytest_rowtether.unreal.paths import object_path, package_of
from pytest_rowtether.unreal.redirects import Redirect, Redirects

REDIRECTOR_BYTES = 16 * 1024
_LOADED_CONFIGS = (
    "Engine Game Input DeviceProfiles GameUserSettings Scalability RuntimeOptions InstallBundle Hardware GameplayTags "
    "Editor EditorPerProjectUserSettings EditorSettings EditorKeyBindings Compat Lightmass"
)
"""The editor looks for redirects in each config that it loads as it starts. That of a single class comes too late."""
_MAY_HOLD_NO_ASSET = (None, "", "ObjectRedirector", "World")
"""None is not known. A map's class may be that of a `.umap` beside the file."""


class ConfigRedirects(NamedTuple):
    redirects: Redirects
    inputs: dict[str, str]
    """For each config file that has redirects, a hash of them."""
    unread: dict[str, Unavailable]


def read_config_redirects(mounts: Mounts) -> ConfigRedirects:
    """The Core Redirects of the game and of each plugin."""
    games = [] if mounts.game is None else [mounts.game]
    paths = [join(game, f"Config/Default{name}.ini") for game in games for name in _LOADED_CONFIGS.split()]
    for plugin, folder in mounts.plugins.items():
        names = (f"Base{plugin}", f"Default{plugin}", "DefaultEngine", "Engine")
        paths += [join(folder, f"Config/{name}.ini") for name in names]
    found: list[Redirect] = []
    inputs, unread = {}, {}
    for path in paths:
        try:
            if (file := mounts.files.find(path)) and (own := [*read_redirects(read_config(mounts.files.read(file)))]):
                found += own
                inputs[file] = digest(repr(own).encode())
        except Unavailable as error:
            unread[path] = error
    return ConfigRedirects(Redirects(found), inputs, unread)


class Redirectors:
    def __init__(
        self,
        mounts: Mounts,
        redirects: Redirects,
        text_suffixes: Iterable[str],
        inputs: dict[str, str],
        surveyed_class: Callable[[str], str | None],
    ) -> None:
        """The hash of each redirector that is followed is entered in `inputs`."""
        self._mounts, self._suffixes, self._inputs = mounts, [".uasset", *text_suffixes], inputs
        self._redirects, self._surveyed_class = redirects, surveyed_class
        self.circular: set[str] = set()
        """The packages whose redirectors lead in a circle."""
        self.origins: dict[str, str] = {}
        """For each destination that was reached, in lower case: the redirector that led there."""

    def follow(self, path: str) -> str:
        """The package at the end of the chain, spelled as its file is."""
        chain: dict[str, None] = {}
        package = package_of(path)
        with suppress(Unavailable):  # Reading the table will give the cause.
            package = self._renamed(path)
            while file := self._mounts.find(package, self._suffixes):
                package = self._mounts.package_of(file) or package
                if package in chain:
                    self.circular.update(chain)
                    return next(iter(chain))
                chain[package] = None
                destination = self._destination(file, package)
                if destination is None:
                    break
                origin, package = package, self._renamed(destination)
                self.origins.setdefault(package.lower(), origin)
        return package

    def _renamed(self, path: str) -> str:
        """The package after Core Redirects. One that has a file stays as it is if its new name has none.

        That keeps a package that was resolved once from being renamed again by a redirect of part of its path.
        """
        old, new = package_of(path), package_of(self._redirects.object(object_path(path)))
        if new != old and self._mounts.find(old, self._suffixes) and not self._mounts.find(new, self._suffixes):
            return old
        return new

    def _destination(self, file: str, package: str) -> str | None:
        data = self._small_asset(file, package)
        if data is None or b"ObjectRedirector" not in data:
            return None
        from pytest_rowtether.unreal.assets import scan_header

        destination = scan_header(Reader.of(data).read_at, len(data), package).redirect
        if destination:
            self._inputs[file] = digest(data)
        return destination

    def is_empty(self, package: str) -> bool:
        with suppress(Unavailable):
            file = self._mounts.find(package, [".uasset"])
            if file and (data := self._small_asset(file, package)) and b"RowStructure" not in data:
                from pytest_rowtether.unreal.assets import scan_header

                return not scan_header(Reader.of(data).read_at, len(data), package).class_name
        return False

    def _small_asset(self, file: str, package: str) -> bytes | None:
        """An asset's bytes, if it is small enough to be a redirector. A larger one is not read or downloaded."""
        if suffix(file) != ".uasset" or self._surveyed_class(package) not in _MAY_HOLD_NO_ASSET:
            return None
        try:
            with self._mounts.files.open(file, download=False) as reader:
                return reader.read_all() if reader.size < REDIRECTOR_BYTES else None
        except NotFetched as pointer:
            return self._mounts.files.read(file) if pointer.size < REDIRECTOR_BYTES else None
