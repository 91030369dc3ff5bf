"""Lists a project's files by what they are. Each one is to be read, is of no concern, or is `Unread` with a cause."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property, partial
from typing import Any, NamedTuple

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.facts.asset_folder import AssetFolder
from pytest_rowtether.facts.asset_folder import Located as Located
from pytest_rowtether.files.paths import ASSET_SUFFIXES, are_all_assets, is_in_bounds
from pytest_rowtether.files.site import ancestors, is_authored
from pytest_rowtether.files.tree import join, suffix
from pytest_rowtether.memo import once
from pytest_rowtether.profile.globs import tree_globs
from pytest_rowtether.project.code.index import CodeIndex
from pytest_rowtether.project.mounts import Mounts
from pytest_rowtether.unreal.encoding import is_utf16

_PARTS_OF_MAPS = ("/__externalactors__/", "/__externalobjects__/")
_TEXT_BYTES = bytes([*range(0x09, 0x0E), *range(0x1A, 0x100)])
_SNIFFED_BYTES = 4096
_ATTRIBUTES = "._"
"""On foreign disks, macOS keeps a file's attributes in another whose name starts so."""


class Part(Enum):
    """A kind of file, other than tables, that a check can need."""

    ASSETS = "assets"
    CODE = "code"
    CONFIG = "config"


_TEXT_PARTS = {
    Part.CODE: ("Source", (".h", ".hpp", ".inl", ".cpp", ".cc", ".cxx", ".mm")),
    Part.CONFIG: ("Config", (".ini",)),
}
_SCRIPT_FOLDERS = ("Script", "Scripts", "Lua", "TypeScript", "Managed")
_SCRIPT_SUFFIXES = (".as", ".lua", ".cs", ".ts")
_OTHERS_WORK = ("thirdparty", "node_modules", "obj")
_NOT_WRITTEN_BY_HAND = re.compile(r"/\._|\.d\.ts$|\.(?:generated|g)\.cs$")


class Unread(NamedTuple):
    """A file that could not be read, or a folder that could not be listed."""

    file: str
    package: str
    error: Unavailable

    @property
    def is_folder(self) -> bool:
        """Whether it may be one. Nothing shows what a broken link was, so only a well-known suffix rules that out."""
        if self.error.code != "link":
            return self.error.code in ("submodule", "unlistable") or not suffix(self.file)
        from mimetypes import types_map

        return suffix(self.file) not in {*types_map, *ASSET_SUFFIXES, *_TEXT_PARTS[Part.CODE][1], ".ini"}

    @property
    def may_be_table(self) -> bool:
        file = self.file.lower()
        return not file.endswith(".umap") and not any(folder in file for folder in _PARTS_OF_MAPS)


@dataclass
class Content:
    """The files in the project's own content folders."""

    folders: list[AssetFolder] = field(default_factory=list)
    skipped: list[Located] = field(default_factory=list)
    """Assets under `skipPaths`. They exist, and nothing looks into them."""
    others: list[str] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)

    @cached_property
    def assets(self) -> list[Located]:
        return [asset for folder in self.folders for asset in folder.assets()]


@dataclass
class Texts:
    """The code or the config of the project and its plugins."""

    files: dict[str, bytes] = field(default_factory=dict)
    unread: list[Unread] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """The files and folders under `skipPaths`. They are no gaps, but they may declare anything."""


class Inventory:
    def __init__(self, mounts: Mounts, folder: str, skip_paths: Sequence[str] = ()) -> None:
        self.mounts, self.files, self.folder = mounts, mounts.files, folder
        self._skipped = tree_globs(skip_paths).fullmatch if skip_paths else None
        self.memo: dict[Any, Any] = {}

    def skips(self, file: str, package: str = "") -> bool:
        """Whether `skipPaths` covers a file or folder, by its package or by its path from the project's folder."""
        if self._skipped is None:
            return False
        inside = file.removeprefix(f"{self.folder}/") if self.folder else file
        return bool(self._skipped(package) or self._skipped(inside) or self._skipped(file))

    def content(self) -> Content:
        return once(self.memo, Content, self._list_content)

    @cached_property
    def all_assets(self) -> dict[str, Located]:
        """With those under `skipPaths`, by their packages in lower case."""
        content = self.content()
        return {asset[1].lower(): asset for asset in (*content.assets, *content.skipped)}

    def texts(self, part: Part) -> Texts:
        """Every file of the code or the config, read."""
        return once(self.memo, part, partial(self._read_texts, part))

    @cached_property
    def code(self) -> CodeIndex:
        return CodeIndex(self.texts(Part.CODE).files, self.folder)

    @cached_property
    def scripts(self) -> CodeIndex:
        """The game's AngelScript, Lua, C# and TypeScript."""
        return CodeIndex(self.script_texts.files, self.folder)

    @cached_property
    def script_texts(self) -> Texts:
        folders = [join(root, name) for root in self._roots for name in _SCRIPT_FOLDERS]
        return self._read_files(folders, _SCRIPT_SUFFIXES, self.content().others)

    def _list_content(self) -> Content:
        found = Content(unread=list(self.hidden_plugins))

        def refused(path: str, error: Unavailable) -> None:
            self._refuse(found.unread, ASSET_SUFFIXES, path, error)
            if suffix(path) in (".csv", ".json") and not self.skips(path, self.mounts.package_of(path) or ""):
                found.others.append(path)  # If it is selected, reading it gives the cause.

        self.files.expect_sweep()
        for mount, content in self.mounts.own.items():
            for path, names in self.files.walk_by_folder(content, lambda below: True, refused):
                folder = AssetFolder(path, f"/{mount}{path[len(content) :]}", names)
                if (assets := self._sort_out(folder, found)).names:
                    found.folders.append(assets)
        return found

    def _sort_out(self, folder: AssetFolder, found: Content) -> AssetFolder:
        """Gives the assets that are to be read, and enters the other files."""
        if not self._skipped and are_all_assets(folder.names) and _ATTRIBUTES not in "/".join(folder.names):
            return folder
        assets = []
        for name in (name for name in folder.names if not name.startswith(_ATTRIBUTES)):
            file, package = folder.asset(name)
            if not name.lower().endswith(ASSET_SUFFIXES):
                found.others += [] if self.skips(file, package) else [file]
            elif self.skips(file, package):
                found.skipped.append((file, package))
            else:
                assets.append(name)
        return folder._replace(names=assets)

    def _read_texts(self, part: Part) -> Texts:
        name, suffixes = _TEXT_PARTS[part]
        return self._read_files([join(root, name) for root in (*self._roots, *self._platforms)], suffixes)

    def _read_files(self, folders: Sequence[str], suffixes: tuple[str, ...], more: Sequence[str] = ()) -> Texts:
        found = Texts(unread=list(self.hidden_plugins))
        refused = partial(self._refuse, found.unread, suffixes)

        def is_wanted(path: str) -> bool:
            if is_skipped := self.skips(path):
                found.skipped.append(path)
            return not is_skipped

        def enter(folder: str) -> bool:
            return _holds_own_work(folder) and is_wanted(folder)

        walks = (more, *(self.files.walk(folder, enter, refused) for folder in folders))
        files = [file for walk in walks for file in walk if file.lower().endswith(suffixes)]
        files = [file for file in files if not _NOT_WRITTEN_BY_HAND.search(file) and is_wanted(file)]
        self.files.prefetch(files, download=False)
        for file in files:
            try:
                found.files[file] = _as_text(self.files.read(file))
            except Unavailable as error:
                refused(file, error)
        return found

    def _refuse(self, unread: list[Unread], suffixes: tuple[str, ...], path: str, error: Unavailable) -> None:
        """A refused path is of concern if it has one of the suffixes, or none, as a folder has."""
        item = Unread(path, self.mounts.package_of(path) or path, error)
        if (item.is_folder or path.lower().endswith(suffixes)) and not self.skips(path, item.package):
            unread.append(item)

    @cached_property
    def _roots(self) -> list[str]:
        """The folders of the game and its plugins."""
        return list(dict.fromkeys(map(posixpath.dirname, self.mounts.folders.values())))

    @cached_property
    def _platforms(self) -> list[str]:
        """The folders such as `Platforms/Android`, each of which may have a `Source` and a `Config`."""
        parents = [join(root, "Platforms") for root in self._roots]
        return [join(parent, name) for parent in parents for name in self.files.names(parent)]

    @cached_property
    def hidden_plugins(self) -> list[Unread]:
        """Folders that may be plugins and cannot be listed, such as a submodule that is not checked out."""
        unread: list[Unread] = []
        for path, error in self.mounts.refused.items():
            if is_in_bounds(path) and self.folder in ancestors(path) and is_authored(path):
                self._refuse(unread, (), path, error)
        return unread


def _holds_own_work(folder: str) -> bool:
    name = posixpath.basename(folder).lower()
    return name not in _OTHERS_WORK and not name.startswith(".")


def _as_text(data: bytes) -> bytes:
    """Binary content would seem to name no row."""
    if not is_utf16(data) and data[:_SNIFFED_BYTES].translate(None, _TEXT_BYTES):
        raise Unavailable("it is binary, encrypted, or UTF-16 with no byte order mark; save it as UTF-8")
    return data
