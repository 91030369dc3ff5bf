"""Finds mentions in files of one kind, decoding only those whose bytes hold a wanted word."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Set
from functools import cached_property
from typing import NamedTuple

from pytest_rowtether.facts.spots import Spot
from pytest_rowtether.references.mentions.mention import Mention, by_key, by_spot, search_word

_FILES_TO_SAMPLE = 24
"""So many show what a spot holds."""


Index = dict[str, list[str]]


def by_word(files: Iterable[str], words_of: Callable[[str], Iterable[str]]) -> Index:
    index: Index = {}
    for file in files:
        for word in words_of(file):
            index.setdefault(word, []).append(file)
    return index


class _Decoded(NamedTuple):
    by_key: dict[str, list[Mention]]
    by_spot: dict[Spot, set[str]]


class SkimmedFiles(ABC):
    """Each file is skimmed once for its words and decoded at most once, however many names are asked for."""

    def __init__(self) -> None:
        self._decoded: dict[str, _Decoded] = {}
        self._values: dict[Spot, set[str]] = {}

    @abstractmethod
    def holding(self, word: str) -> list[str]:
        """The files whose bytes seem to hold a folded word. Too many do no harm."""

    @abstractmethod
    def decode(self, file: str) -> Iterable[Mention]: ...

    def files_for(self, keys: Set[str], topics: Set[str]) -> list[str]:
        """Those that may mention one of the names."""
        return sorted({file for key in keys for file in self.holding(key)})

    def find(self, keys: Set[str], topics: Set[str]) -> list[Mention]:
        found = (self._read(file).by_key for file in self.files_for(keys, topics))
        return [mention for some in found for key in sorted(some.keys() & keys) for mention in some[key]]

    def neighbours(self, mention: Mention) -> list[Set[str]]:
        spot = mention.spot
        if spot not in self._values:
            self._values[spot] = set().union(*(self._read(file).by_spot.get(spot, ()) for file in self._sample(spot)))
        close = self._read(mention.file).by_spot[spot]
        return [close, close | self._values[spot]]

    def _sample(self, spot: Spot) -> list[str]:
        files = self.holding(search_word(spot)) if spot.label and not spot.is_shared else []
        if len(files) > _FILES_TO_SAMPLE and (others := set(self.holding(spot.context.lower()))):
            files = [file for file in files if file in others]
        return files[:_FILES_TO_SAMPLE]

    def _read(self, file: str) -> _Decoded:
        if file not in self._decoded:
            mentions = list(self.decode(file))
            self._decoded[file] = _Decoded(by_key(mentions), by_spot(mentions))
        return self._decoded[file]


class FileHaystack(SkimmedFiles):
    """Files of text, which are few enough to have their words in a dict."""

    @abstractmethod
    def skim(self) -> Index: ...

    @cached_property
    def _files_by_word(self) -> Index:
        return self.skim()

    def holding(self, word: str) -> list[str]:
        return self._files_by_word.get(word, [])
