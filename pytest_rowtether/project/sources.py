"""Finds the text file that an asset was imported from."""

import io
import posixpath
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum
from typing import NamedTuple

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.paths import is_in_bounds
from pytest_rowtether.files.tree import Files, join, suffix
from pytest_rowtether.memo import remembered
from pytest_rowtether.project.loader import Loader
from pytest_rowtether.tables.asset_table import Asset
from pytest_rowtether.tables.table import Table
from pytest_rowtether.tables.text.conflicts import is_marker
from pytest_rowtether.tables.text.encoding import checkout_forms
from pytest_rowtether.tables.text.row_names import row_name
from pytest_rowtether.unreal.paths import field_key

_HEADER_BYTES = 4096
_CHANCE_MATCHES = 2


class Hash(Enum):
    """How a source compares with the hash that the asset recorded when it imported it."""

    SAME = "same"
    CHANGED = "changed"
    NOT_RECORDED = "not recorded"


class Source(NamedTuple):
    file: str
    data: bytes
    sheet: str = ""
    """For a workbook. With no name, the table's own sheet is looked for."""


def hash_state(data: bytes, asset: Asset) -> Hash:
    recorded = asset.stored.source_md5.lower()
    if not recorded.strip("0"):
        return Hash.NOT_RECORDED
    return Hash.SAME if _has_hash(asset.table, data, recorded) else Hash.CHANGED


@remembered
def _has_hash(table: Table, data: bytes, recorded: str) -> bool:
    from hashlib import md5

    return any(md5(form, usedforsecurity=False).hexdigest() == recorded for form in checkout_forms(data))


def find_source(
    asset: Asset, files: Files, loader: Loader, named: Callable[[str], list[str]], former: Callable[[], str | None]
) -> Source | None:
    """`named` lists the project's text files that have a stem, and `former` gives the source of the baseline.

    Raises Unavailable if the file that is known to be the source is unreadable.
    """
    recorded = recorded_file(asset, files, loader)
    if recorded and not _is_of_another_table(loader, source := read_source(files, recorded), asset):
        return source
    if known := former():
        return read_source(files, known)
    moved = _by_hash(asset, files, named)
    return moved if moved and not _is_of_another_table(loader, moved, asset) else _beside(asset, files, loader)


def _is_of_another_table(loader: Loader, source: Source, asset: Asset) -> bool:
    """Whether a file has none of the asset's fields or rows. A copy of a table keeps the record of its import."""
    start = source.data[:_HEADER_BYTES]
    if sum(field.encode() in start for field in asset.table.fields) > _CHANCE_MATCHES:  # It need not be parsed.
        return False
    with suppress(Unavailable):
        sheet = loader.sheet(source.file, source.data, asset, source.sheet or asset.table.package)
        fields = set(map(field_key, asset.table.fields))
        if len(asset.table) and len(sheet.keys) and fields and fields.isdisjoint(map(field_key, sheet.headers)):
            return not any(asset.table.find_row(row_name(key)) is not None for key in sheet.keys.to_pylist())
    return False


def recorded_file(asset: Asset, files: Files, loader: Loader) -> str | None:
    path = join(posixpath.dirname(asset.table.file), asset.stored.source_file)
    return _inside(files, path) if suffix(path) in loader.formats else None


class UnreadSource(Unavailable):
    """The file that an asset was imported from is, or may be, in the repository, and cannot be read."""

    def __init__(self, file: str, error: Unavailable) -> None:
        super().__init__(f"its source {file} cannot be read: {error}")
        self.file, self.error = file, error


def read_source(files: Files, file: str) -> Source:
    try:
        return Source(file, files.read(file))
    except Unavailable as error:
        raise UnreadSource(file, error) from None


def _by_hash(asset: Asset, files: Files, named: Callable[[str], list[str]]) -> Source | None:
    """A namesake with the recorded hash: the file may have moved, or been imported from outside the repository."""
    if not asset.stored.source_md5:
        return None
    for file in _namesakes(asset, named):
        with suppress(Unavailable):
            if hash_state(data := files.read(file, download=False), asset) is Hash.SAME:
                return Source(file, data)
    return None


def _namesakes(asset: Asset, named: Callable[[str], list[str]]) -> list[str]:
    recorded_stem = posixpath.splitext(posixpath.basename(join(asset.stored.source_file)))[0]
    return list(dict.fromkeys(named(recorded_stem) + named(asset.table.name)))


def find_lookalikes(asset: Asset, files: Files, loader: Loader, named: Callable[[str], list[str]]) -> Iterator[str]:
    """Files anywhere in the project that have the asset's name and columns. That does not make one its source."""
    for file in _namesakes(asset, named):
        with suppress(Unavailable):
            if _has_columns(loader, Source(file, files.read(file, download=False)), asset):
                yield file


def _beside(asset: Asset, files: Files, loader: Loader) -> Source | None:
    stem = posixpath.splitext(asset.table.file)[0]
    for file in filter(None, (_inside(files, stem + end) for end in loader.formats)):
        source = read_source(files, file)
        with suppress(Unavailable):
            if _has_columns(loader, source, asset):
                return source
    return None


def _inside(files: Files, path: str) -> str | None:
    """An import from outside the repository leaves no source to compare with."""
    try:
        return files.find(path) if is_in_bounds(path) else None
    except Unavailable as error:
        raise UnreadSource(path, error) from None


def _has_columns(loader: Loader, source: Source, asset: Asset) -> bool:
    """Whether most headers are fields, as those of a translation are not. A broken file shows its first line."""
    try:
        sheet = loader.sheet(source.file, source.data, asset)
    except Unavailable:
        sheet = loader.sheet(source.file, _first_line(source.data), asset)
    headers = {field_key(header) for header in sheet.headers if header and header != sheet.key_header}
    return len(headers & set(map(field_key, asset.table.fields))) * 2 > len(headers)


def _first_line(data: bytes) -> bytes:
    return next((line for line in io.BytesIO(data) if not is_marker(line.decode(errors="replace"))), b"")
