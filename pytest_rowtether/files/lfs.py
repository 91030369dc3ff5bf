"""Git LFS pointers, and the objects that they stand for."""

import os
import re
from typing import NamedTuple

from pytest_rowtether import limits
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.git import Git, GitError
from pytest_rowtether.files.reader import Reader, open_file

POINTER_BYTES = 1024
_VERSION = b"version https://git-lfs.github.com/spec/v1"
_OBJECT = re.compile(rb"^oid sha256:([0-9a-f]{64})\s+size (\d{1,18})\s*$", re.MULTILINE)


class Pointer(NamedTuple):
    oid: str
    size: int


class NotFetched(Unavailable):
    """The file is a pointer, and its object is not at hand."""

    def __init__(self, oid: str, why: str = "", size: int = 0) -> None:
        super().__init__(f"it is a Git LFS pointer{why}; run `git lfs pull` to fetch its content")
        self.oid, self._why, self.size = oid, why, size

    def __reduce__(self) -> tuple[type, tuple[str, str, int]]:
        return NotFetched, (self.oid, self._why, self.size)


def parse_pointer(data: bytes) -> Pointer | None:
    if not data.startswith(_VERSION):
        return None
    if match := _OBJECT.search(data):
        return Pointer(match[1].decode(), int(match[2]))
    raise NotFetched("", " that names no object")


def open_object(pointer: Pointer, git: Git | None, *, download: bool) -> Reader:
    oid, size = pointer
    if git is None:
        raise NotFetched(oid, " outside a Git repository", size)
    if git.lfs_store is None:
        raise NotFetched(oid, " and Git LFS is not installed", size)
    path = f"{git.lfs_store}/{oid[:2]}/{oid[2:4]}/{oid}"
    if download and not os.path.isfile(path):
        _download(pointer, git)
    if not os.path.isfile(path) or os.path.getsize(path) != size:
        raise NotFetched(oid, size=size)
    return open_file(path)


def _download(pointer: Pointer, git: Git) -> None:
    """Smudging stores the object, checks its hash, and works whatever the file is called."""
    limits.check_file_size(pointer.size)
    text = _VERSION + f"\noid sha256:{pointer.oid}\nsize {pointer.size}\n".encode()
    # Git LFS installs its hooks whenever it runs, and their folder may be among the project's files.
    settings = ("-c", "lfs.fetchinclude=", "-c", "lfs.fetchexclude=", "-c", f"core.hooksPath={git.lfs_store}/../hooks")
    try:
        git.run(*settings, "lfs", "smudge", stdin=text)
    except GitError:
        # Its message can quote the remote's URL, credentials included.
        raise NotFetched(pointer.oid, " whose object could not be downloaded", pointer.size) from None
