"""The files of a commit, read from Git's objects with no checkout."""

import os
import posixpath

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.blobs import Blobs
from pytest_rowtether.files.git import Git, GitError
from pytest_rowtether.files.reader import Reader
from pytest_rowtether.files.tree import Entry, Files, join

SUBMODULE_MODE = "160000"
_ENTRIES = {"120000": Entry.LINK, "040000": Entry.FOLDER, SUBMODULE_MODE: Entry.FOLDER}
_LINK_BYTES = 4096


class Revision(Files):
    def __init__(self, git: Git, revision: str) -> None:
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
