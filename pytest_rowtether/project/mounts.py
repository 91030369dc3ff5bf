"""Maps package paths such as `/Game/Data/DT_Items` to files, and back."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.site import ancestors, descriptors
from pytest_rowtether.files.tree import Files, join, suffix, without_suffix
from pytest_rowtether.memo import remembered


class Absent(Unavailable):
    """The table would lie under a mount of the project, and is certainly not there."""


def is_well_formed(package: str) -> bool:
    """Whether a path has the engine's form. Any other could lead out of the folder that it is looked up in."""
    root, *steps = package.split("/")
    return not root and len(steps) > 1 and "\\" not in package and not {"", ".", ".."}.intersection(steps)


def _additional_plugin_folders(descriptor: bytes) -> list[str]:
    try:
        content = json.loads(descriptor)
    except (ValueError, RecursionError):
        # The engine's parser is more lenient, so a slip matters only where it may hide the list.
        if b"AdditionalPluginDirectories" in descriptor or b"\0" in descriptor:
            raise Unavailable("it is not valid JSON, so its plugin folders are unknown; repair it") from None
        return []
    match content:
        case {"AdditionalPluginDirectories": list(folders)}:
            return [folder for folder in folders if isinstance(folder, str)]
    return []


class Mounts:
    def __init__(self, files: Files, folder: str) -> None:
        self.files = files
        self.memo: dict[Any, Any] = {}
        self.unread: dict[str, Unavailable] = {}
        """The descriptors that may name more plugin folders and cannot be read, or that repeat a plugin's name."""
        self.refused: dict[str, Unavailable] = {}
        """What could not be opened where plugins were looked for, such as a submodule that is not checked out."""
        own_plugins = self._plugins([folder])
        game = self._game_around(folder)
        self.game = folder if game is None and not own_plugins else game
        """The game's folder; None for a plugin that lies in no game."""
        self.plugins = ({} if self.game is None else self._plugins(self._plugin_folders(self.game))) | own_plugins
        """The folder of each plugin, by its name."""
        self.folders = {} if self.game is None else {"Game": self._content(self.game)}
        """The content folder of each mount."""
        self.folders |= {name: self._content(plugin) for name, plugin in self.plugins.items()}
        self.own = {name: content for name, content in self.folders.items() if folder in ancestors(content)}
        """The mounts of the project itself: a plugin can refer to its game's tables, but does not review them."""
        self._by_lower_name = {name.lower(): content for name, content in self.folders.items()}

    def _game_around(self, folder: str) -> str | None:
        games = (above for above in ancestors(folder) if ".uproject" in map(suffix, descriptors(self.files, above)))
        return next(games, None)

    def _content(self, folder: str) -> str:
        return join(folder, next((name for name in self.files.names(folder) if name.lower() == "content"), "Content"))

    def _plugins(self, folders: Iterable[str]) -> dict[str, str]:
        """A plugin is mounted under the name of its descriptor, whatever its folder is called."""
        plugins: dict[str, str] = {}
        for folder, name in ((each, name) for each in folders for name in descriptors(self.files, each)):
            if suffix(name) == ".uplugin" and (first := plugins.setdefault(without_suffix(name), folder)) != folder:
                cause = f"the plugin in {first} has the same name, and only that one was read; remove one of them"
                self.unread[join(folder, name)] = Unavailable(cause)
        return plugins

    def _plugin_folders(self, game: str) -> list[str]:
        """As in the engine, a plugin can lie at any depth and under any name, but not inside another."""
        found: list[str] = []

        def enter(folder: str) -> bool:
            if is_plugin := ".uplugin" in map(suffix, descriptors(self.files, folder)):
                found.append(folder)
            return not is_plugin

        for root in self._plugin_roots(game):
            try:
                if enter(root):
                    list(self.files.walk(root, enter, self.refused.__setitem__))
            except Unavailable as error:
                self.refused[root] = error
        return found

    def _plugin_roots(self, game: str) -> list[str]:
        roots = ["Plugins", "Mods"]
        for group in ("Platforms", "Restricted"):
            with suppress(Unavailable):
                roots += [f"{group}/{name}/Plugins" for name in self.files.names(join(game, group))]
        for name in descriptors(self.files, game):
            try:
                roots += _additional_plugin_folders(self.files.read(join(game, name)))
            except Unavailable as error:
                self.unread[join(game, name)] = error
        return [join(game, root) for root in roots]

    def stem(self, package: str) -> str | None:
        """The package's file, less its suffix; None if the project has no such mount."""
        mount, _, rest = package[1:].partition("/")
        content = self._by_lower_name.get(mount.lower())
        return f"{content}/{rest}" if content is not None and is_well_formed(package) else None

    def find(self, package: str, suffixes: Iterable[str]) -> str | None:
        for end in suffixes:
            if file := self._file(package, end):
                return file
        return None

    @remembered
    def _file(self, package: str, end: str) -> str | None:
        stem = self.stem(package)
        return None if stem is None else self.files.find(stem + end)

    def absence(
        self, package: str, redirector: str | None = None, suffixes: str = ".uasset, .csv or .json"
    ) -> Unavailable:
        """Why a package has no file. `redirector` is the package of one that leads to it."""
        stem = self.stem(package)
        if stem is None:
            return Unavailable(
                "it is in no content folder of this project; add the plugin, or name a file for it in `sources`"
            )
        if self.files.ignored([f"{stem}.uasset"]):
            return Unavailable(f"there is no {stem}.uasset, and Git ignores it; commit it, or fetch it before a review")
        if redirector:
            return Absent(f"{redirector} was moved here, but there is no {stem}.uasset; commit that file")
        return Absent(f"there is no {stem}{suffixes}; correct the path, or restore the file")

    def expect_absent(self, packages: Iterable[str]) -> None:
        """Has Git say in one go which of them it ignores, since `absence` would start it for each."""
        with suppress(Unavailable):  # `absence` will meet the same cause.
            self.files.ignored(f"{stem}.uasset" for stem in map(self.stem, packages) if stem)

    def package_of(self, file: str) -> str | None:
        for name, content in self.folders.items():
            if file.lower().startswith(f"{content.lower()}/"):
                return f"/{name}{without_suffix(file)[len(content) :]}"
        return None
