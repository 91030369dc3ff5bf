"""Follows the redirectors that the editor leaves behind when an asset is moved."""

from collections.abc import Iterable
from contextlib import suppress

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.lfs import NotFetched
from pytest_rowtether.files.reader import Reader
from pytest_rowtether.files.tree import suffix
from pytest_rowtether.project.loader import digest
from pytest_rowtether.project.mounts import Mounts

_REDIRECTOR_BYTES = 16 * 1024


class Redirectors:
    def __init__(self, mounts: Mounts, text_suffixes: Iterable[str], inputs: dict[str, str]) -> None:
        """The hash of each redirector that is followed is entered in `inputs`."""
        self._mounts, self._suffixes, self._inputs = mounts, [".uasset", *text_suffixes], inputs
        self.circular: set[str] = set()
        """The packages whose redirectors lead nowhere but round."""

    def follow(self, package: str) -> str:
        """The package at the end of the chain, spelled as its file is."""
        chain: dict[str, None] = {}
        with suppress(Unavailable):  # Reading the table will give the cause.
            while file := self._mounts.find(package, self._suffixes):
                package = self._mounts.package_of(file) or package
                if package in chain:
                    self.circular.update(chain)
                    return next(iter(chain))
                chain[package] = None
                destination = self._destination(file, package)
                if destination is None:
                    break
                package = destination
        return package

    def _destination(self, file: str, package: str) -> str | None:
        data = self._small_asset(file)
        if data is None:
            return None
        from pytest_rowtether.unreal.assets import scan_header

        destination = scan_header(Reader.of(data).read_at, len(data), package).redirect
        if destination:
            self._inputs[file] = digest(data)
        return destination

    def _small_asset(self, file: str) -> bytes | None:
        """An asset that is too large to be a redirector is neither read nor downloaded."""
        if suffix(file) != ".uasset":
            return None
        try:
            with self._mounts.files.open(file, download=False) as reader:
                return reader.read_all() if reader.size < _REDIRECTOR_BYTES else None
        except NotFetched as pointer:
            return self._mounts.files.read(file) if pointer.size < _REDIRECTOR_BYTES else None
