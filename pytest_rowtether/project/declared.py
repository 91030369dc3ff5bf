"""The text files and workbooks that a profile's `sources` puts in the place of assets."""

import posixpath
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.site import Site
from pytest_rowtether.files.tree import PathKind, join
from pytest_rowtether.project.mounts import is_well_formed
from pytest_rowtether.tables import workbook
from pytest_rowtether.unreal.paths import package_of


class DeclaredSources:
    def __init__(
        self, site: Site, sources: Mapping[str, str], suffixes: Iterable[str], resolve: Callable[[str], str]
    ) -> None:
        self._files, self._suffixes, self._resolve = site.files, [*suffixes, *workbook.SUFFIXES], resolve
        entries = {package_of(path.rstrip("/")): workbook.split_sheet(file) for path, file in sources.items()}
        self.paths = {package: join(site.folder, file) for package, (file, _) in entries.items()}
        """The file or folder, from the root, for each package or folder of packages."""
        self._sheets = {package: sheet for package, (_, sheet) in entries.items()}

    def sheet_for(self, package: str) -> str:
        """The sheet that a table's entry names, as in `Design/Items.xlsx#Weapons`. Empty if it names none."""
        return self._sheets.get(self._entries.get(package.lower(), ""), "")

    @cached_property
    def _entries(self) -> dict[str, str]:
        """Each entry's package by its own lower case, and by that of the package that its table has moved to."""
        moved = {self._resolve(package).lower(): package for package in self.paths}
        return moved | {package.lower(): package for package in self.paths}

    def file_for(self, package: str) -> str | None:
        """The file that the nearest entry gives a table. None if there is none, or its folder has no such file."""
        entry, below = package, ""
        while self.paths and entry.strip("/"):
            declared = self.paths.get(self._entries.get(entry.lower(), ""))
            if declared is not None and (file := self._file_in(declared, below, posixpath.basename(package))):
                return file
            if not is_well_formed(package):  # It may have an entry of its own, but no place in a folder.
                return None
            entry, name = posixpath.split(entry)
            below = join(name, below)
        return None

    def _file_in(self, declared: str, below: str, name: str) -> str | None:
        if self._files.find(declared, PathKind.FOLDER) is not None:
            stem = join(declared, below or name)
            return next(filter(None, (self._files.find(stem + end) for end in self._suffixes)), None)
        file = self._files.find(declared)
        if file is None:
            raise Unavailable(f"`sources` names {declared}, which is not there; correct the path, or restore it")
        return None if below else file
