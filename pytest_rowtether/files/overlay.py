"""A workspace as it was before some files were opened, as under Perforce, with no second copy of the game."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from pytest_rowtether.errors import Unavailable, UsageError
from pytest_rowtether.files.folder import Folder
from pytest_rowtether.files.git import Git
from pytest_rowtether.files.paths import ancestors, child, join
from pytest_rowtether.files.reader import Reader
from pytest_rowtether.files.tree import Files, PathKind, suffix

_DATA_SUFFIXES = (".uasset", ".umap", ".csv", ".json")


class Overlay(Files):
    """The old versions of the edited and deleted files, laid over a folder of the workspace, less the added files."""

    def __init__(self, workspace: Files, folder: str, old: Path, added: Iterable[str] = ()) -> None:
        """`old` is laid out as `folder` is. `added` holds files or folders, by their paths from `folder`."""
        super().__init__(f"workspace before the change ({old.as_posix()})", workspace.git)
        if not old.is_dir():
            raise UsageError(f"{old} is not a folder. Name the folder that holds the old versions of the files")
        self._workspace, self._old = workspace, Folder(old)
        self._old_files: dict[str, str] = {}
        """The path in `old` of each file that it has, by its path in the workspace."""
        self._old_names: dict[str, dict[str, PathKind]] = {}
        self._hidden = {self._added(folder, path) for path in added}
        files = list(self._old.walk("", refused=_refuse))
        if not (files or self._hidden):
            raise UsageError(f"{old} is empty and no file is named as added, so there is no change to compare")
        self._check_layout(folder, files)
        if isinstance(workspace, Folder) and self._old.root.is_relative_to(workspace.root):
            self._hidden.add(self._own_place(workspace, folder))
        for file in files:
            self._lay(self._spelled(join(folder, file)), file)

    def _check_layout(self, folder: str, files: list[str]) -> None:
        """Old versions that lie a level off would count as deleted files, and the real change would go unseen."""
        tops = {name.lower() for name in self._workspace.names(folder)}
        strays = [file for file in files if suffix(file) in _DATA_SUFFIXES]
        if strays and tops.isdisjoint(file.partition("/")[0].lower() for file in files):
            raise UsageError(
                f"The old version of {strays[0]} has no place in the project. Lay the old files out as they lie "
                "beside the .uproject file, as in Content/Data/DT_Items.uasset"
            )

    def deleted_files(self) -> list[str]:
        """The files that have an old version and are not in the workspace."""
        return [path for path in self._old_files if not self._workspace.exists(path)]

    def is_untouched(self, file: str) -> bool:
        return file not in self._old_files and self._hidden.isdisjoint(ancestors(file))

    def _added(self, folder: str, path: str) -> str:
        workspace = self._workspace
        if (
            os.path.isabs(path)
            and isinstance(workspace, Folder)
            and Path(path).resolve().is_relative_to(workspace.root)
        ):
            folder, path = "", Path(path).resolve().relative_to(workspace.root).as_posix()
        path = join(folder, path)
        with suppress(Unavailable):
            if found := self._workspace.find(path) or self._workspace.find(path, PathKind.FOLDER):
                return found
        raise UsageError(f"{path} is named as added, but the workspace does not have it")

    def _own_place(self, workspace: Folder, folder: str) -> str:
        place = join(self._old.root.relative_to(workspace.root).as_posix())
        if place in ancestors(folder):
            raise UsageError("The old versions cannot be the workspace itself. Put them in a folder of their own")
        return place

    def _spelled(self, path: str) -> str:
        """A path as far as the workspace spells it, since a depot may use another letter case."""
        folder, _, name = path.rpartition("/")
        with suppress(Unavailable):
            for entry in (PathKind.FILE, PathKind.FOLDER):
                for place in self._workspace._locate(path, entry):
                    return place.real
        return child(self._spelled(folder), name) if folder else name

    def _lay(self, path: str, file: str) -> None:
        if path in self._hidden:
            raise UsageError(f"{path} is named as added, but it also has an old version")
        self._old_files[path] = file
        for step in ancestors(path)[:-1]:
            folder, _, name = step.rpartition("/")
            self._old_names.setdefault(folder, {})[name] = PathKind.FILE if step == path else PathKind.FOLDER

    def _list(self, folder: str) -> dict[str, PathKind]:
        entries = {}
        if self._hidden.isdisjoint(ancestors(folder)) and self._workspace.find(folder, PathKind.FOLDER) == folder:
            entries = self._workspace._listing(folder)
        kept = {name: entry for name, entry in entries.items() if child(folder, name) not in self._hidden}
        return kept | self._old_names.get(folder, {})

    def _source(self, path: str) -> tuple[Files, str]:
        return (
            (self._old, self._old._real_file(self._old_files[path]))
            if path in self._old_files
            else (self._workspace, path)
        )

    def _link_target(self, link: str) -> str:
        return self._workspace._link_target(link)

    def _open(self, file: str) -> Reader:
        files, path = self._source(file)
        return files._open(path)

    def _content_id(self, path: str) -> str | None:
        return None if path in self._old_files else self._workspace._content_id(path)

    def _stamps(self, folder: str, names: Sequence[str]) -> list[str | None]:
        if folder not in self._old_names:
            return self._workspace._stamps(folder, names)
        return [files.stamp(path, now=True) for files, path in (self._source(child(folder, name)) for name in names)]

    def blob_stamps(self, folder: str, names: Sequence[str]) -> list[str | None]:
        pairs = zip(names, self._workspace.blob_stamps(folder, names), strict=True)
        return [None if child(folder, name) in self._old_files else stamp for name, stamp in pairs]

    def _repository(self, file: str) -> Git | None:
        return self.git if file in self._old_files else self._workspace._repository(file)

    def _fetch(self, files: Iterable[str], download: bool) -> None:
        self._workspace._fetch((file for file in files if file not in self._old_files), download)

    def _expect(self, files: Iterable[str]) -> None:
        self._workspace._expect(file for file in files if file not in self._old_files)

    def size_hint(self, file: str) -> int:
        return self._workspace.size_hint(file)


def _refuse(path: str, error: Unavailable) -> None:
    raise UsageError(f"The old version of {path} cannot be used: {error}")
