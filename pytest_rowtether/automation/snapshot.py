"""The files that one request sees."""

from contextlib import suppress

from pytest_rowtether import limits
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.folder import Folder
from pytest_rowtether.files.paths import child
from pytest_rowtether.files.reader import Reader
from pytest_rowtether.files.tree import PathKind

_FRESH_BYTES = 64 * limits.MIB
"""The most that a snapshot keeps of files whose times are too recent to vouch for them."""


class NotCaptured(Unavailable):
    """A sealed snapshot cannot give a file as it was."""

    code = "not-captured"


class Snapshot(Folder):
    """A folder that can be sealed, after which it gives each file as it was then, or not at all.

    It keeps the files that were read whole, which are the tables, code and config. Any other file, such as a
    Blueprint, is read later only while its size and times show that it has not been written since.
    """

    _sealed_stamps: dict[str, str | None] | None = None

    @property
    def _kept(self) -> dict[str, bytes]:
        kept: dict[str, bytes] = self.memo.setdefault(Snapshot, {})
        return kept

    def read(self, path: str, *, download: bool = True) -> bytes:
        self.stamp(path)  # Taken later, its stamp could be that of a later version than the one that is kept.
        return self._kept.setdefault(self._real_file(path), super().read(path, download=download))

    def seal(self) -> None:
        stamps: dict[str, str | None] = {}
        for folder, listing in list(self._listings.items()):
            names = [name for name, entry in listing.items() if entry is PathKind.FILE]
            stamps.update(zip((child(folder, name) for name in names), self.stamps(folder, names), strict=True))
        room = _FRESH_BYTES
        for file in [file for file, stamp in stamps.items() if stamp is None and file not in self._kept]:
            # One that cannot be kept has no stamp either, so opening it later says that it was not captured.
            with suppress(Unavailable), self._open_at_hand(file) as reader:
                if reader.size <= room:
                    self._kept[file], room = reader.read_all(), room - reader.size
        self._sealed_stamps = stamps

    def _list(self, folder: str) -> dict[str, PathKind]:
        self._check_unsealed()
        return super()._list(folder)

    def _link_target(self, link: str) -> str:
        self._check_unsealed()
        return super()._link_target(link)

    def _open(self, file: str) -> Reader:
        if file in self._kept:
            return Reader.of(self._kept[file])
        if self._sealed_stamps is None:
            return super()._open(file)
        self._check_unchanged(file)
        reader = super()._open(file)

        def read_at(offset: int, length: int) -> bytes:
            data = reader.read_at(offset, length)
            self._check_unchanged(file)  # It may be saved while it is open.
            return data

        return Reader(read_at, reader.size, reader.close)

    def _check_unsealed(self) -> None:
        if self._sealed_stamps is not None:
            raise NotCaptured("the review did not capture it; run one whose profile selects it")

    def _check_unchanged(self, file: str) -> None:
        stamp = self._sealed_stamps and self._sealed_stamps.get(file)
        if not stamp or stamp != self.stamp(file, now=True):
            raise NotCaptured("it may have changed since the review; start a new review")
