"""Files that are read from Git's objects, with no checkout."""

import os
import posixpath
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import cast

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.encodings import ATTRIBUTE, as_checked_out
from pytest_rowtether.files.git import Git, GitError
from pytest_rowtether.files.index import Record
from pytest_rowtether.files.objects import Items, Objects
from pytest_rowtether.files.paths import ASSET_SUFFIXES, child, join, real_path, suffix
from pytest_rowtether.files.reader import Reader
from pytest_rowtether.files.refusals import AbsentSubmodule, Conflicted, not_checked_out
from pytest_rowtether.files.tree import Files, PathKind

_FOLDER, _SUBMODULE, _CONFLICT = b"40000", b"160000", b"conflict"
_ENTRIES = {b"120000": PathKind.LINK, _FOLDER: PathKind.FOLDER, b"040000": PathKind.FOLDER, _SUBMODULE: PathKind.FOLDER}
_LINK_BYTES = 4096
_ATTRIBUTES_FILE = ".gitattributes"


class Stored(Files):
    """Starts empty. A subclass fills the top folder from a commit, or every folder from the index."""

    def __init__(self, label: str, git: Git) -> None:
        super().__init__(label, git)
        self._objects = Objects.of(git)
        self._walked = self._objects.memo
        self._folders: dict[str, tuple[Objects, Items]] = {"": (self._objects, {})}
        """The items of each folder that has been reached, with the repository or submodule that holds them."""
        self._refused: dict[str, AbsentSubmodule] = {}
        self._attributes: dict[str, dict[str, dict[str, str]]] = {}

    def add(self, records: Iterable[Record]) -> None:
        """Enters files of the index."""
        for mode, oid, stage, path in records:
            folder, _, name = path.rpartition("/")
            self._made(folder)[name] = (mode.encode(), oid) if stage == "0" else (_CONFLICT, "")
        self._objects.include("HEAD")

    def _made(self, folder: str) -> Items:
        if folder not in self._folders:
            parent, _, name = folder.rpartition("/")
            self._made(parent)[name] = _FOLDER, ""
            self._folders[folder] = self._objects, {}
        return self._folders[folder][1]

    def has_folder(self, folder: str) -> bool:
        """Whether `add` has entered files below a folder, which is spelled exactly."""
        return folder in self._folders

    def _list(self, folder: str) -> dict[str, PathKind]:
        if folder in self._refused:
            raise self._refused[folder].with_traceback(None)
        if folder not in self._folders:
            objects, mode, oid = self._item(folder)
            if mode == _SUBMODULE:
                self._folders[folder] = self._submodule(folder, oid)
            else:
                beside = self._folders[folder.rpartition("/")[0]][1].values()
                self._folders[folder] = objects, objects.tree(oid, (other for kind, other in beside if kind == mode))
        objects, items = self._folders[folder]
        if id(items) not in objects.memo:
            kind, file = _ENTRIES.get, PathKind.FILE
            objects.memo[id(items)] = items, {name: kind(mode, file) for name, (mode, _) in items.items()}
        return cast(dict[str, PathKind], objects.memo[id(items)][1])

    def _submodule(self, folder: str, commit: str) -> tuple[Objects, Items]:
        git = self._objects.git.submodule(folder)
        if not (
            os.path.exists(git.root / ".git") and real_path(git.root).is_relative_to(real_path(self._objects.git.root))
        ):
            raise not_checked_out(folder, commit)
        objects = Objects.of(git)
        try:
            return objects, objects.root(commit)
        except GitError as error:
            cause = f"lacks its commit {commit[:10]}; run `git fetch` in it"
            if "safe.directory" in str(error) or "ownership" in str(error):
                cause = "belongs to another user; add it to Git's `safe.directory`"
            self._refused[folder] = AbsentSubmodule(f"the submodule {folder} {cause}", commit)
            raise self._refused[folder] from None

    def _item(self, path: str) -> tuple[Objects, bytes, str]:
        folder, _, name = path.rpartition("/")
        objects, items = self._folders[folder]
        return objects, *items[name]

    def _link_target(self, link: str) -> str:
        with self._blob(link) as reader:
            return join(posixpath.dirname(link), os.fsdecode(reader.read_at(0, _LINK_BYTES)))

    def _content_id(self, path: str) -> str | None:
        folder, _, name = path.rpartition("/")
        try:
            return self._folders[folder][1][name][1] or None
        except KeyError:
            return None

    def _stamps(self, folder: str, names: Sequence[str]) -> list[str | None]:
        items = self._folders[folder][1]
        return [items[name][1] or None for name in names]

    def stamps(self, folder: str, names: Sequence[str]) -> list[str | None]:
        return self.stamps_now(folder, names)

    def _repository(self, file: str) -> Git:
        return self._item(file)[0].git

    def is_fetched(self, file: str) -> bool:
        """Whether a file can be read with no fetch, which only in a partial clone it may not."""
        objects, _, oid = self._item(file)
        return oid not in objects.absent()

    def _fetch(self, files: Iterable[str], download: bool) -> None:
        if any(objects.absent() for objects in {objects for objects, _ in self._folders.values()}):
            for objects, oids in self._by_repository(files).items():
                objects.fetch(oids)

    def _expect(self, files: Iterable[str]) -> None:
        files = list(files)
        for file in files:
            if not file.endswith(ASSET_SUFFIXES):
                with suppress(Unavailable):
                    self._attributes_of(file)  # Reading these later would come between the files.
        for objects, oids in self._by_repository(files).items():
            objects.expect(oids)

    def _by_repository(self, files: Iterable[str]) -> dict[Objects, list[str]]:
        batches: dict[Objects, list[str]] = {}
        for objects, _, oid in map(self._item, files):
            if oid:
                batches.setdefault(objects, []).append(oid)
        return batches

    def _open(self, file: str) -> Reader:
        attributes, reader = self._attributes_of(file), self._blob(file)
        if not attributes:
            return reader
        with reader:
            return Reader.of(as_checked_out(reader.read_all(), attributes))

    def _blob(self, file: str) -> Reader:
        objects, mode, oid = self._item(file)
        if mode == _CONFLICT:
            raise Conflicted("it has a merge conflict; resolve that, and stage the file")
        if oid in objects.absent():
            # Whoever reads one header or CSV file will read the others. Assets are too large to fetch on a guess.
            kind = _kind(file)
            alike = [] if kind in ASSET_SUFFIXES else self._files_by_kind.get(kind, [])
            objects.fetch([oid, *(self._item(other)[2] for other in alike)])
        return objects.open(oid)

    @cached_property
    def _files_by_kind(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        pending = [""]
        while pending:
            folder = pending.pop()
            with suppress(Unavailable):  # Whoever needs that folder will be told the cause.
                for name, entry in self._listing(folder).items():
                    (pending if entry is PathKind.FOLDER else found.setdefault(_kind(name), [])).append(
                        child(folder, name)
                    )
        return found

    def _attributes_of(self, file: str) -> dict[str, str] | None:
        """A file's attributes, if any `.gitattributes` above it sets an encoding. Git is asked once for a folder."""
        folder = file.rpartition("/")[0]
        if file.lower().endswith((*ASSET_SUFFIXES, _ATTRIBUTES_FILE)):
            return None
        if folder not in self._attributes:
            rules, found = self.files_above([file], _ATTRIBUTES_FILE), {}
            if any(ATTRIBUTE.encode() in text for text in rules.values()):
                from pytest_rowtether.files.patterns import attributes

                found = attributes(rules, [child(folder, name) for name in self._listing(folder)])
            self._attributes[folder] = found
        return self._attributes[folder].get(file)


def _kind(file: str) -> str:
    """The suffix, or the name of a file such as `.gitignore` that has none."""
    return suffix(file) or posixpath.basename(file)
