"""The files of a commit, read from Git's objects with no checkout."""

import os
import posixpath
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from pytest_rowtether import limits
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.git import Git, GitError
from pytest_rowtether.files.tree import Entry, Files, Reader, join

if TYPE_CHECKING:
    import subprocess

_LINK_MODE, _SUBMODULE_MODE = "120000", "160000"


class Revision(Files):
    def __init__(self, git: Git, revision: str) -> None:
        self.commit = git.commit(revision)
        super().__init__(
            self.commit[:10] if self.commit.startswith(revision) else f"{revision} ({self.commit[:10]})", git
        )
        self._folders: dict[str, dict[str, Entry]] = {"": {}}
        self._blobs: dict[str, tuple[_Objects, str]] = {}
        self._submodules: dict[str, str] = {}
        self._repository = git
        self._add_tree(git, self.commit, "")

    def _add_tree(self, git: Git, commit: str, base: str) -> None:
        objects = _Objects(git)
        for line in os.fsdecode(git.run("ls-tree", "-r", "-t", "-z", "--full-tree", commit)).split("\0")[:-1]:
            about, _, path = line.partition("\t")
            mode, kind, oid = about.split()
            path = base + path
            folder, _, name = path.rpartition("/")
            if kind == "blob":
                self._blobs[path] = objects, oid
            elif mode == _SUBMODULE_MODE:
                self._submodules[path] = oid
            entry = Entry.LINK if mode == _LINK_MODE else Entry.FILE if kind == "blob" else Entry.FOLDER
            self._folders.setdefault(folder, {})[name] = entry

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
            return join(posixpath.dirname(link), os.fsdecode(reader.read_at(0, reader.size)))

    @contextmanager
    def _open(self, file: str) -> Iterator[Reader]:
        objects, oid = self._blobs[file]
        yield Reader.of(objects.read(oid))


class _Objects:
    """One `git cat-file` process that serves every read."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def read(self, oid: str) -> bytes:
        with self._lock:
            if self._process is None:
                self._process = self._git.start("cat-file", "--batch")
                self._stop = weakref.finalize(self, _stop, self._process)
            requests, answers = self._process.stdin, self._process.stdout
            assert requests is not None
            assert answers is not None
            try:
                requests.write(f"{oid}\n".encode())
                requests.flush()
                header = answers.readline().split()
                if len(header) != 3:
                    raise Unavailable("Git does not have its content; fetch the commit in full")
                size = int(header[2])
                limits.check_file_size(size)
                data = answers.read(size)
                if answers.read(1) != b"\n":
                    raise Unavailable("Git's copy of it is damaged; run `git fsck`")
            except BaseException:
                self._stop()  # The stream is out of step.
                self._process = None
                raise
            return data


def _stop(process: "subprocess.Popen[bytes]") -> None:
    with process:
        process.kill()
