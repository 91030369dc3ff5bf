"""Remembers one sort of fact about assets, by each asset's package and stamp: in this run and, if worth it, on disk.

The cache has a page for each folder, so that 100,000 assets take a thousand look-ups. A folder in which nothing has
changed is answered as a whole, by one hash of its names and stamps, as Git knows a folder by its tree id.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import groupby, islice, repeat
from operator import itemgetter
from typing import Any, NamedTuple

from xxhash import xxh3_64_hexdigest, xxh3_128_hexdigest

from pytest_rowtether.cache import plain
from pytest_rowtether.cache.database import read_pages, write_pages

UNKNOWN: Any = object()
"""Stands in a list of facts for one that is not known, or is not to be kept."""

_VERSIONS_KEPT = 6
"""Of a folder, and of each asset in it. One content can have three stamps: in Git, on disk, and in any checkout."""
_SPARE_ENTRIES = 64


class _Shelf(NamedTuple):
    """Some assets of one folder."""

    folder: str
    packages: Sequence[str]
    stamps: Sequence[str | None]
    whole: str
    """A hash of them all, if each has a stamp."""

    def entries(self) -> list[str]:
        """A fact depends on the asset's name as well as its content. One with no stamp has no entry."""
        pairs = zip(self.packages, self.stamps, strict=True)
        return [xxh3_64_hexdigest(_bytes(f"{package}\0{stamp}")) if stamp else "" for package, stamp in pairs]


def shelve(packages: Sequence[str], stamps: Sequence[str | None]) -> list[_Shelf]:
    shelves, start = [], 0
    for folder, run in groupby(map(itemgetter(0), map(str.rpartition, packages, repeat("/")))):
        end = start + len(list(run))
        own, stamped = packages[start:end], list(filter(None, stamps[start:end]))
        whole = xxh3_128_hexdigest(_bytes("\0".join([*own, *stamped]))) if len(stamped) == len(own) else ""
        shelves.append(_Shelf(folder, own, stamps[start:end], whole))
        start = end
    return shelves


class _Page:
    """In the cache it is lines of JSON, of which only those that are needed are parsed."""

    def __init__(self, data: bytes = b"[0,[],[]]\n[[],[]]") -> None:
        head, self._by_file_line, *lines = data.split(b"\n")
        self._lines: dict[int, bytes] = dict(enumerate(lines))
        self._facts: dict[int | None, Any] = {None: UNKNOWN}
        self._numbers: dict[int, int] = {}
        """Of each fact in `_facts`, by its identity."""
        self._next_number = len(lines)
        self._most_assets, wholes, choices = plain.loads(head)
        self._wholes: dict[str, list[int | None]] = dict(zip(wholes, choices, strict=True))
        self.is_changed = False

    @cached_property
    def _by_file(self) -> dict[str, int]:
        return dict(zip(*plain.loads(self._by_file_line), strict=True))

    def recall(self, shelf: _Shelf) -> list[Any]:
        try:
            numbers = self._wholes.get(shelf.whole) or list(map(self._by_file.get, shelf.entries()))
            for number in set(numbers) - self._facts.keys():
                assert number is not None
                self._facts[number] = fact = plain.loads(self._lines[number])
                self._numbers[id(fact)] = number
        except plain.NotPlain:
            return [UNKNOWN] * len(shelf.packages)
        return list(map(self._facts.__getitem__, numbers))

    def keep(self, shelf: _Shelf, facts: Sequence[Any]) -> None:
        """What is entered last is dropped last."""
        if shelf.whole in self._wholes and not self.is_changed:
            return
        self._most_assets = max(self._most_assets, len(facts))
        numbers = [None if fact is UNKNOWN else self._number(fact) for fact in facts]
        for entry, number in zip(shelf.entries(), numbers, strict=True):
            if entry and number is not None:
                self.is_changed |= self._by_file.pop(entry, None) is None
                self._by_file[entry] = number
        if shelf.whole and None not in numbers:
            self.is_changed |= self._wholes.pop(shelf.whole, None) is None
            self._wholes = dict([*self._wholes.items(), (shelf.whole, numbers)][-_VERSIONS_KEPT:])

    def _number(self, fact: object) -> int:
        if id(fact) not in self._numbers:
            self._facts[self._next_number], self._numbers[id(fact)] = fact, self._next_number
            self._next_number += 1
        return self._numbers[id(fact)]

    def dump(self) -> bytes:
        """The latest entries, with one line for each distinct fact."""
        self.is_changed = False
        wholes = self._wholes
        by_file = dict([*self._by_file.items()][-_VERSIONS_KEPT * self._most_assets - _SPARE_ENTRIES :])
        lines: dict[bytes, int] = {}
        renumbered: dict[int | None, int] = {}
        for number in set(by_file.values()).union(*wholes.values()):
            line = self._lines.get(number) or plain.dumps(self._facts[number])  # type: ignore[arg-type]
            renumbered[number] = lines.setdefault(line, len(lines))
        new = renumbered.__getitem__
        head = [self._most_assets, list(wholes), [list(map(new, numbers)) for numbers in wholes.values()]]
        return b"\n".join([plain.dumps(head), plain.dumps([list(by_file), list(map(new, by_file.values()))]), *lines])


class FolderPages:
    def __init__(self, name: str, on_disk: bool) -> None:
        self._name, self._on_disk = name, on_disk
        self._pages: dict[str, _Page] = {}

    def recall(self, shelves: Sequence[_Shelf]) -> list[Any]:
        """The fact about each asset, or `UNKNOWN`."""
        names = {f"{self._name} {shelf.folder}": shelf.folder for shelf in shelves if shelf.folder not in self._pages}
        self._pages |= {folder: _Page() for folder in names.values()}
        for name, data in read_pages(names).items() if self._on_disk and names else ():
            with suppress(plain.NotPlain):
                self._pages[names[name]] = _Page(data)
        return [fact for shelf in shelves for fact in self._pages[shelf.folder].recall(shelf)]

    def keep(self, shelves: Sequence[_Shelf], facts: Iterator[Any]) -> None:
        """Enters the facts about assets that were asked after with `recall`."""
        for shelf in shelves:
            self._pages[shelf.folder].keep(shelf, list(islice(facts, len(shelf.packages))))

    def save(self) -> None:
        if self._on_disk and (changed := [item for item in self._pages.items() if item[1].is_changed]):
            write_pages((f"{self._name} {folder}", page.dump()) for folder, page in changed)


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
