"""What the headers of assets say: whether each is a table, and which rows it points at."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, TypeAlias

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.facts.sweep import Located, Scanner
from pytest_rowtether.files.tree import Files
from pytest_rowtether.forking import Progress, unwatched

if TYPE_CHECKING:
    from pytest_rowtether.unreal.assets.header import AssetHeader

Scanned: TypeAlias = "AssetHeader | Unavailable"

_READ_WITH_TABLES = ("UserDefinedStruct", "UserDefinedEnum", "ObjectRedirector")


def headers_of(
    scanner: Scanner, files: Files, assets: Sequence[Located], download: bool, progress: Progress = unwatched
) -> list[Scanned]:
    if not assets:
        return []
    from pytest_rowtether.unreal.assets import scan_header

    headers = scanner.facts(scan_header, files, assets, download, progress)
    # The review is about to read these, and a remembered header did not fetch its asset.
    needed = sorted((asset for asset, _ in those_with(_is_read_whole, assets, headers)), key=itemgetter(1))
    files.prefetch([file for file, _ in needed], download=download)
    return headers


def those_with(
    is_wanted: Callable[[Scanned], bool], assets: Sequence[Located], headers: Sequence[Scanned]
) -> Iterator[tuple[Located, Scanned]]:
    """Most neighbours have the very same header, which is then asked about once."""
    start = 0
    for _, run in groupby(headers, id):
        end = start + len(list(run))
        if is_wanted(header := headers[start]):
            yield from ((asset, header) for asset in assets[start:end])
        start = end


def _is_read_whole(header: Scanned) -> bool:
    return not isinstance(header, Unavailable) and (header.is_table or header.class_name in _READ_WITH_TABLES)
