"""What the header of each asset in a project says: whether it is a table, and which rows it points at."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.lfs import NotFetched
from pytest_rowtether.project.mounts import ASSET_SUFFIXES, Mounts
from pytest_rowtether.unreal.assets import scan_header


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


@dataclass
class Survey:
    tables: list[str] = field(default_factory=list)
    uses: list[RowUse] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    scanned: int = 0
    other_files: list[str] = field(default_factory=list)


def survey(mounts: Mounts, download: bool, progress: Callable[[int, int], None]) -> Survey:
    found = Survey()

    def refused(path: str, error: Unavailable) -> None:
        if path.lower().endswith(ASSET_SUFFIXES) or "." not in path.rpartition("/")[2]:
            found.unread.append(Unread(path, mounts.package_of(path) or path, error))

    listed = [
        (name, content, file)
        for name, content in mounts.own.items()
        for file in mounts.files.walk(content, refused=refused)
    ]
    for done, (name, content, file) in enumerate(listed):
        if done % 256 == 0:
            progress(done, len(listed))
        if not file.lower().endswith(ASSET_SUFFIXES):
            found.other_files.append(file)
            continue
        package = f"/{name}{file[len(content) : file.rindex('.')]}"
        try:
            with mounts.files.open(file, download=download) as reader:
                header = scan_header(reader.read_at, reader.size, package)
        except Unavailable as error:
            found.unread.append(Unread(file, package, error.with_traceback(None)))
            continue
        found.scanned += 1
        if header.is_table:
            found.tables.append(package)
        else:
            found.uses += [RowUse(file, table, row) for table, rows in header.row_references.items() for row in rows]
    return found
