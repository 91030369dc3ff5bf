"""Mentions in Blueprints, maps and data assets."""

from collections.abc import Iterable, Iterator, Set
from functools import cached_property

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.facts.asset_values import AssetValues, Undecoded, read_values, strings_in
from pytest_rowtether.facts.sweep import ReadFact
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.references.mentions.files import SkimmedFiles
from pytest_rowtether.references.mentions.mention import Mention, NotDecoded
from pytest_rowtether.references.mentions.word_index import WordIndex, has_name_with, packed_names, word_checksums
from pytest_rowtether.references.words import is_integer, is_unusual_number
from pytest_rowtether.results.review import Gap
from pytest_rowtether.results.use import Origin
from pytest_rowtether.rules.outcome import file_gap
from pytest_rowtether.tables.arrays import fold_word
from pytest_rowtether.unreal import engine_classes
from pytest_rowtether.unreal.assets.cursor import INT32_PAIR
from pytest_rowtether.unreal.assets.package import split_name

_ID_ENDINGS = ("id", "ids", "idx", "index", "key", "keys", "row", "rows", "no", "code")


class Assets(SkimmedFiles):
    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project = project
        headers = project.survey().headers().items()
        self._packages = {
            file: package
            for (file, package), header in headers
            if not (header.is_table or engine_classes.is_art(header.class_name))
        }
        self._undecoded: dict[str, list[Undecoded]] = {}
        self._unread: dict[str, Unavailable] = {}

    @cached_property
    def _index(self) -> WordIndex:
        return WordIndex(self._facts(word_checksums, self._packages))

    @cached_property
    def _names(self) -> dict[str, bytes]:
        return self._facts(packed_names, self._index.files)

    def _facts(self, read: ReadFact[bytes], files: Iterable[str]) -> dict[str, bytes]:
        """By file, less those that are empty or cannot be read."""
        assets, found = [(file, self._packages[file]) for file in files], {}
        for (file, _), fact in zip(assets, self._project.asset_facts(read, assets), strict=True):
            if isinstance(fact, Unavailable):
                self._unread[file] = fact
            elif fact:
                found[file] = fact
        return found

    def holding(self, word: str) -> list[str]:
        return self._index.holding([word])

    def files_for(self, keys: Set[str], topics: Set[str]) -> list[str]:
        """The name `wolf_2` is stored as `wolf` and a number. An integer is found by the name of its property."""
        files = self._index.holding({*keys, *(split_name(key)[0] for key in keys)})
        if topics and any(map(is_integer, keys)):
            endings = ("",) if any(map(is_unusual_number, keys)) else _ID_ENDINGS
            files += [file for file, names in self._names.items() if has_name_with(names, topics, endings)]
        return sorted(set(files))

    def decode(self, file: str) -> Iterator[Mention]:
        values, self._undecoded[file] = AssetValues([], [])
        try:
            values, self._undecoded[file] = self._project.asset_fact(read_values, (file, self._packages[file]))
        except Unavailable as error:
            self._unread[file] = error
        for value, spot, field, is_pin, in_table in values:
            yield Mention(value, spot, Origin.PIN if is_pin else Origin.PROPERTY, file, field, in_table=in_table)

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
        entry, number = split_name(key)
        if part.names is None:
            return entry in strings
        return entry in entries and INT32_PAIR.pack(entries[entry], number) in part.data

    return {key for key in keys if key in strings or is_stored_as_name(key)}
