"""What the header of each asset in a project says: whether it is a table, and which rows it points at."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.lfs import NotFetched
from pytest_rowtether.files.tree import Files
from pytest_rowtether.forking import Progress, unwatched
from pytest_rowtether.project.mounts import ASSET_SUFFIXES, Mounts
from pytest_rowtether.project.scanning import Located, Scanned, Scanner

_PARTS_OF_MAPS = ("/__externalactors__/", "/__externalobjects__/")


class RowUse(NamedTuple):
    """A Blueprint, map or data asset points at a row."""

    file: str
    table: str
    row: str


class Unread(NamedTuple):
    file: str
    package: str
    error: Unavailable

    @property
    def is_pointer(self) -> bool:
        return isinstance(self.error, NotFetched)

    @property
    def may_be_table(self) -> bool:
        file = self.file.lower()
        return not file.endswith(".umap") and not any(folder in file for folder in _PARTS_OF_MAPS)


@dataclass
class Survey:
    tables: list[str] = field(default_factory=list)
    uses: list[RowUse] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    scanned: int = 0
    other_files: list[str] = field(default_factory=list)
    uses_by_tables: list[RowUse] = field(default_factory=list)
    """Those of composites are left out, since the rows that they store go stale."""

    def enter(self, assets: Sequence[Located], headers: Sequence[Scanned]) -> None:
        for (file, package), header in zip(assets, headers, strict=True):
            if isinstance(header, Unavailable):
                self.unread.append(Unread(file, package, header))
                continue
            self.scanned += 1
            if header.is_table:
                self.tables.append(package)
            if header.row_references and not header.class_name.endswith("CompositeDataTable"):
                uses = self.uses_by_tables if header.is_table else self.uses
                uses += [RowUse(file, table, row) for table, rows in header.row_references.items() for row in rows]
        self.tables.sort()

    def fetch(self, files: Files, scanner: Scanner, wanted: Callable[[str], bool]) -> None:
        """Download and scan the pointers whose packages are wanted."""
        assets = {item.file: item.package for item in self.unread if item.is_pointer and wanted(item.package)}
        if assets:
            self.unread = [item for item in self.unread if item.file not in assets]
            located = list(assets.items())
            self.enter(located, scanner.headers(files, located, True, unwatched))


def content_files(
    mounts: Mounts, refused: Callable[[str, Unavailable], None] = lambda path, error: None
) -> Iterator[tuple[str, str]]:
    """Each file of the project's own content, and its package."""
    for mount, content in mounts.own_folders():
        for file in mounts.files.walk(content, refused=refused):
            if "/._" not in file:  # macOS keeps a file's attributes in one of these on foreign disks.
                yield file, f"/{mount}{file[len(content) : file.rfind('.')]}"


def survey(mounts: Mounts, scanner: Scanner, download: bool, progress: Progress) -> Survey:
    found = Survey()

    def refused(path: str, error: Unavailable) -> None:
        may_be_folder = "." not in path.rpartition("/")[2]
        if may_be_folder or path.lower().endswith(ASSET_SUFFIXES):
            found.unread.append(Unread(path, mounts.package_of(path) or path, error))

    assets: list[Located] = []
    for file, package in content_files(mounts, refused):
        if file.lower().endswith(ASSET_SUFFIXES):
            assets.append((file, package))
        else:
            found.other_files.append(file)
    found.enter(assets, scanner.headers(mounts.files, assets, download, progress))
    return found
