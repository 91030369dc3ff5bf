"""Maps package paths such as `/Game/Data/DT_Items` to files, and back."""

import posixpath
from collections.abc import Iterable, Iterator

from pytest_rowtether.files.site import ancestors, descriptors, projects_below
from pytest_rowtether.files.tree import Files, join, suffix, without_suffix

ASSET_SUFFIXES = (".uasset", ".umap")
_PLUGIN_FOLDERS = ("Plugins", "Mods")


def is_well_formed(package: str) -> bool:
    """Any other path is none of the engine's, and could lead out of the folder that it is looked up in."""
    root, *steps = package.split("/")
    return not root and len(steps) > 1 and "\\" not in package and not {"", ".", ".."}.intersection(steps)


class Mounts:
    def __init__(self, files: Files, folder: str) -> None:
        self.files = files
        own_plugins = self._plugins([folder])
        game = self._game_around(folder)
        if game is None and not own_plugins:
            game = folder
        self.folders: dict[str, str] = {}
        """The content folder of each mount."""
        if game is not None:
            self.folders["Game"] = self._content(game)
            for parent in _PLUGIN_FOLDERS:
                self.folders |= self._plugins(projects_below(files, join(game, parent)))
        self.folders |= own_plugins
        self.own = {name: content for name, content in self.folders.items() if folder in ancestors(content)}
        """The mounts of the project itself: a plugin can refer to its game's tables, but does not review them."""
        self._by_lower_name = {name.lower(): content for name, content in self.folders.items()}

    def _game_around(self, folder: str) -> str | None:
        games = (above for above in ancestors(folder) if ".uproject" in map(suffix, descriptors(self.files, above)))
        return next(games, None)

    def _spellings(self, path: str) -> list[str]:
        folder, name = posixpath.split(path)
        return [join(folder, other) for other in self.files.names(folder) if other.lower() == name.lower()]

    def _content(self, folder: str) -> str:
        usual = join(folder, "Content")
        return next(iter(self._spellings(usual)), usual)

    def _plugins(self, folders: Iterable[str]) -> dict[str, str]:
        """A plugin is mounted under the name of its descriptor, whatever its folder is called."""
        found = ((folder, name) for folder in folders for name in descriptors(self.files, folder))
        return {without_suffix(name): self._content(folder) for folder, name in found if suffix(name) == ".uplugin"}

    def own_folders(self) -> Iterator[tuple[str, str]]:
        """Each of the project's own mounts, with each spelling that its content folder has."""
        return ((name, folder) for name, content in self.own.items() for folder in self._spellings(content))

    def stem(self, package: str) -> str | None:
        """The package's file, less its suffix; None if the project has no such mount."""
        mount, _, rest = package[1:].partition("/")
        content = self._by_lower_name.get(mount.lower())
        return f"{content}/{rest}" if content is not None and is_well_formed(package) else None

    def find(self, package: str, suffixes: Iterable[str]) -> str | None:
        stem = self.stem(package)
        if stem is None:
            return None
        return next(filter(None, (self.files.find(stem + end) for end in suffixes)), None)

    def why_absent(self, package: str) -> str:
        stem = self.stem(package)
        if stem is None:
            return "it is in no content folder of this project; add the plugin, or name a file for it in `sources`"
        return f"there is no {stem}.uasset, .csv or .json; correct the path, or restore the file"

    def package_of(self, file: str) -> str | None:
        for name, content in self.folders.items():
            if file.lower().startswith(f"{content.lower()}/"):
                return f"/{name}{without_suffix(file)[len(content) :]}"
        return None
