"""Remembers one sort of fact about assets, by each asset's name and stamp: in this run and, if worth it, on disk.

The cache has a page for each folder, so that 100,000 assets take a thousand look-ups. A folder in which nothing has
changed is answered as a whole, by one hash of its names and stamps, as Git knows a folder by its tree id.
"""

from collections.abc import Sequence
from contextlib import suppress
from itertools import repeat
from typing import Any

from xxhash import xxh3_64_intdigest, xxh3_128_intdigest

from pytest_rowtether.cache import plain
from pytest_rowtether.cache.database import read_pages, write_pages
from pytest_rowtether.facts.asset_folder import AssetFolder

Stamps = Sequence[str | None]

UNKNOWN: Any = object()
"""Stands in a list of facts for one that is not known, or is not to be kept."""

_VERSIONS_KEPT = 5
"""Of a folder, and of each asset in it. One content can have three stamps: in Git, on disk, and in any checkout."""
_SPARE_ENTRIES = 32
_FEW_ASSETS = 16


class _Page:
    def __init__(self, data: bytes | None = None) -> None:
        self._most_assets = 0
        self._by_whole: dict[int, list[Any]] = {}
        self._by_file: dict[int, Any] = {}
        self.is_changed = False
        if data:
            with suppress(plain.NotPlain):
                self._most_assets, self._by_whole, self._by_file = plain.loads(data)

    def recall(self, names: Sequence[str], stamps: Stamps) -> list[Any]:
        if not self._by_file:
            return [UNKNOWN] * len(names)
        if all(stamps) and (facts := self._by_whole.get(_key_of_whole(names, stamps))):
            return list(facts)
        facts = list(map(self._by_file.get, _keys_of_files(names, stamps), repeat(UNKNOWN)))
        if UNKNOWN not in facts and len(names) > _FEW_ASSETS:
            self.keep(names, stamps, facts)  # so that they are known as a whole next time
        return facts

    def keep(self, names: Sequence[str], stamps: Stamps, facts: Sequence[Any]) -> None:
        """What is entered last is dropped last."""
        keys = _keys_of_files(names, stamps)
        if all(stamps) and UNKNOWN not in facts:
            entries = dict(zip(keys, facts, strict=True))
            self._by_whole = _with_latest(self._by_whole, {_key_of_whole(names, stamps): list(facts)}, _VERSIONS_KEPT)
        else:
            triples = zip(keys, stamps, facts, strict=True)
            entries = {key: fact for key, stamp, fact in triples if stamp and fact is not UNKNOWN}
            if entries.keys() <= self._by_file.keys():
                return
        self._most_assets, self.is_changed = max(self._most_assets, len(names)), True
        self._by_file = _with_latest(self._by_file, entries, _VERSIONS_KEPT * self._most_assets + _SPARE_ENTRIES)

    def dump(self) -> bytes:
        self.is_changed = False
        return plain.dumps((self._most_assets, self._by_whole, self._by_file))


class FolderPages:
    def __init__(self, name: str, on_disk: bool) -> None:
        self._name, self._on_disk = name, on_disk
        self._pages: dict[str, _Page] = {}

    def recall(self, folders: Sequence[AssetFolder], stamps: Sequence[Stamps]) -> list[list[Any]]:
        """For each folder: the fact about each asset, or `UNKNOWN`."""
        new = {f"{self._name} {each.package}": each.package for each in folders if each.package not in self._pages}
        found = read_pages(new) if self._on_disk and new else {}
        self._pages |= {package: _Page(found.pop(name, None)) for name, package in new.items()}
        return [self._pages[each.package].recall(each.names, own) for each, own in zip(folders, stamps, strict=True)]

    def keep(self, folder: AssetFolder, stamps: Stamps, facts: Sequence[Any]) -> None:
        """Enters the facts about assets that were asked after with `recall`."""
        self._pages[folder.package].keep(folder.names, stamps, facts)

    def save(self) -> None:
        if self._on_disk and (changed := [item for item in self._pages.items() if item[1].is_changed]):
            write_pages((f"{self._name} {package}", page.dump()) for package, page in changed)


def _key_of_whole(names: Sequence[str], stamps: Sequence[Any]) -> int:
    return xxh3_128_intdigest("\0".join([*names, *stamps]).encode(errors="surrogatepass"))


def _keys_of_files(names: Sequence[str], stamps: Stamps) -> list[int]:
    """A fact depends on the asset's name as well as its content."""
    pairs = "\0".join(map("/".join, zip(names, map(str, stamps), strict=True)))
    return list(map(xxh3_64_intdigest, pairs.encode(errors="surrogatepass").split(b"\0")))


def _with_latest(known: dict[int, Any], new: dict[int, Any], most: int) -> dict[int, Any]:
    if len(known) + len(new) <= most and known.keys().isdisjoint(new):
        return known | new
    return dict([*(item for item in known.items() if item[0] not in new), *new.items()][-most:])
