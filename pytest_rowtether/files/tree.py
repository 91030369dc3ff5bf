"""A read-only tree of files that ignores letter case, as the engine does, and that no path can leave."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from itertools import filterfalse
from typing import Any

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files import lfs
from pytest_rowtether.files.git import Git
from pytest_rowtether.files.layout import FileLayout
from pytest_rowtether.files.layout import PathKind as PathKind
from pytest_rowtether.files.paths import ancestors, child, is_in_bounds
from pytest_rowtether.files.paths import join as join
from pytest_rowtether.files.paths import relative as relative
from pytest_rowtether.files.paths import suffix as suffix
from pytest_rowtether.files.paths import without_suffix as without_suffix
from pytest_rowtether.files.reader import Reader as Reader
from pytest_rowtether.files.reader import same_bytes, sha256


class Files(FileLayout):
    """A layout whose files can be read. A Git LFS pointer reads as the object that it points to."""

    checkout: "Files | None" = None
    """For a revision: the working tree, if there is one."""

    def __init__(self, label: str, git: Git | None) -> None:
        super().__init__()
        self.label = label
        self.git = git
        self.memo: dict[Any, Any] = {}
        """For what is worked out from the files alone, and so holds for every profile."""
        self._stores: dict[Git | None, lfs.LfsStore] = {}
        self._are_ignored: dict[str, bool] = {}
        self._first_stamps: dict[str, dict[str, str | None]] = {}

    # What a kind of tree provides. Each path is spelled exactly, and passes through no link.

    @abstractmethod
    def _open(self, file: str) -> Reader: ...

    def _open_at_hand(self, file: str) -> Reader:
        """Like `_open`, for a caller that has no leave to download what the user left out."""
        return self._open(file)

    @abstractmethod
    def _content_id(self, path: str) -> str | None: ...

    @abstractmethod
    def _stamps(self, folder: str, names: Sequence[str]) -> list[str | None]: ...

    @abstractmethod
    def _repository(self, file: str) -> Git | None:
        """The repository or submodule that holds a file."""

    @abstractmethod
    def _fetch(self, files: Iterable[str], download: bool) -> None: ...

    @abstractmethod
    def _expect(self, files: Iterable[str]) -> None: ...

    # Reading

    def open(self, path: str, *, download: bool = True) -> Reader:
        """A file's content, or that of the Git LFS object that it points to. Use it in a `with` statement."""
        stored = self.open_stored(path, download=download)
        return self.lfs_store(path).open(stored, download=download) if isinstance(stored, lfs.Pointer) else stored

    def read(self, path: str, *, download: bool = True) -> bytes:
        with self.open(path, download=download) as reader:
            return reader.read_all()

    def open_stored(self, path: str, *, download: bool = True) -> Reader | lfs.Pointer:
        """Like `open`, but gives a pointer rather than its object."""
        file = self._real_file(path)
        reader = self._open(file) if download else self._open_at_hand(file)
        if reader.size >= lfs.POINTER_BYTES:
            return reader
        with reader:
            data = reader.read_at(0, reader.size)
        return lfs.parse_pointer(data) or Reader.of(data)

    def lfs_store(self, path: str) -> lfs.LfsStore:
        """Where a file's object is, if the file is a pointer."""
        git = self._repository(self._real_file(path))
        if git not in self._stores:
            self._stores[git] = lfs.LfsStore(git)
        return self._stores[git]

    def size_hint(self, file: str) -> int:
        """A file's size, where that is cheap to know, and else 0."""
        return 0

    # Reading many files

    def prefetch(self, paths: Iterable[str], *, download: bool = True) -> None:
        """Fetches in batches what `open` would fetch a file at a time. `open` reports what could not be had."""
        paths = list(paths)
        self.fetch(paths, download=download)
        promised = [store.promised for store in self._stores.values() if store.promised]
        if download or promised:
            self.expect(paths)
            pointers = ((path, pointer) for path in paths if (pointer := self._pointer(path, download)))
            self.download(
                {path: pointer for path, pointer in pointers if download or any(pointer in some for some in promised)}
            )
        self.expect(paths)

    def fetch(self, paths: Iterable[str], *, download: bool = True) -> None:
        """Fetches the files that a partial clone lacks, in one batch for each repository."""
        self._fetch(filter(None, map(self._real_or_none, paths)), download)

    def expect(self, paths: Iterable[str]) -> None:
        """Says which files will be opened next, in order, so that Git can unpack them ahead."""
        self._expect(filter(None, map(self._real_or_none, paths)))

    def expect_sweep(self) -> None:
        """Says that every asset is about to be listed and stamped."""

    def download(self, pointers: dict[str, lfs.Pointer]) -> None:
        """Downloads the objects of these files, in one batch for each repository."""
        batches: dict[lfs.LfsStore, list[lfs.Pointer]] = {}
        for path, pointer in pointers.items():
            batches.setdefault(self.lfs_store(path), []).append(pointer)
        for store, batch in batches.items():
            store.download(batch)

    def _pointer(self, path: str, download: bool) -> lfs.Pointer | None:
        with suppress(Unavailable), self._stored(path, download) as stored:  # Opening it will give any cause.
            return stored if isinstance(stored, lfs.Pointer) else None
        return None

    # Knowing content without reading it

    def content_id(self, path: str) -> str | None:
        """Git's id for a file, or for a link or submodule that cannot be followed, if Git vouches for it."""
        return self._content_id(self._real_or_none(path) or path)

    def stamps(self, folder: str, names: Sequence[str]) -> list[str | None]:
        """For each file, a text that changes whenever its stored bytes do, or None if there is none to trust.

        A tree sees each file as it was at first, so a file keeps the stamp that it had when it was first asked for.
        """
        known = self._first_stamps.setdefault(folder, {})
        with suppress(KeyError):
            return list(map(known.__getitem__, names))
        new = list(filterfalse(known.__contains__, names))
        known.update(zip(new, self.stamps_now(folder, new), strict=True))
        return list(map(known.__getitem__, names))

    def stamps_now(self, folder: str, names: Sequence[str]) -> list[str | None]:
        """None for a name that is no file."""
        if set(map(self._listing_if_real(folder).get, names)) == {PathKind.FILE}:
            return self._stamps(folder, names)
        places = ((self._real_or_none(child(folder, name)) or "").rpartition("/") for name in names)
        return [self._stamps(above, [real])[0] if real else None for above, _, real in places]

    def stamp(self, path: str, *, now: bool = False) -> str | None:
        folder, _, name = path.rpartition("/")
        return (self.stamps_now if now else self.stamps)(folder, [name])[0]

    def blob_stamps(self, folder: str, names: Sequence[str]) -> list[str | None]:
        """For each file on disk that is as Git has it, a stamp that it has in every clone: its blob id and its size.

        The size tells its form. An LFS pointer and its content have one id, and so have LF and CRLF.
        """
        return [None] * len(names)

    def are_checked_out(
        self, files: Sequence[tuple[str, Sequence[str]]], lfs_sizes: Sequence[Sequence[int]] | None = None
    ) -> list[list[bool]]:
        """Whether `checkout` has each folder's files as they are stored here or, given their sizes, the LFS objects."""
        return [[False] * len(names) for _, names in files]

    def _listing_if_real(self, folder: str) -> dict[str, PathKind]:
        """Empty unless the folder is spelled exactly, passes through no link, and can be listed."""
        if folder not in self._listings:
            with suppress(Unavailable):
                self.names(folder)
        return self._listings.get(folder, {})

    def is_same(self, path: str, other: "Files", other_path: str | None = None) -> bool:
        """Whether two trees are known to hold the same content. A pointer equals its object; nothing is downloaded."""
        other_path = other_path or path
        if (oid := self.content_id(path)) and oid == other.content_id(other_path):
            return True
        if (stamp := self.stamp(path)) and stamp == other.stamp(other_path):
            return True
        try:
            with self._stored(path) as first, other._stored(other_path) as second:
                if isinstance(first, Reader) and isinstance(second, Reader):
                    return same_bytes(first, second)
                return first.size == second.size and _oid(first) == _oid(second)
        except Unavailable:
            return False

    def _checksum(self, file: str) -> str:
        try:
            with self._stored(file) as stored:
                return _oid(stored)
        except Unavailable:
            return file

    def _stored(self, path: str, download: bool = False) -> AbstractContextManager[Reader | lfs.Pointer]:
        stored = self.open_stored(path, download=download)
        return stored if isinstance(stored, Reader) else nullcontext(stored)

    # What Git would make of paths

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Those of the paths that the tree's own `.gitignore` files match, in any letter case. They need not exist.

        Raises Unavailable if there are such files and they cannot be read, or Git cannot be run.
        """
        normal = {path: join(path) for path in paths if is_in_bounds(join(path))}
        if new := sorted(set(normal.values()).difference(self._are_ignored)):
            found: set[str] = set()
            if rules := self.files_above(new, ".gitignore"):
                from pytest_rowtether.files.patterns import ignored

                found = ignored(rules, new)
            self._are_ignored |= {path: path in found for path in new}
        return {path for path in normal if self._are_ignored[normal[path]]}

    def files_above(self, paths: Iterable[str], name: str) -> dict[str, bytes]:
        """The content of each file of that name in a folder that leads to one of the paths."""
        folders = {above for folder in {path.rpartition("/")[0] for path in paths} for above in ancestors(folder)}
        found = (self._real_or_none(child(folder, name)) for folder in sorted(folders))
        return {file: self._read_stored(file) for file in found if file}

    def _read_stored(self, file: str) -> bytes:
        with self._open(file) as reader:
            return reader.read_all()


def _oid(stored: Reader | lfs.Pointer) -> str:
    return stored.oid if isinstance(stored, lfs.Pointer) else sha256(stored)
