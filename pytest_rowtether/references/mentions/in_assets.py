"""Mentions in Blueprints, maps and data assets."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import contextmanager
from typing import NamedTuple

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.facts.spots import LONGEST_NAME
from pytest_rowtether.files.reader import Reader
from pytest_rowtether.forking import in_processes, processes_for, split
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.scanning import ASSETS_WORTH_A_PROCESS
from pytest_rowtether.references.mentions.exports import pin_mentions, property_mentions
from pytest_rowtether.references.mentions.files import FileHaystack, Index, by_word
from pytest_rowtether.references.mentions.mention import Mention, NotDecoded
from pytest_rowtether.references.words import is_integer, is_unusual_number
from pytest_rowtether.results.review import Gap
from pytest_rowtether.rules.outcome import file_gap
from pytest_rowtether.tables.arrays import fold_word
from pytest_rowtether.unreal import engine_classes
from pytest_rowtether.unreal.assets import pins
from pytest_rowtether.unreal.assets.cursor import ENDS_EARLY, INT32_PAIR, Undecodable
from pytest_rowtether.unreal.assets.objects import class_path, leaves, read_object, undecoded_payloads
from pytest_rowtether.unreal.assets.package import Export, Package, PackageCursor, ReadAt
from pytest_rowtether.unreal.paths import field_key
from pytest_rowtether.unreal.values import Value

_NARROW_STRING = re.compile(rb"\0\0([ -\xff]+)(?=\0)")
_WIDE_STRING = re.compile(rb"[\0-\xfe]\xff\xff\xff(?=((?:[ -\xff]\0|[\0-\xff][\1-\xfe])+)\0\0)")
_PUNCTUATION = re.compile(r'[(),="]')
_NUMBERED = re.compile(r"(.+)_(0|[1-9][0-9]{0,8})")
_ID_ENDINGS = ("id", "ids", "idx", "index", "key", "keys", "row", "rows", "no", "code")


class _Undecoded(NamedTuple):
    """Bytes of an object that could not be decoded."""

    data: bytes
    names: list[str] | None
    """The package's names. None if the bytes are the whole file."""
    cause: str
    seen: Set[str] = frozenset()
    """The folded values that were decoded from other parts of the same bytes."""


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
        self._undecoded: dict[str, list[_Undecoded]] = {}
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
            try:
                return _words(Package(reader.read_at, reader.size, self._packages[file]), reader.read_at)
            except Undecodable:
                return _strings(reader.read_all())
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
        undecoded = self._undecoded[file] = []
        with self._noting_failure(file), self._open(file) as reader:
            try:
                package = Package(reader.read_at, reader.size, self._packages[file])
                exports = _own_exports(package)
            except Undecodable as error:
                undecoded.append(_Undecoded(reader.read_all(), None, f"it is damaged ({error})"))
                return
            for export, kind in exports:
                data = reader.read_at(export.offset, export.size)
                try:
                    yield from _mentions(file, PackageCursor(data, package), export, kind, undecoded)
                except (Undecodable, Unavailable) as error:
                    undecoded.append(_Undecoded(data, package.names, f"{export.name} cannot be decoded ({error})"))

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


def _own_exports(package: Package) -> list[tuple[Export, str]]:
    """The graph nodes, and the objects of the game's own classes, each with the short name of its class."""
    found, left = [], package.size
    for export in package.exports:
        path = class_path(package, export)
        kind = path.rpartition(".")[2]
        if kind.startswith("K2Node") or not engine_classes.is_engine_class(path):
            left -= export.size
            if min(export.size, left) < 0 or not 0 < export.offset <= package.size - export.size:
                raise Undecodable(ENDS_EARLY)
            found.append((export, kind))
    return found


def _words(package: Package, read_at: ReadAt) -> set[str]:
    bodies = b"\0\0\0\0".join(read_at(export.offset, export.size) for export, _ in _own_exports(package))
    if not bodies:
        return set()
    names = fold_word("\0".join(package.names)).split("\0")
    # The names of a Blueprint struct's members have long suffixes, and those of variables may have spaces.
    return {*names, *(field_key(name) for name in names if len(name) > 32 or " " in name), *_strings(bodies)}


def _strings(data: bytes) -> set[str]:
    """Whatever looks like a stored string, folded. A struct in text is taken apart."""
    found = {text.decode("latin-1") for text in set(_NARROW_STRING.findall(data))}
    found.update(text.decode("utf-16-le", "replace") for text in set(_WIDE_STRING.findall(data)))
    found.update([part.strip() for text in found if text.startswith("(") for part in _PUNCTUATION.split(text)])
    return {fold_word(text) for text in found if len(text) <= LONGEST_NAME}


def _mentions(
    file: str, cursor: PackageCursor, export: Export, kind: str, undecoded: list[_Undecoded]
) -> Iterator[Mention]:
    package, start = cursor.package, cursor.fork()
    properties = read_object(cursor)
    if not kind.startswith("K2Node"):
        for name, payload in undecoded_payloads(start, properties):
            seen = {fold_word(leaf.value) for leaf in leaves(properties) if isinstance(leaf.value, str)}
            undecoded.append(_Undecoded(payload, package.names, f"{export.name}.{name} cannot be decoded", seen))
        yield from property_mentions(file, _object_name(package, export, properties.values), properties)
    elif pins.has_pins(package):
        yield from pin_mentions(file, pins.node_name(package, export), kind, properties.values, pins.read_pins(start))


def _object_name(package: Package, export: Export, values: dict[str, Value]) -> str:
    """As the editor shows it: an actor's label, or a component with its owner."""
    if isinstance(label := values.get("ActorLabel"), str):
        return label
    owner = package.object(export.outer) if export.outer else None
    name = export.name.removesuffix("_GEN_VARIABLE")
    if owner and owner.outer and owner.name != "PersistentLevel":
        return f"{owner.name}.{name}"
    return name


def _held(part: _Undecoded, keys: Set[str]) -> set[str]:
    """Those of the names that some bytes seem to hold, as a string or as a name."""
    keys = {key for key in keys - part.seen if not is_integer(key) or is_unusual_number(key)}
    strings = _strings(part.data)
    entries = {fold_word(name): index for index, name in enumerate(part.names or ())}

    def is_stored_as_name(key: str) -> bool:
        numbered = _NUMBERED.fullmatch(key)
        entry, number = (numbered[1], int(numbered[2]) + 1) if numbered else (key, 0)
        if part.names is None:
            return entry in strings
        return entry in entries and INT32_PAIR.pack(entries[entry], number) in part.data

    return {key for key in keys if key in strings or is_stored_as_name(key)}
