"""Reads one repository's objects through a `git cat-file` process, and fetches those that a partial clone lacks."""

import os
import re
import sys
import threading
import weakref
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import IO, Any, cast

from pytest_rowtether import limits
from pytest_rowtether.files.git import Git, GitError, settings
from pytest_rowtether.files.reader import Reader
from pytest_rowtether.files.refusals import AbsentObject

Items = dict[str, tuple[bytes, str]]
"""What Git records of a folder: the mode and object id of each name."""

_READ_WHOLE_BYTES = 2 * limits.MIB
_KEPT_BYTES = 32 * limits.MIB
_SWEEP = 4096
"""So many expected objects are a sweep over the assets, which reads each once."""
_AHEAD = 48 if sys.platform == "win32" else 192
"""So many requests fit in a pipe's smallest buffer, so writing them cannot wait on a Git that waits to be read."""
_FETCH = (
    *settings("fetch.negotiationAlgorithm=noop", "gc.auto=0", "maintenance.auto=false"),
    *("fetch", "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--filter=blob:none", "--stdin", "--"),
)
"""The command with which Git fetches one object for a partial clone."""
_ABSENT = "Git does not have its content; fetch the commit in full"
_DAMAGED = "Git's copy of it is damaged; run `git fsck`"

_in_use: "weakref.WeakValueDictionary[Git, Objects]" = weakref.WeakValueDictionary()


class Objects:
    def __init__(self, git: Git) -> None:
        self.git = git
        self._lock, self._fetching = threading.Lock(), threading.RLock()
        self._idle: dict[tuple[int, bool], _Batch] = {}
        """By the process that started it, since a fork may not use its parent's, and by whether it reads ahead."""
        self._expected: deque[str] = deque()
        self._kept: dict[str, bytes] = {}
        """Objects that have been read. Both sides of a comparison read the same tables, some more than once."""
        self._room = _KEPT_BYTES
        self._keeps_expected = False
        self._trees: dict[str, Items] = {}
        self.memo: dict[Any, Any] = {}
        """For what is worked out from a folder's items, and so holds for every revision that has the folder."""
        self._commits: list[str] = []
        self._absent: set[str] = set()
        self._unfetchable: set[str] = set()

    @classmethod
    def of(cls, git: Git) -> "Objects":
        """The trees of one repository share one, so that a folder that two revisions have in common is read once."""
        return _in_use.setdefault(git, cls(git))

    def root(self, commit: str) -> Items:
        """The top folder of a commit. Raises GitError if the commit is absent."""
        tree = self.git.run("rev-parse", "--verify", "--end-of-options", f"{commit}^{{tree}}").decode().strip()
        self.include(commit)
        return self.tree(tree)

    def tree(self, oid: str, siblings: Iterable[str] = ()) -> Items:
        """A folder's items. Its `siblings` are read with it, since World Partition makes folders by the thousand."""
        if oid not in self._trees:
            with suppress(AbsentObject):  # Only this folder's own absence is of concern.
                self._read_trees([other for other in siblings if other and other not in self._trees])
        if oid not in self._trees:
            self._read_trees([oid])
        return self._trees[oid]

    def _read_trees(self, oids: Sequence[str]) -> None:
        with self._lock:
            slot = os.getpid(), False
            batch = self._idle.pop(slot, None) or _Batch(self.git)
            for start in range(0, len(oids), _AHEAD):
                batch.ask(some := oids[start : start + _AHEAD])
                for oid in some:
                    self._trees[oid] = _items(batch.content(batch.next_size()), len(oid) // 2)
            self._idle[slot] = batch

    def expect(self, oids: Iterable[str]) -> None:
        """Lets Git unpack these, in this order, while the caller works. Opening others in between does no harm."""
        absent = self.absent()
        with self._lock:
            self._expected = deque(oid for oid in oids if oid not in absent and oid not in self._kept)
            self._keeps_expected = len(self._expected) < _SWEEP
            if (batch := self._idle.get((os.getpid(), True))) and batch.waiting:
                del self._idle[os.getpid(), True]

    def open(self, oid: str) -> Reader:
        if oid in self._unfetchable:
            raise AbsentObject("this partial clone lacks its content, which could not be fetched", oid)
        with self._lock:
            expected = self._expected
            is_next = bool(expected) and expected[0] == oid
            if not is_next and oid in self._kept:
                return Reader.of(self._kept[oid])
            # Only a process that is known to be in step is used again.
            slot = os.getpid(), is_next
            batch = self._idle.pop(slot, None) or _Batch(self.git)
            if not is_next:
                batch.ask([oid])
            else:
                if batch.waiting <= _AHEAD // 2 and batch.waiting < len(expected):
                    batch.ask(list(islice(expected, batch.waiting, _AHEAD)))
                expected.popleft()
            size = batch.next_size()
            if size > _READ_WHOLE_BYTES:
                return _streamed(batch, size)
            data = batch.content(size)
            self._idle[slot] = batch
            if size <= self._room and (self._keeps_expected or not is_next):
                self._kept[oid] = data
                self._room -= size
            return Reader.of(data)

    def sizes(self, oids: Iterable[str]) -> dict[str, str]:
        """The size in bytes of each of the objects that this repository has at hand."""
        absent = self.absent()
        with suppress(GitError):
            if wanted := "\n".join(oid for oid in oids if oid not in absent).encode():
                found = self.git.run("cat-file", "--buffer", "--batch-check=%(objectname) %(objectsize)", stdin=wanted)
                words = found.decode().split()
                return dict(zip(words[::2], words[1::2], strict=False))
        return {}

    # Partial clones

    def include(self, commit: str) -> None:
        """Has `absent` take account of a commit's files."""
        self._commits.append(commit)

    def absent(self) -> set[str]:
        """The objects that a partial clone has yet to fetch. Git would fetch each by itself, when it is read."""
        with self._fetching:
            while self._commits and self._promisor:
                with suppress(GitError):  # Git then fetches them itself.
                    found = self.git.run("rev-list", "--objects", "--missing=print", "--no-walk", self._commits.pop())
                    self._absent.update(re.findall(r"(?m)^\?(\w+)$", found.decode(errors="replace")))
        return self._absent

    def fetch(self, oids: Iterable[str]) -> None:
        """Fetches those that are absent, in one batch."""
        with self._fetching:
            if self.absent() and (wanted := self._absent.intersection(oids) - self._unfetchable):
                try:
                    self.git.run(*_FETCH, self._promisor, stdin="\n".join(wanted).encode())
                except GitError:  # Its message can quote the remote's URL, credentials included.
                    self._unfetchable |= wanted
                else:
                    self._absent -= wanted

    @cached_property
    def _promisor(self) -> str:
        """The remote that a partial clone fetches from. Any other repository has none."""
        keys = r"^(remote\..*\.promisor|extensions\.partialclone)$"
        with suppress(GitError):
            found = os.fsdecode(self.git.run("config", "--get-regexp", keys))
            if remote := re.search(r"(?m)^(?:remote\.(.+)\.promisor true|extensions\.partialclone (.+))$", found):
                return remote[1] or remote[2]
        return ""


class _Batch:
    def __init__(self, git: Git) -> None:
        process = git.start("cat-file", "--batch", quiet=True)
        self._requests, self._answers = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
        self.waiting = 0
        """How many answers have yet to be read."""

        def stop() -> None:
            with suppress(OSError), process:  # Closing the pipe of a process that has died can fail.
                process.kill()

        self.stop = weakref.finalize(self, stop)

    def ask(self, oids: Sequence[str]) -> None:
        self.waiting += len(oids)
        with suppress(OSError):  # If Git has died, the answer will be missing.
            self._requests.write("\n".join([*oids, ""]).encode())
            self._requests.flush()

    def next_size(self) -> int:
        """The size of the next object, whose content follows."""
        self.waiting -= 1
        try:
            _, _, size = self._answers.readline().split()
        except (OSError, ValueError):
            raise AbsentObject(_ABSENT) from None
        return int(size)

    def content(self, size: int) -> bytes:
        data = self.take(size)
        self.take(1)  # The line end that follows each object.
        return data

    def take(self, length: int) -> bytes:
        data = self._answers.read(length)
        if len(data) < length:
            raise AbsentObject(_DAMAGED)
        return data


def _items(tree: bytes, id_bytes: int) -> Items:
    entries = re.findall(rb"(?s)(\d+) ([^\0/]+)\0(.{%d})" % id_bytes, tree)
    names = os.fsdecode(b"\0".join([name for _, name, _ in entries])).split("\0")
    return dict(zip(names, [(mode, oid.hex()) for mode, _, oid in entries], strict=False))


def _streamed(batch: _Batch, size: int) -> Reader:
    """A large object keeps the process for itself, so that a map is read no further than its header."""
    known = bytearray()

    def read_at(offset: int, length: int) -> bytes:
        end = min(offset + length, size)
        if end > len(known):
            limits.check_file_size(end)
            known.extend(batch.take(end - len(known)))
        return bytes(memoryview(known)[offset:end])

    return Reader(read_at, size, batch.stop)
