"""What the header of each asset in a project says: whether it is a table, and which rows it points at."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from pytest_rowtether.cache.keys import key_of
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.facts.asset_headers import Scanned, headers_of
from pytest_rowtether.facts.sweep import Scanner
from pytest_rowtether.files.lfs import NotFetched
from pytest_rowtether.files.tree import Files
from pytest_rowtether.forking import Progress
from pytest_rowtether.project.inventory import Inventory, Located, Unread
from pytest_rowtether.unreal.values import COMPOSITE_CLASSES

if TYPE_CHECKING:
    from pytest_rowtether.unreal.assets.header import AssetHeader


class ListedRow(NamedTuple):
    """A row that an asset's header lists, since one of its handles names it."""

    file: str
    table: str
    row: str


@dataclass
class Survey:
    tables: list[str] = field(default_factory=list)
    listed_rows: list[ListedRow] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    classes: dict[str, str] = field(default_factory=dict)
    """The class of each asset that was scanned, by its package in lower case."""
    headers: "dict[Located, AssetHeader]" = field(default_factory=dict)
    empty: list[str] = field(default_factory=list)
    """The packages that hold nothing."""
    unlisted: list[str] = field(default_factory=list)
    """Assets so old that their headers do not list the rows that their handles name."""
    other_files: list[str] = field(default_factory=list)
    listed_by_tables: list[ListedRow] = field(default_factory=list)
    """Those of composites are left out, since the rows that they store go stale."""

    def enter(self, assets: Sequence[Located], headers: Sequence[Scanned]) -> None:
        for asset, header in zip(assets, headers, strict=True):
            file, package = asset
            if isinstance(header, Unavailable):
                self.unread.append(Unread(file, package, header))
                continue
            self.headers[asset] = header
            self.classes[package.lower()] = header.class_name
            if header.hides_handles and not header.is_table:
                self.unlisted.append(file)
            if not header.class_name:
                self.empty.append(package)
            if header.is_table:
                self.tables.append(package)
            if header.row_references and not header.class_name.endswith(COMPOSITE_CLASSES):
                listed = self.listed_by_tables if header.is_table else self.listed_rows
                listed += [ListedRow(file, table, row) for table, rows in header.row_references.items() for row in rows]
        self.tables.sort()

    def content_key(self) -> str:
        """Differs whenever the assets that were scanned do, or their headers."""
        distinct = dict(zip(map(id, self.headers.values()), self.headers.values(), strict=True))
        keys = {identity: key_of(header) for identity, header in distinct.items()}
        return key_of("\0".join(chain(*self.headers, map(keys.__getitem__, map(id, self.headers.values())))))

    def fetch(self, files: Files, scanner: Scanner, wanted: Callable[[Unread], bool]) -> None:
        """Download and scan the pointers that are wanted."""
        assets = {
            item.file: item.package for item in self.unread if isinstance(item.error, NotFetched) and wanted(item)
        }
        if assets:
            self.unread = [item for item in self.unread if item.file not in assets]
            located = list(assets.items())
            self.enter(located, headers_of(scanner, files, located, download=True))


def survey(inventory: Inventory, scanner: Scanner, download: bool, progress: Progress) -> Survey:
    content = inventory.content()
    found = Survey(unread=list(content.unread), other_files=content.others)
    found.enter(content.assets, headers_of(scanner, inventory.files, content.assets, download, progress))
    return found
