"""What the headers of assets say: whether each is a table, and which rows it points at."""

from collections.abc import Callable, Sequence
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.facts.asset_folder import AssetFolder, Located, by_folder
from pytest_rowtether.facts.sweep import Scanner
from pytest_rowtether.files.tree import Files
from pytest_rowtether.forking import Progress, unwatched

if TYPE_CHECKING:
    from pytest_rowtether.unreal.assets.header import AssetHeader

Scanned: TypeAlias = "AssetHeader | Unavailable"


def headers_of(scanner: Scanner, files: Files, assets: Sequence[Located], download: bool) -> list[Scanned]:
    return [header for each in scan_folders(scanner, files, by_folder(assets), download) for header in each.headers]


class ScannedFolder(NamedTuple):
    folder: AssetFolder
    headers: Sequence[Scanned]

    def those_with(self, is_wanted: Callable[[Scanned], bool]) -> list[tuple[Located, Scanned]]:
        """Most neighbours have the very same header, which is then asked about once."""
        distinct = dict(zip(map(id, self.headers), self.headers, strict=True))
        if not (wanted := {identity for identity, header in distinct.items() if is_wanted(header)}):
            return []
        pairs = zip(self.folder.names, self.headers, strict=True)
        found = compress(pairs, map(wanted.__contains__, map(id, self.headers)))
        return [(self.folder.asset(name), header) for name, header in found]


def scan_folders(
    scanner: Scanner, files: Files, folders: Sequence[AssetFolder], download: bool, progress: Progress = unwatched
) -> list[ScannedFolder]:
    if not folders:
        return []
    from pytest_rowtether.unreal.assets.header import scan_header

    return list(map(ScannedFolder, folders, scanner.facts_by_folder(scan_header, files, folders, download, progress)))
