"""Works out a fact about assets by the ten thousand, and reads only those whose content has not been met before."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress, count, repeat
from operator import is_, itemgetter
from typing import Any, NamedTuple, TypeVar

from pytest_rowtether.cache.database import is_on
from pytest_rowtether.cache.functions import name_of
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.facts.folder_page import UNKNOWN, FolderPages, shelve
from pytest_rowtether.files.lfs import Pointer
from pytest_rowtether.files.reader import Reader
from pytest_rowtether.files.tree import Files
from pytest_rowtether.forking import Progress, in_processes, processes_for, split, unwatched

Located = tuple[str, str]
"""An asset's file and package."""
Fact = TypeVar("Fact")
ReadFact = Callable[[Callable[[int, int], bytes], int, str], Fact]
"""Gives plain data from `read_at(offset, length)`, the asset's size and its package, and from nothing else."""

_ASSETS_WORTH_A_PROCESS = 250
_ASSETS_WORTH_THE_CACHE = 100
_SHARE_WORTH_ASKING_GIT = 1 / 50
"""If fewer of the assets are new, reading them is quicker than asking Git which blobs the files hold."""
_PROGRESS_STEP = 256


class Scanner:
    """Both sides of a comparison share one, so that what they have in common is read once."""

    def __init__(self) -> None:
        self._pages: dict[tuple[str, bool], FolderPages] = {}
        self._has_seen_many = False
        """A small project is scanned in less time than it takes to open the cache."""

    def facts(
        self,
        read: ReadFact[Fact],
        files: Files,
        assets: Sequence[Located],
        download: bool,
        progress: Progress = unwatched,
    ) -> list[Fact | Unavailable]:
        """The fact about each asset, or why there is none. With `download`, LFS objects are fetched in one batch."""
        self._has_seen_many = is_many = self._has_seen_many or len(assets) >= _ASSETS_WORTH_THE_CACHE
        sweep = _Sweep(read, self._pages_of(name_of(read), is_many), download, progress)
        found = sweep.of_files(files, assets)
        kinds = set(map(type, found))
        if _Unsteady in kinds:
            found = [fact.fact if type(fact) is _Unsteady else fact for fact in found]
        if not kinds.isdisjoint((Pointer, _Unsteady)):
            pointers = {assets[index]: fact for index, fact in enumerate(found) if type(fact) is Pointer}
            objects = sweep.of_objects(files, pointers, self._pages_of(f"{name_of(read)} lfs", is_many or download))
            found = [objects.get(asset, fact) for asset, fact in zip(assets, found, strict=True)]
        return found

    def _pages_of(self, name: str, is_worth_keeping: bool) -> FolderPages:
        key = name, is_worth_keeping and is_on()
        return self._pages.setdefault(key, FolderPages(*key))


class _Unsteady(NamedTuple):
    """What a file gave that was saved while it was read. No stamp stands for that."""

    fact: Any


@dataclass
class _Sweep:
    read: ReadFact[Any]
    pages: FolderPages
    download: bool
    progress: Progress

    def of_files(self, files: Files, assets: Sequence[Located]) -> list[Any]:
        """What the files themselves hold, which may be pointers. A stamp that needs no call to Git is tried first."""

        def scan(new: Sequence[Located]) -> list[Any]:
            files.fetch(_files(new), download=self.download)
            return self._scan(new, partial(files.open_stored, download=self.download), files)

        def by_blob(new: Sequence[Located]) -> list[Any]:
            if not _is_worth_asking_git(new, assets):
                return scan(new)
            if files.checkout:
                return _completed(self._in_checkout(files, new), new, scan)
            return _recalled(self.pages, new, files.blob_stamps(_files(new)), scan) if is_on() else scan(new)

        found = _recalled(self.pages, assets, files.stamps(_files(assets)), by_blob)
        self.pages.save()
        return found

    def of_objects(self, files: Files, pointers: dict[Located, Pointer], pages: FolderPages) -> dict[Located, Any]:
        """What the objects hold that pointers stand for. Memory only stands in for an object that could be had."""
        by_file = {file: pointer for (file, _), pointer in pointers.items()}
        stores = {file: files.lfs_store(file) for file in by_file}
        assets = [asset for asset, pointer in pointers.items() if stores[asset[0]].promise(pointer, self.download)]

        def scan(new: Sequence[Located]) -> list[Any]:
            if self.download:
                files.download({file: by_file[file] for file, _ in new})
            return self._scan(new, lambda file: stores[file].open(by_file[file], download=self.download))

        def by_blob(new: Sequence[Located]) -> list[Any]:
            if not (files.checkout and _is_worth_asking_git(new, assets)):
                return scan(new)
            return _completed(self._in_checkout(files, new, [pointers[asset].size for asset in new]), new, scan)

        facts = _recalled(pages, assets, [pointers[asset].oid for asset in assets], by_blob)
        pages.save()
        found = dict(zip(assets, facts, strict=True))
        return found | {asset: stores[asset[0]].absence(pointers[asset]) for asset in pointers if asset not in found}

    def _in_checkout(self, files: Files, assets: Sequence[Located], lfs_sizes: list[int] | None = None) -> list[Any]:
        """The facts about those of a revision's assets that are on disk too, where they are quicker to read."""
        assert files.checkout
        are_there = files.are_checked_out(_files(assets), lfs_sizes)
        facts = _to_keep(self.of_files(files.checkout, list(compress(assets, are_there))))
        found = [next(facts) if is_there else UNKNOWN for is_there in are_there]
        return [UNKNOWN if type(fact) is Pointer else fact for fact in found] if lfs_sizes else found

    def _scan(
        self, assets: Sequence[Located], open_file: Callable[[str], Reader | Pointer], files: Files | None = None
    ) -> list[Any]:
        parts = split(assets, processes_for(len(assets), _ASSETS_WORTH_A_PROCESS))

        def work(own: Sequence[Located]) -> list[Any]:
            if files:
                files.expect(_files(own))
            found: list[Any] = []
            for file, package in own:
                if own is parts[0] and len(found) % _PROGRESS_STEP == 0:
                    self.progress(len(found) * len(parts), len(assets))
                try:
                    fact: Any = open_file(file)
                    if type(fact) is Reader:
                        with fact as reader:
                            fact = self.read(reader.read_at, reader.size, package)
                except Unavailable as error:
                    fact = error.with_traceback(None)
                # One object for equal neighbours makes them cheap to send and to store.
                found.append(found[-1] if found and type(fact) is type(found[-1]) and fact == found[-1] else fact)
            for index in files.saved_since_stamped(_files(own)) if files else ():
                found[index] = _Unsteady(found[index])
            return found

        return [fact for some in in_processes(parts, work) for fact in some]


_Finder = Callable[[Sequence[Located]], list[Any]]


def _recalled(pages: FolderPages, assets: Sequence[Located], stamps: Sequence[str | None], find: _Finder) -> list[Any]:
    """The facts that are remembered under the stamps. The others are found, and remembered from now on."""
    shelves = shelve(list(map(itemgetter(1), assets)), stamps)
    known = pages.recall(shelves)
    found = _completed(known, assets, find)
    pages.keep(shelves, _to_keep(found))
    return found


def _completed(known: list[Any], assets: Sequence[Located], find: _Finder) -> list[Any]:
    if new := list(compress(count(), map(is_, known, repeat(UNKNOWN)))):
        for index, fact in zip(new, find([assets[index] for index in new]), strict=True):
            known[index] = fact
    return known


def _to_keep(facts: list[Any]) -> Iterator[Any]:
    """An error is not kept, since it may pass."""
    if passing := {kind for kind in set(map(type, facts)) if issubclass(kind, (Unavailable, _Unsteady))}:
        return (UNKNOWN if type(fact) in passing else fact for fact in facts)
    return iter(facts)


def _is_worth_asking_git(new: Sequence[Located], assets: Sequence[Located]) -> bool:
    return len(new) >= max(_ASSETS_WORTH_THE_CACHE, len(assets) * _SHARE_WORTH_ASKING_GIT)


def _files(assets: Sequence[Located]) -> list[str]:
    return list(map(itemgetter(0), assets))
