"""What the header of each asset in a project says: whether it is a table, and which rows it points at."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from pytest_rowtether.cache.keys import key_of
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.facts.asset_headers import Scanned, headers_of, those_with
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
    notable: "dict[Located, AssetHeader]" = field(default_factory=dict)
    """The few `headers` that say more than the class of an ordinary asset."""
    empty: list[str] = field(default_factory=list)
    """The packages that hold nothing."""
    unlisted: list[str] = field(default_factory=list)
    """Assets so old that their headers do not list the rows that their handles name."""
    other_files: list[str] = field(default_factory=list)
    listed_by_tables: list[ListedRow] = field(default_factory=list)
    """Those of composites are left out, since the rows that they store go stale."""
    _scanned: list[tuple[Sequence[Located], Sequence[Scanned]]] = field(default_factory=list)

    @cached_property
    def headers(self) -> "dict[Located, AssetHeader]":
        pairs = (pair for assets, headers in self._scanned for pair in zip(assets, headers, strict=True))
        return {asset: header for asset, header in pairs if not isinstance(header, Unavailable)}

    def enter(self, assets: Sequence[Located], headers: Sequence[Scanned]) -> None:
        self._scanned.append((assets, headers))
        vars(self).pop("headers", None)
        self.classes |= {
            asset[1].lower(): header.class_name
            for asset, header in zip(assets, headers, strict=True)
            if not isinstance(header, Unavailable)
        }
        for asset, header in those_with(_is_notable, assets, headers):
            file, package = asset
            if isinstance(header, Unavailable):
                self.unread.append(Unread(file, package, header))
                continue
            self.notable[asset] = header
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


def _is_notable(header: Scanned) -> bool:
    return isinstance(header, Unavailable) or not header.class_name or any(header[1:])


def survey(inventory: Inventory, scanner: Scanner, download: bool, progress: Progress) -> Survey:
    content = inventory.content()
    found = Survey(unread=list(content.unread), other_files=content.others)
    found.enter(content.assets, headers_of(scanner, inventory.files, content.assets, download, progress))
    return found
