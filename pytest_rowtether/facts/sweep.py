"""Works out a fact about assets by the ten thousand, and reads only those whose content has not been met before."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, compress, count, repeat
from operator import is_, ne
from typing import Any, NamedTuple, TypeVar

from pytest_rowtether.cache.database import is_on
from pytest_rowtether.cache.functions import name_of
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.facts.asset_folder import AssetFolder, Located, by_folder
from pytest_rowtether.facts.folder_page import UNKNOWN, FolderPages, Stamps
from pytest_rowtether.files.lfs import Pointer
from pytest_rowtether.files.paths import child
from pytest_rowtether.files.reader import Reader
from pytest_rowtether.files.tree import Files
from pytest_rowtether.forking import Progress, in_processes, processes_for, unwatched

Fact = TypeVar("Fact")
ReadFact = Callable[[Callable[[int, int], bytes], int, str], Fact]
"""Gives plain data from `read_at(offset, length)`, the asset's size and its package, and from nothing else."""

_ASSETS_WORTH_A_PROCESS = 250
_ASSETS_WORTH_THE_CACHE = 100
_SHARE_WORTH_ASKING_GIT = 1 / 50
"""If fewer of the assets are new, reading them is quicker than asking Git which blobs the files hold."""
_ASSETS_IN_A_BATCH = 128
_ABSENT = Unavailable("it is not checked out")

_Folders = Sequence[AssetFolder]
_Facts = list[list[Any]]
"""For each folder, the fact about each asset."""
_Finder = Callable[[_Folders], _Facts]


class Scanner:
    """Both sides of a comparison share one, so that what they have in common is read once."""

    def __init__(self) -> None:
        self._pages: dict[tuple[str, bool], FolderPages] = {}
        self.has_seen_many = False
        """A small project is scanned in less time than it takes to open the cache."""

    def facts(
        self, read: ReadFact[Fact], files: Files, assets: Sequence[Located], download: bool
    ) -> list[Fact | Unavailable]:
        """The fact about each asset, or why there is none. With `download`, LFS objects are fetched in one batch."""
        return list(chain.from_iterable(self.facts_by_folder(read, files, by_folder(assets), download)))

    def facts_by_folder(
        self, read: ReadFact[Fact], files: Files, folders: _Folders, download: bool, progress: Progress = unwatched
    ) -> list[list[Fact | Unavailable]]:
        self.has_seen_many = is_many = self.has_seen_many or _size(folders) >= _ASSETS_WORTH_THE_CACHE
        sweep = _Sweep(read, self._pages_of(name_of(read), is_many), download, progress)
        found = sweep.of_files(files, folders)
        if {Pointer, _Unsteady}.isdisjoint(map(type, chain.from_iterable(found))):
            return found
        found = [[fact.fact if type(fact) is _Unsteady else fact for fact in facts] for facts in found]
        pointers = {
            folder.asset(name)[0]: fact
            for folder, facts in zip(folders, found, strict=True)
            for name, fact in zip(folder.names, facts, strict=True)
            if type(fact) is Pointer
        }
        pages = self._pages_of(f"{name_of(read)} lfs", is_many or download)
        return _completed(list(map(_less_pointers, found)), folders, partial(sweep.of_objects, files, pointers, pages))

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

    def of_files(self, files: Files, folders: _Folders) -> _Facts:
        """What the files themselves hold, which may be pointers. A stamp that needs no call to Git is tried first."""

        def scan(new: _Folders) -> _Facts:
            files.fetch((file for folder in new for file in _files(folder)), download=self.download)
            return self._scan(new, partial(files.open_stored, download=self.download), files)

        def by_blob(new: _Folders) -> _Facts:
            if not _is_worth_asking_git(new, folders):
                return scan(new)
            if files.checkout:
                return _completed(self._in_checkout(files, new), new, scan)
            if not is_on():
                return scan(new)
            return _recalled(self.pages, new, [files.blob_stamps(each.path, each.names) for each in new], scan)

        found = _recalled(self.pages, folders, [files.stamps(each.path, each.names) for each in folders], by_blob)
        self.pages.save()
        return found

    def of_objects(self, files: Files, pointers: dict[str, Pointer], pages: FolderPages, folders: _Folders) -> _Facts:
        """What the objects hold that pointers stand for. Memory only stands in for an object that could be had."""
        stores = {file: files.lfs_store(file) for file in pointers}

        def absence(file: str) -> Any:
            store, pointer = stores[file], pointers[file]
            return UNKNOWN if store.promise(pointer, self.download) else store.absence(pointer)

        def scan(new: _Folders) -> _Facts:
            if self.download:
                files.download({file: pointers[file] for folder in new for file in _files(folder)})
            return self._scan(new, lambda file: stores[file].open(pointers[file], download=self.download))

        def by_blob(new: _Folders) -> _Facts:
            if not (files.checkout and _is_worth_asking_git(new, folders)):
                return scan(new)
            sizes = [[pointers[file].size for file in _files(folder)] for folder in new]
            return _completed(list(map(_less_pointers, self._in_checkout(files, new, sizes))), new, scan)

        def by_object(at_hand: _Folders) -> _Facts:
            return _recalled(pages, at_hand, [[pointers[file].oid for file in _files(f)] for f in at_hand], by_blob)

        found = _completed([list(map(absence, _files(folder))) for folder in folders], folders, by_object)
        pages.save()
        return found

    def _in_checkout(self, files: Files, folders: _Folders, lfs_sizes: list[list[int]] | None = None) -> _Facts:
        """The facts about those of a revision's assets that are on disk too, where they are quicker to read."""
        assert files.checkout
        are_there = files.are_checked_out([(each.path, each.names) for each in folders], lfs_sizes)
        wanted = [[UNKNOWN if is_there else _ABSENT for is_there in some] for some in are_there]
        return list(map(_to_keep, _completed(wanted, folders, partial(self.of_files, files.checkout))))

    def _scan(
        self, folders: _Folders, open_file: Callable[[str], Reader | Pointer], files: Files | None = None
    ) -> _Facts:
        """The processes take batches in turn, since Blueprints and art lie apart and differ in cost."""
        batches = [
            (number, folder._replace(names=folder.names[start : start + _ASSETS_IN_A_BATCH]))
            for number, folder in enumerate(folders)
            for start in range(0, len(folder.names), _ASSETS_IN_A_BATCH)
        ]
        processes = processes_for(total := _size(folders), _ASSETS_WORTH_A_PROCESS)

        def work(share: int) -> _Facts:
            own, found, done = [batch for _, batch in batches[share::processes]], [], 0
            if files:
                files.expect(file for batch in own for file in _files(batch))
            for batch in own:
                if not share:
                    self.progress(min(done * processes, total), total)
                found.append(self._read_batch(batch, open_file, files))
                done += len(batch.names)
            return found

        shares, facts = in_processes(range(processes), work), [list[Any]() for _ in folders]
        for turn, (number, _) in enumerate(batches):
            facts[number] += shares[turn % processes][turn // processes]
        return facts

    def _read_batch(
        self, batch: AssetFolder, open_file: Callable[[str], Reader | Pointer], files: Files | None
    ) -> list[Any]:
        found: list[Any] = []
        last: Any = UNKNOWN
        for file, package in batch.assets():
            try:
                fact: Any = open_file(file)
                if type(fact) is Reader:
                    with fact as reader:
                        fact = self.read(reader.read_at, reader.size, package)
            except Unavailable as error:
                fact = error.with_traceback(None)
            # One object for equal neighbours makes them cheap to send and to store.
            last = last if type(fact) is type(last) and fact == last else fact
            found.append(last)
        if files:
            before, now = files.stamps(batch.path, batch.names), files.stamps_now(batch.path, batch.names)
            for position in compress(count(), map(ne, before, now)):
                found[position] = _Unsteady(found[position])
        return found


def _recalled(pages: FolderPages, folders: _Folders, stamps: Sequence[Stamps], find: _Finder) -> _Facts:
    """The facts that are remembered under the stamps. The others are found, and remembered from now on."""
    known = pages.recall(folders, stamps)
    incomplete = [each for each in zip(folders, stamps, known, strict=True) if UNKNOWN in each[-1]]
    _completed([facts for _, _, facts in incomplete], [folder for folder, _, _ in incomplete], find)
    for folder, own, facts in incomplete:
        pages.keep(folder, own, _to_keep(facts))
    return known


def _completed(known: _Facts, folders: _Folders, find: _Finder) -> _Facts:
    """Fills in the facts that are unknown, in place."""
    unknown = [list(compress(count(), map(is_, facts, repeat(UNKNOWN)))) for facts in known]
    if holes := [each for each in zip(folders, known, unknown, strict=True) if each[-1]]:
        found = find([folder.only(positions) for folder, _, positions in holes])
        for (_, facts, positions), new in zip(holes, found, strict=True):
            for position, fact in zip(positions, new, strict=True):
                facts[position] = fact
    return known


def _to_keep(facts: list[Any]) -> list[Any]:
    """An error is not kept, since it may pass."""
    if passing := {kind for kind in set(map(type, facts)) if issubclass(kind, (Unavailable, _Unsteady))}:
        return [UNKNOWN if type(fact) in passing else fact for fact in facts]
    return facts


def _less_pointers(facts: list[Any]) -> list[Any]:
    return [UNKNOWN if type(fact) is Pointer else fact for fact in facts]


def _is_worth_asking_git(new: _Folders, folders: _Folders) -> bool:
    return _size(new) >= max(_ASSETS_WORTH_THE_CACHE, _size(folders) * _SHARE_WORTH_ASKING_GIT)


def _size(folders: _Folders) -> int:
    return sum(len(folder.names) for folder in folders)


def _files(folder: AssetFolder) -> list[str]:
    return list(map(child(folder.path, "").__add__, folder.names))
