"""Git LFS pointers, and the objects that they stand for."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from pytest_rowtether import limits
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.git import Git, GitError

POINTER_BYTES = 1024
_VERSION = b"version https://git-lfs.github.com/spec/v1"
_OBJECT = re.compile(rb"^oid sha256:([0-9a-f]{64})\s+size (\d{1,18})\s*$", re.MULTILINE)

Content = tuple[Callable[[int, int], bytes], int]


class Pointer(NamedTuple):
    oid: str
    size: int


class NotFetched(Unavailable):
    """The file is a pointer, and its object is not at hand."""

    def __init__(self, oid: str, why: str = "") -> None:
        super().__init__(f"it is a Git LFS pointer{why}; run `git lfs pull` to fetch its content")
        self.oid = oid


def parse_pointer(data: bytes) -> Pointer | None:
    if not data.startswith(_VERSION):
        return None
    if match := _OBJECT.search(data):
        return Pointer(match[1].decode(), int(match[2]))
    raise NotFetched("", " that names no object")


@contextmanager
def open_file(path: Path | str) -> Iterator[Content]:
    with open(path, "rb") as file:

        def read_at(offset: int, length: int) -> bytes:
            file.seek(offset)
            return file.read(length)

        yield read_at, os.fstat(file.fileno()).st_size


@contextmanager
def open_object(pointer: Pointer, git: Git | None, *, download: bool) -> Iterator[Content]:
    if git is None:
        raise NotFetched(pointer.oid, " outside a Git repository")
    if git.lfs_store is None:
        raise NotFetched(pointer.oid, " and Git LFS is not installed")
    path = git.lfs_store / pointer.oid[:2] / pointer.oid[2:4] / pointer.oid
    if download and not path.is_file():
        _download(pointer, git)
    if not path.is_file() or path.stat().st_size != pointer.size:
        raise NotFetched(pointer.oid)
    with open_file(path) as content:
        yield content


def _download(pointer: Pointer, git: Git) -> None:
    """Smudging stores the object, checks its hash, and works whatever the file is called."""
    limits.check_file_size(pointer.size)
    text = _VERSION + f"\noid sha256:{pointer.oid}\nsize {pointer.size}\n".encode()
    try:
        git.run("-c", "lfs.fetchinclude=", "-c", "lfs.fetchexclude=", "lfs", "smudge", stdin=text)
    except GitError:
        # Its message can quote the remote's URL, credentials included.
        raise NotFetched(pointer.oid, " whose object could not be downloaded") from None
