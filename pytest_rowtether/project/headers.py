"""What the header of each asset in a project says: whether it is a table, and which rows it points at."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from pytest_rowtether.cache.keys import key_of
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.facts.asset_folder import AssetFolder, by_folder
from pytest_rowtether.facts.asset_headers import Scanned, ScannedFolder, scan_folders
from pytest_rowtether.facts.sweep import Scanner
from pytest_rowtether.files.lfs import NotFetched
from pytest_rowtether.files.tree import Files
from pytest_rowtether.forking import Progress, unwatched
from pytest_rowtether.memo import remembered
from pytest_rowtether.project.inventory import Inventory, Located, Unread
from pytest_rowtether.unreal.values import COMPOSITE_CLASSES

if TYPE_CHECKING:
    from pytest_rowtether.unreal.assets.header import AssetHeader

_READ_WITH_TABLES = ("UserDefinedStruct", "UserDefinedEnum", "ObjectRedirector")


class ListedRow(NamedTuple):
    """A row that an asset's header lists, since one of its handles names it."""

    file: str
    table: str
    row: str


class Classes(Mapping[str, str]):
    """The class of each asset that was scanned, by its package in lower case. A folder is entered when asked about."""

    def __init__(self, scanned: Iterable[ScannedFolder]) -> None:
        self._scanned: dict[str, list[ScannedFolder]] = {}
        for each in scanned:
            self._scanned.setdefault(each.folder.package.lower(), []).append(each)
        self._entered: dict[str, dict[str, str]] = {}

    def _in(self, folder: str) -> dict[str, str]:
        if folder not in self._entered:
            self._entered[folder] = {
                f"{folder}/{name.rpartition('.')[0].lower()}": header.class_name
                for each in self._scanned.get(folder, ())
                for name, header in zip(each.folder.names, each.headers, strict=True)
                if not isinstance(header, Unavailable)
            }
        return self._entered[folder]

    def __getitem__(self, package: str) -> str:
        return self._in(package.rpartition("/")[0])[package]

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(map(self._in, self._scanned))

    def __len__(self) -> int:
        return sum(map(len, map(self._in, self._scanned)))


class Survey:
    def __init__(self, unread: Iterable[Unread], other_files: list[str]) -> None:
        self.unread, self.other_files = list(unread), other_files
        self.assets_scanned = 0
        self.classes = Classes(())
        self.tables: list[str] = []
        self.notable: dict[Located, AssetHeader] = {}
        """The few headers that say more than the class of an ordinary asset, and those of Blueprint types."""
        self.empty: list[str] = []
        """The packages that hold nothing."""
        self.unlisted: list[str] = []
        """Assets so old that their headers do not list the rows that their handles name."""
        self.listed_rows: list[ListedRow] = []
        self.listed_by_tables: list[ListedRow] = []
        """Those of composites are left out, since the rows that they store go stale."""
        self._scanned: list[ScannedFolder] = []
        self.memo: dict[Any, Any] = {}

    @remembered
    def headers(self) -> "dict[Located, AssetHeader]":
        """Of every asset, which in a large game is slow to gather."""
        pairs = (pair for each in self._scanned for pair in zip(each.folder.assets(), each.headers, strict=True))
        return {asset: header for asset, header in pairs if not isinstance(header, Unavailable)}

    @remembered
    def content_key(self) -> str:
        """Differs whenever the scanned assets do, or their headers. One that is not notable has only a class."""
        folders = ["\0".join([each.folder.path, each.folder.package, *each.folder.names]) for each in self._scanned]
        classes = [getattr(header, "class_name", "") for each in self._scanned for header in each.headers]
        return key_of(folders, "\0".join(classes), self.notable, [item.file for item in self.unread])

    def scan(
        self, files: Files, scanner: Scanner, folders: Sequence[AssetFolder], download: bool, progress: Progress
    ) -> None:
        scanned = scan_folders(scanner, files, folders, download, progress)
        self._scanned += scanned
        self.assets_scanned += sum(len(folder.names) for folder in folders)
        self.classes, self.memo, read_next = Classes(self._scanned), {}, []
        for asset, header in (pair for each in scanned for pair in each.those_with(_is_notable)):
            if isinstance(header, Unavailable):
                self.unread.append(Unread(*asset, header))
                self.assets_scanned -= 1
            else:
                self._enter(asset, header)
                read_next += [asset] if header.is_table or header.class_name in _READ_WITH_TABLES else []
        self.tables.sort()
        # A remembered header did not fetch its asset.
        files.prefetch([file for file, _ in sorted(read_next, key=itemgetter(1))], download=download)

    def _enter(self, asset: Located, header: "AssetHeader") -> None:
        file, package = asset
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

    def fetch(self, files: Files, scanner: Scanner, wanted: Callable[[Unread], bool]) -> None:
        """Download and scan the pointers that are wanted."""
        assets = {
            item.file: item.package for item in self.unread if isinstance(item.error, NotFetched) and wanted(item)
        }
        if assets:
            self.unread = [item for item in self.unread if item.file not in assets]
            self.scan(files, scanner, by_folder(assets.items()), download=True, progress=unwatched)


def _is_notable(header: Scanned) -> bool:
    return isinstance(header, Unavailable) or header.class_name in ("", *_READ_WITH_TABLES) or any(header[1:])


def survey(inventory: Inventory, scanner: Scanner, download: bool, progress: Progress) -> Survey:
    content = inventory.content()
    found = Survey(content.unread, content.others)
    found.scan(inventory.files, scanner, content.folders, download, progress)
    return found
