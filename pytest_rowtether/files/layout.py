"""Finds and lists the paths of a tree: in any letter case, through links, and never beyond its root."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator
from enum import Enum
from typing import Any, NamedTuple

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.paths import check_bounds, child, join, suffix
from pytest_rowtether.files.refusals import BadLink, CaseClash

_MAX_LINKS = 16


class PathKind(Enum):
    FILE = "file"
    FOLDER = "folder"
    LINK = "link"

    __hash__ = object.__hash__  # An enum's own is written in Python, and a project has an entry for every asset.


_FILE = PathKind.FILE  # Looking up a member of an enum is slow, and this is done for every asset.


class _Place(NamedTuple):
    spelled: str
    real: str
    """With links followed."""
    entry: PathKind


FilesIn = tuple[str, list[str]]
"""A folder, and the names of some files in it."""
_Children = tuple[list[FilesIn], list[str], list[str]]
"""A folder's plain files under each of its spellings, the paths to look into, and its links."""


class FileLayout(ABC):
    """Paths are relative to the root and use forward slashes.

    "Not there" is only said of a place that could be looked at. Any other raises Unavailable, or is `refused`.
    """

    def __init__(self) -> None:
        self._listings: dict[str, dict[str, PathKind]] = {}
        self._walked: dict[Any, tuple[object, _Children]] = {}
        self._spellings: dict[str, dict[str, list[str]]] = {}
        self._places: dict[str, list[_Place]] = {"": [_Place("", "", PathKind.FOLDER)]}

    @abstractmethod
    def _list(self, folder: str) -> dict[str, PathKind]:
        """Called once for a folder, and after its parent."""

    @abstractmethod
    def _link_target(self, link: str) -> str:
        """Where a link leads, as a path from the root."""

    @abstractmethod
    def _checksum(self, file: str) -> str:
        """The same for two files only if they have the same content."""

    def find(self, path: str, entry: PathKind = PathKind.FILE) -> str | None:
        """The path as the tree spells it. Raises Unavailable if that is unknown, or leads where it may not."""
        places = self._locate(join(path), entry)
        if entry is PathKind.FILE:
            for _, clash in self._clashes(places):
                raise clash
        return places[0].spelled if places else None

    def exists(self, path: str) -> bool:
        """Whether there is a file or folder that may be read. To know that there is none, use `find`."""
        try:
            return bool(self._matches(join(path)))
        except Unavailable:
            return False

    def names(self, folder: str) -> list[str]:
        """What a folder holds, under all of its spellings."""
        return sorted({name for place in self._locate(folder, PathKind.FOLDER) for name in self._listing(place.real)})

    def walk(
        self,
        folder: str,
        enter: Callable[[str], bool] = lambda folder: True,
        refused: Callable[[str, Unavailable], None] = lambda path, error: None,
    ) -> Iterator[str]:
        """Every file below a folder, under all of its spellings, in a fixed order.

        Links come last, so a folder is met under its own name. Of files that differ only in case, one is given, and
        the others are refused unless they are copies of it.
        """
        for below, names in self.walk_by_folder(folder, enter, refused):
            yield from map(child(below, "").__add__, names)

    def walk_by_folder(
        self,
        folder: str,
        enter: Callable[[str], bool] = lambda folder: True,
        refused: Callable[[str, Unavailable], None] = lambda path, error: None,
    ) -> Iterator[FilesIn]:
        """`walk`, with the plain files of a folder in one list."""
        pending = deque([folder])
        seen: set[str] = set()
        while pending:
            path = pending.popleft()
            try:
                if files := self._locate(path, PathKind.FILE):
                    above, _, name = files[0].spelled.rpartition("/")
                    yield above, [name]
                    for other, clash in self._clashes(files):
                        refused(other, clash)
                folders = [place for place in self._locate(path, PathKind.FOLDER) if place.real not in seen]
                if folders and (path == folder or enter(folders[0].spelled)):
                    seen.update(place.real for place in folders)
                    plain, below, last = self._children(folders)
                    yield from plain
                    pending.extendleft(reversed(below))
                    pending.extend(last)
            except Unavailable as error:
                refused(path, error)

    def _children(self, folders: list[_Place]) -> _Children:
        listings = {place.spelled: self._listing(place.real) for place in folders}
        key = (*listings, *map(id, listings.values()))
        if key not in self._walked:
            self._walked[key] = listings, _sorted_out(listings)  # Holding the listings keeps their ids from reuse.
        return self._walked[key][1]

    def _clashes(self, files: list[_Place]) -> Iterator[tuple[str, CaseClash]]:
        """Of one file's spellings, those that hold something other than the first does."""
        for other in files[1:]:
            checksums = sorted({self._checksum(files[0].real), self._checksum(other.real)})
            if len(checksums) > 1:
                both = " and ".join(sorted((files[0].spelled, other.spelled)))
                remedy = "so Windows and macOS keep only one of them; remove the other with `git rm --cached`"
                yield other.spelled, CaseClash(f"{both} differ only in letter case, {remedy}", " ".join(checksums))

    def _real_file(self, path: str) -> str:
        folder, _, name = path.rpartition("/")
        # A file that a walk has just listed needs no search.
        if folder and folder in self._listings and self._listings[folder].get(name) is _FILE:
            return path
        for place in self._locate(path, PathKind.FILE):
            return place.real
        raise Unavailable("there is no such file")

    def _real_or_none(self, path: str) -> str | None:
        try:
            return self._real_file(path)
        except Unavailable:
            return None

    def _listing(self, folder: str) -> dict[str, PathKind]:
        if folder not in self._listings:
            found = self._list(folder)
            if ".git" in map(str.lower, found):
                found = {name: entry for name, entry in found.items() if name.lower() != ".git"}
            self._listings[folder] = found
        return self._listings[folder]

    def _spellings_of(self, folder: str, name: str) -> list[str]:
        """The names in a folder that match one, the exact spelling first."""
        if folder not in self._spellings:
            index: dict[str, list[str]] = {}
            for spelling in self._listing(folder):
                index.setdefault(spelling.lower(), []).append(spelling)
            self._spellings[folder] = index
        return sorted(self._spellings[folder].get(name.lower(), []), key=lambda spelling: (spelling != name, spelling))

    def _locate(self, path: str, entry: PathKind) -> list[_Place]:
        return [place for place in self._matches(path) if place.entry is entry]

    def _matches(self, path: str, links: int = 0) -> list[_Place]:
        """There can be several: commits made on Windows often spread one folder over `Data` and `data`."""
        if path not in self._places:
            check_bounds(path)
            folder, _, name = path.rpartition("/")
            found: dict[str, _Place] = {}
            for parent in self._matches(folder, links):
                for spelling in self._spellings_of(parent.real, name) if parent.entry is PathKind.FOLDER else []:
                    place = self._step(parent, spelling, links)
                    found.setdefault(place.real, place)
            self._places[path] = list(found.values())
        return self._places[path]

    def _step(self, parent: _Place, name: str, links: int) -> _Place:
        place = _Place(child(parent.spelled, name), child(parent.real, name), self._listing(parent.real)[name])
        if place.entry is not PathKind.LINK:
            return place
        if links >= _MAX_LINKS:
            raise BadLink("it is a link that leads in a circle")
        destination = self._link_target(place.real)
        try:
            check_bounds(destination)
        except Unavailable as error:
            raise BadLink(str(error)) from None
        target = next(iter(self._matches(destination, links + 1)), None)
        if target is None:
            raise BadLink(
                f"{place.spelled} is a link to {destination}, which is absent; restore that, or remove the link"
            )
        if target.entry is PathKind.FILE and suffix(target.real) != suffix(name):
            raise BadLink("it is a link to another kind of file")
        return target._replace(spelled=place.spelled)


def _sorted_out(listings: dict[str, dict[str, PathKind]]) -> _Children:
    """Each name in the listings of a folder's spellings comes once."""
    [(spelling, listing), *other_spellings] = listings.items()
    if not other_spellings and set(listing.values()) == {_FILE} and len(set(map(str.lower, listing))) == len(listing):
        return [(spelling, sorted(listing))], [], []  # as in most folders of assets
    first: dict[str, tuple[str, str, PathKind]] = {}
    for spelling, listing in listings.items():
        for name in sorted(listing):
            kept = first.get(key := name.lower())
            # Looking into a name finds every spelling, of whatever kind.
            first[key] = (*kept[:2], PathKind.FOLDER) if kept else (spelling, name, listing[name])
    files: dict[str, list[str]] = {}
    others: dict[PathKind, list[str]] = {PathKind.FOLDER: [], PathKind.LINK: []}
    for spelling, name, entry in first.values():
        if entry is _FILE:
            files.setdefault(spelling, []).append(name)
        else:
            others[entry].append(child(spelling, name))
    return list(files.items()), others[PathKind.FOLDER], others[PathKind.LINK]
