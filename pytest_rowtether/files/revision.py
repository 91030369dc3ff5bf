"""The files of a commit, read from Git's objects with no checkout."""

import hashlib
import os
import posixpath
from contextlib import suppress

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.blobs import Blobs
from pytest_rowtether.files.git import Git, GitError
from pytest_rowtether.files.reader import Reader
from pytest_rowtether.files.tree import Entry, Files, join

SUBMODULE_MODE = "160000"
_ENTRIES = {"120000": Entry.LINK, "040000": Entry.FOLDER, SUBMODULE_MODE: Entry.FOLDER}
_LINK_BYTES = 4096
_WORTH_A_LOOK = 1 << 18
_SHA1_DIGITS = 40


def _is_blob(data: bytes, oid: str) -> bool:
    """Whether Git would give the content that name."""
    name = hashlib.new(
        "sha1" if len(oid) == _SHA1_DIGITS else "sha256", b"blob %d\0" % len(data), usedforsecurity=False
    )
    name.update(data)
    return name.hexdigest() == oid


class Revision(Files):
    def __init__(self, git: Git, revision: str, checkout: Files | None = None) -> None:
        """A large file that `checkout` holds unchanged is read from there, which is quicker than unpacking it."""
        self._checkout = checkout
        self.commit = git.commit(revision)
        short = self.commit[:10]
        super().__init__(short if self.commit.startswith(revision) else f"{revision} ({short})", git)
        self._folders: dict[str, dict[str, Entry]] = {}
        self._blobs: dict[str, tuple[Blobs, str]] = {}
        self._submodules: dict[str, str] = {}
        self._repository = git
        self._add_tree(git, self.commit, "")

    def _add_tree(self, git: Git, commit: str, base: str) -> None:
        blobs = Blobs(git)
        listing = os.fsdecode(git.run("ls-tree", "-r", "-t", "-z", "--full-tree", commit))
        for line in listing.split("\0")[:-1]:
            about, _, path = line.partition("\t")
            mode, kind, oid = about.split()
            path = base + path
            if kind == "blob":
                self._blobs[path] = blobs, oid
            elif mode == SUBMODULE_MODE:
                self._submodules[path] = oid
            folder, _, name = path.rpartition("/")
            self._folders.setdefault(folder, {})[name] = _ENTRIES.get(mode, Entry.FILE)

    def content_id(self, file: str) -> str | None:
        with suppress(Unavailable):  # Opening it will give the cause.
            return self._blobs[self._real_file(file)][1]
        return None

    def size_hint(self, file: str) -> int:
        return self._checkout.size_hint(file) if self._checkout else 0

    def read(self, path: str, *, download: bool = True) -> bytes:
        if self._checkout and self.size_hint(path) >= _WORTH_A_LOOK and (oid := self.content_id(path)):
            with suppress(Unavailable):
                if _is_blob(data := self._checkout.read(path, download=False), oid):
                    return data
        return super().read(path, download=download)

    def _list(self, folder: str) -> dict[str, Entry]:
        if folder in self._submodules:
            self._add_submodule(folder)
        return self._folders.get(folder, {})

    def _add_submodule(self, folder: str) -> None:
        """A submodule that is not checked out is empty, as it is in the working tree."""
        root = self._repository.root / folder
        if (root / ".git").exists():
            try:
                self._add_tree(Git(root, self._repository.environment), self._submodules[folder], f"{folder}/")
            except GitError:
                raise Unavailable(f"the submodule {folder} lacks the commit that is needed; fetch it") from None

    def _link_target(self, link: str) -> str:
        with self._open(link) as reader:
            return join(posixpath.dirname(link), os.fsdecode(reader.read_at(0, _LINK_BYTES)))

    def _open(self, file: str) -> Reader:
        blobs, oid = self._blobs[file]
        return blobs.open(oid)
