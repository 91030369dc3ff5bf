"""A read-only tree of files that ignores letter case, as the engine does, and that no path can leave."""

import posixpath
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack
from enum import Enum
from functools import lru_cache
from typing import Any, NamedTuple

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files import lfs
from pytest_rowtether.files.git import Git
from pytest_rowtether.files.reader import Reader as Reader

_MAX_LINKS = 16
_MAX_DEPTH = 128


class Entry(Enum):
    FILE = "file"
    FOLDER = "folder"
    LINK = "link"


class _Place(NamedTuple):
    spelled: str
    real: str
    """With links followed."""
    entry: Entry


def suffix(path: str) -> str:
    return posixpath.splitext(path)[1].lower()


def without_suffix(path: str) -> str:
    return posixpath.splitext(path)[0]


@lru_cache(maxsize=4096)
def join(*parts: str) -> str:
    """A normal path from the root, which is the empty string."""
    path = posixpath.normpath(posixpath.join(*(part.replace("\\", "/") for part in parts)))
    return "" if path == "." else path


def relative(path: str, folder: str) -> str:
    """The way from a folder to a path. Both are given from the root."""
    return join(posixpath.relpath(f"/{path}", f"/{folder}"))


def _child(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


class Files(ABC):
    """Paths are relative to the root and use forward slashes."""

    def __init__(self, label: str, git: Git | None) -> None:
        self.label = label
        self.git = git
        self.memo: dict[Any, Any] = {}
        """For what is worked out from the files alone, and so holds for every profile."""
        self._listings: dict[str, dict[str, Entry]] = {}
        self._spellings: dict[str, dict[str, list[str]]] = {}
        self._places: dict[str, list[_Place]] = {"": [_Place("", "", Entry.FOLDER)]}

    @abstractmethod
    def _list(self, folder: str) -> dict[str, Entry]: ...

    @abstractmethod
    def _link_target(self, link: str) -> str:
        """Where a link leads, as a path from the root."""

    @abstractmethod
    def _open(self, file: str) -> AbstractContextManager[Reader]: ...

    def find(self, path: str, entry: Entry = Entry.FILE) -> str | None:
        """The path as the tree spells it. Raises Unavailable if it leads where it may not."""
        place = self._locate(join(path), entry)
        return place.spelled if place else None

    def exists(self, path: str) -> bool:
        """Whether there is a file or folder that may be read."""
        try:
            return bool(self._matches(join(path)))
        except Unavailable:
            return False

    def size_hint(self, file: str) -> int:
        """A file's size, where that is cheap to know, and else 0."""
        return 0

    def content_id(self, file: str) -> str | None:
        """The same for the same content in any tree, where that is known without reading it."""
        return None

    def names(self, folder: str) -> list[str]:
        place = self._locate(folder, Entry.FOLDER)
        return sorted(self._listing(place.real)) if place else []

    def walk(
        self,
        folder: str,
        enter: Callable[[str], bool] = lambda folder: True,
        refused: Callable[[str, Unavailable], None] = lambda path, error: None,
    ) -> Iterator[str]:
        """Every file below a folder, in a fixed order. Links come last, so a folder is met under its own name."""
        pending, seen = deque([folder]), set()
        while pending:
            path = pending.popleft()
            try:
                place = next(iter(self._matches(path)), None)
                if place and place.entry is Entry.FILE:
                    yield place.spelled
                elif place and place.real not in seen and (path == folder or enter(place.spelled)):
                    seen.add(place.real)
                    entries = self._listing(place.real)
                    paths = [(_child(place.spelled, name), entries[name]) for name in sorted(entries)]
                    yield from (path for path, entry in paths if entry is Entry.FILE)
                    pending.extendleft(path for path, entry in reversed(paths) if entry is Entry.FOLDER)
                    pending.extend(path for path, entry in paths if entry is Entry.LINK)
            except Unavailable as error:
                refused(path, error)

    def open(self, path: str, *, download: bool = True) -> Reader:
        """A file's content, or that of the Git LFS object that it points to. Use it in a `with` statement."""
        with ExitStack() as stack:
            reader = stack.enter_context(self._open(self._real_file(path)))
            if reader.size >= lfs.POINTER_BYTES:
                return Reader(reader.read_at, reader.size, stack.pop_all().close)
            data = reader.read_at(0, reader.size)
        pointer = lfs.parse_pointer(data)
        return lfs.open_object(pointer, self.git, download=download) if pointer else Reader.of(data)

    def read(self, path: str, *, download: bool = True) -> bytes:
        with self.open(path, download=download) as reader:
            return reader.read_all()

    def _real_file(self, path: str) -> str:
        folder, _, name = path.rpartition("/")
        # A file that a walk has just listed needs no search.
        if folder and self._listings.get(folder, {}).get(name) is Entry.FILE:
            return path
        if place := self._locate(path, Entry.FILE):
            return place.real
        raise Unavailable("there is no such file")

    def _listing(self, folder: str) -> dict[str, Entry]:
        if folder not in self._listings:
            found = self._list(folder)
            self._listings[folder] = {name: entry for name, entry in found.items() if name.lower() != ".git"}
        return self._listings[folder]

    def _spellings_of(self, folder: str, name: str) -> list[str]:
        """The names in a folder that match one, the exact spelling first."""
        if folder not in self._spellings:
            index: dict[str, list[str]] = {}
            for spelling in sorted(self._listing(folder)):
                index.setdefault(spelling.lower(), []).append(spelling)
            self._spellings[folder] = index
        return sorted(self._spellings[folder].get(name.lower(), []), key=lambda spelling: spelling != name)

    def _locate(self, path: str, entry: Entry) -> _Place | None:
        return next((place for place in self._matches(path) if place.entry is entry), None)

    def _matches(self, path: str, links: int = 0) -> list[_Place]:
        """There can be several: commits made on Windows often spread one folder over `Data` and `data`."""
        if path not in self._places:
            _check_bounds(path)
            folder, _, name = path.rpartition("/")
            found: dict[str, _Place] = {}
            for parent in self._matches(folder, links):
                for spelling in self._spellings_of(parent.real, name) if parent.entry is Entry.FOLDER else []:
                    if place := self._step(parent, spelling, links):
                        found.setdefault(place.real, place)
            self._places[path] = list(found.values())
        return self._places[path]

    def _step(self, parent: _Place, name: str, links: int) -> _Place | None:
        place = _Place(_child(parent.spelled, name), _child(parent.real, name), self._listing(parent.real)[name])
        if place.entry is not Entry.LINK:
            return place
        if links >= _MAX_LINKS:
            raise Unavailable("it is a link that leads in a circle")
        target = next(iter(self._matches(self._link_target(place.real), links + 1)), None)
        if target and target.entry is Entry.FILE and suffix(target.real) != suffix(name):
            raise Unavailable("it is a link to another kind of file")
        return target and target._replace(spelled=place.spelled)


def _check_bounds(path: str) -> None:
    steps = path.lower().split("/")
    if path.startswith("/") or path[1:2] == ":" or ".." in steps:
        raise Unavailable("it lies outside the repository; move it inside or, without Git, widen --root")
    if ".git" in steps:
        raise Unavailable("it lies inside .git")
    if len(steps) > _MAX_DEPTH:
        raise Unavailable(f"it lies more than {_MAX_DEPTH} folders deep")
