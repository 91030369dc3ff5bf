"""Maps package paths such as `/Game/Data/DT_Items` to files, and back."""

import posixpath
from collections.abc import Iterable

from pytest_rowtether.files.site import ancestors, descriptors, projects_below
from pytest_rowtether.files.tree import Entry, Files, join, suffix

ASSET_SUFFIXES = (".uasset", ".umap")


class Mounts:
    def __init__(self, files: Files, folder: str) -> None:
        self.files = files
        game = next(
            (above for above in ancestors(folder) if ".uproject" in map(suffix, descriptors(files, above))), None
        )
        own = self._plugins([folder])
        if game is None and not own:
            game = folder
        self.folders: dict[str, str] = {} if game is None else {"Game": self._content(game)}
        """The content folder of each mount."""
        if game is not None:
            for parent in ("Plugins", "Mods"):
                self.folders |= self._plugins(projects_below(files, join(game, parent)))
        self.folders |= own
        self._by_lower_name = {name.lower(): content for name, content in self.folders.items()}
        self.own = {
            name: content
            for name, content in self.folders.items()
            if f"/{content}".startswith(f"/{folder}/".replace("//", "/"))
        }
        """The mounts of the project itself: a plugin can refer to its game's tables, but does not review them."""

    def _content(self, folder: str) -> str:
        return join(folder, next((name for name in self.files.names(folder) if name.lower() == "content"), "Content"))

    def _plugins(self, folders: Iterable[str]) -> dict[str, str]:
        found = ((folder, name) for folder in folders for name in descriptors(self.files, folder))
        return {name.rpartition(".")[0]: self._content(folder) for folder, name in found if suffix(name) == ".uplugin"}

    def stem(self, package: str) -> str | None:
        """The package's file, less its suffix; None if the project has no such mount."""
        _, mount, rest = [*package.split("/", 2), "", ""][:3]
        content = self._by_lower_name.get(mount.lower())
        return None if content is None or not package.startswith("/") else f"{content}/{rest}"

    def find(self, package: str, suffixes: Iterable[str]) -> str | None:
        stem = self.stem(package)
        return (
            None
            if stem is None
            else next(filter(None, (self.files.find(stem + end, Entry.FILE) for end in suffixes)), None)
        )

    def package_of(self, file: str) -> str | None:
        for name, content in self.folders.items():
            if file.startswith(f"{content}/"):
                return f"/{name}{posixpath.splitext(file)[0].removeprefix(content)}"
        return None
