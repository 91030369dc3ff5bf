"""A read-only tree of files that ignores letter case, as the engine does, and that no path can leave."""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from enum import Enum
from typing import Any, NamedTuple

from pytest_rowtether import limits
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files import lfs
from pytest_rowtether.files.git import Git

_MAX_LINKS = 16


class Entry(Enum):
    FILE = "file"
    FOLDER = "folder"
    LINK = "link"


class Reader(NamedTuple):
    read_at: Callable[[int, int], bytes]
    size: int

    @classmethod
    def of(cls, data: bytes) -> "Reader":
        return cls(lambda offset, length: data[offset : offset + length], len(data))


class _Place(NamedTuple):
    spelled: str
    real: str
    entry: Entry


def suffix(path: str) -> str:
    return posixpath.splitext(path)[1].lower()


def join(*parts: str) -> str:
    """A normal path from the root, which is the empty string."""
    path = posixpath.normpath(posixpath.join(*parts).replace("\\", "/"))
    return "" if path == "." else path


class Files(ABC):
    """Paths are relative to the root and use forward slashes."""

    def __init__(self, label: str, git: Git | None) -> None:
        self.label = label
        self.git = git
        self.memo: dict[Any, Any] = {}
        """For what is worked out from the files alone, and so holds for every profile."""
        self._listings: dict[str, tuple[dict[str, Entry], dict[str, str]]] = {}
        self._places: dict[str, _Place | None] = {"": _Place("", "", Entry.FOLDER)}

    @abstractmethod
    def _list(self, folder: str) -> dict[str, Entry]: ...

    @abstractmethod
    def _link_target(self, link: str) -> str:
        """Where a link leads, as a path from the root."""

    @abstractmethod
    def _open(self, file: str) -> AbstractContextManager[Reader]: ...

    def find(self, path: str, entry: Entry = Entry.FILE) -> str | None:
        """The path as the tree spells it. Raises Unavailable if it leads where it may not."""
        place = self._locate(join(path))
        return place.spelled if place and place.entry is entry else None

    def names(self, folder: str) -> list[str]:
        place = self._locate(folder)
        return sorted(self._listing(place.real)[0]) if place and place.entry is Entry.FOLDER else []

    def walk(
        self,
        folder: str,
        enter: Callable[[str], bool] = lambda folder: True,
        refused: Callable[[str, Unavailable], None] = lambda path, error: None,
    ) -> Iterator[str]:
        """Every file below a folder, in a fixed order. A folder that links lead to is visited once."""
        pending, seen = [folder], set()
        while pending:
            path = pending.pop()
            try:
                place = self._locate(path)
                if place and place.entry is Entry.FILE:
                    yield place.spelled
                elif place and place.real not in seen and (path == folder or enter(place.spelled)):
                    seen.add(place.real)
                    prefix = place.spelled and f"{place.spelled}/"
                    entries = sorted(self._listing(place.real)[0].items())
                    yield from (prefix + name for name, entry in entries if entry is Entry.FILE)
                    pending += [prefix + name for name, entry in reversed(entries) if entry is not Entry.FILE]
            except Unavailable as error:
                refused(path, error)

    @contextmanager
    def open(self, path: str, *, download: bool = True) -> Iterator[Reader]:
        """A file's content, or that of the Git LFS object that it points to."""
        place = self._locate(path)
        if place is None or place.entry is not Entry.FILE:
            raise Unavailable("there is no such file")
        try:
            with self._open(place.real) as reader:
                pointer = lfs.parse_pointer(reader.read_at(0, reader.size)) if reader.size < lfs.POINTER_BYTES else None
                if pointer is None:
                    yield reader
                else:
                    with lfs.open_object(pointer, self.git, download=download) as content:
                        yield Reader(*content)
        except OSError as error:
            raise Unavailable(f"it cannot be opened ({error.strerror})") from None

    def read(self, path: str, *, download: bool = True) -> bytes:
        with self.open(path, download=download) as reader:
            limits.check_file_size(reader.size)
            return reader.read_at(0, reader.size)

    def _listing(self, folder: str) -> tuple[dict[str, Entry], dict[str, str]]:
        if folder not in self._listings:
            entries = {name: entry for name, entry in self._list(folder).items() if name.lower() != ".git"}
            self._listings[folder] = entries, {name.lower(): name for name in sorted(entries, reverse=True)}
        return self._listings[folder]

    def _locate(self, path: str, links: int = 0) -> _Place | None:
        if path not in self._places:
            self._places[path] = self._look_up(path, links)
        return self._places[path]

    def _look_up(self, path: str, links: int) -> _Place | None:
        folder, _, name = path.rpartition("/")
        if path.startswith(("/", "../")) or name == ".." or path[1:2] == ":":
            raise Unavailable("it lies outside the repository; move it inside or, without Git, widen --root")
        if name.lower() == ".git":
            raise Unavailable("it lies inside .git")
        parent = self._locate(folder, links)
        if parent is None or parent.entry is not Entry.FOLDER:
            return None
        entries, spellings = self._listing(parent.real)
        name = name if name in entries else spellings.get(name.lower(), "")
        if not name:
            return None
        spelled, real = (f"{base}/{name}" if base else name for base in parent[:2])
        if entries[name] is not Entry.LINK:
            return _Place(spelled, real, entries[name])
        if links >= _MAX_LINKS:
            raise Unavailable("it is a link that leads in a circle")
        target = self._locate(self._link_target(real), links + 1)
        if target and target.entry is Entry.FILE and suffix(target.real) != suffix(name):
            raise Unavailable("it is a link to another kind of file")
        return target and target._replace(spelled=spelled)
