"""Mentions in Blueprints, maps and data assets."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import contextmanager

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.facts.asset_values import AssetValues, Undecoded, read_values, read_words, strings_in
from pytest_rowtether.facts.sweep import ASSETS_WORTH_A_PROCESS
from pytest_rowtether.files.reader import Reader
from pytest_rowtether.forking import in_processes, processes_for, split
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.references.mentions.files import FileHaystack, Index, by_word
from pytest_rowtether.references.mentions.mention import Mention, NotDecoded
from pytest_rowtether.references.words import is_integer, is_unusual_number
from pytest_rowtether.results.review import Gap
from pytest_rowtether.results.use import Origin
from pytest_rowtether.rules.outcome import file_gap
from pytest_rowtether.tables.arrays import fold_word
from pytest_rowtether.unreal import engine_classes
from pytest_rowtether.unreal.assets.cursor import INT32_PAIR

_NUMBERED = re.compile(r"(.+)_(0|[1-9][0-9]{0,8})")
_ID_ENDINGS = ("id", "ids", "idx", "index", "key", "keys", "row", "rows", "no", "code")


class Assets(FileHaystack):
    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project = project
        headers = project.survey().headers.items()
        self._packages = {
            file: package
            for (file, package), header in headers
            if not (header.is_table or engine_classes.is_art(header.class_name))
        }
        self._undecoded: dict[str, list[Undecoded]] = {}
        self._unread: dict[str, Unavailable] = {}

    def skim(self) -> Index:
        files, assets = self._project.files, list(self._packages)
        files.prefetch(assets, download=self._project.fetch_lfs)

        def work(own: Sequence[str]) -> tuple[Index, dict[str, Unavailable]]:
            files.expect(own)
            return by_word(own, self._words_of), self._unread

        (index, _), *others = in_processes(split(assets, processes_for(len(assets), ASSETS_WORTH_A_PROCESS)), work)
        for more, unread in others:
            self._unread |= unread
            for word, holders in more.items():
                index.setdefault(word, []).extend(holders)
        return index

    def _words_of(self, file: str) -> set[str]:
        with self._noting_failure(file), self._open(file) as reader:
            return _folded(read_words(reader, self._packages[file]))
        return set()

    def words_for(self, keys: Set[str], topics: Set[str]) -> Iterable[str]:
        """The name `wolf_2` is stored as `wolf` and a number. An integer is found by the name of its property."""
        words = {*keys, *(numbered[1] for key in keys if (numbered := _NUMBERED.fullmatch(key)))}
        if any(map(is_integer, keys)):
            is_unusual = any(map(is_unusual_number, keys))
            ids = (word for word in self.files_by_word if is_unusual or word.endswith(_ID_ENDINGS))
            words.update(word for word in ids if any(topic in word for topic in topics))
        return words

    def decode(self, file: str) -> Iterator[Mention]:
        values, self._undecoded[file] = AssetValues([], [])
        with self._noting_failure(file), self._open(file) as reader:
            values, self._undecoded[file] = read_values(reader, self._packages[file])
        for value, spot, field, is_pin, in_table in values:
            yield Mention(value, spot, Origin.PIN if is_pin else Origin.PROPERTY, file, field, in_table=in_table)

    def _open(self, file: str) -> Reader:
        return self._project.files.open(file, download=self._project.fetch_lfs)

    @contextmanager
    def _noting_failure(self, file: str) -> Iterator[None]:
        try:
            yield
        except Unavailable as error:
            self._unread[file] = error

    def gaps(self, keys: Set[str]) -> list[Gap]:
        """The files that may mention one of the names where it could not be seen. Call `find` first."""
        errors = dict(self._unread)
        for file in self.files_for(keys, frozenset()):
            for part in self._undecoded[file]:
                if held := sorted(_held(part, keys)):
                    errors.setdefault(file, NotDecoded(f'it may name the row "{held[0]}", but {part.cause}'))
        return [file_gap(self._project, file, error) for file, error in errors.items()]


def _folded(words: Set[str]) -> set[str]:
    return set(fold_word("\0".join(words)).split("\0")) if words else set()


def _held(part: Undecoded, keys: Set[str]) -> set[str]:
    """Those of the names that some bytes seem to hold, as a string or as a name."""
    keys = {key for key in keys - _folded(set(part.seen)) if not is_integer(key) or is_unusual_number(key)}
    strings = _folded(strings_in(part.data))
    entries = {fold_word(name): index for index, name in enumerate(part.names or ())}

    def is_stored_as_name(key: str) -> bool:
        numbered = _NUMBERED.fullmatch(key)
        entry, number = (numbered[1], int(numbered[2]) + 1) if numbered else (key, 0)
        if part.names is None:
            return entry in strings
        return entry in entries and INT32_PAIR.pack(entries[entry], number) in part.data

    return {key for key in keys if key in strings or is_stored_as_name(key)}
