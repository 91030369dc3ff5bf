"""Reads Git's objects through one `git cat-file` process."""

import os
import threading
import weakref
from contextlib import suppress
from typing import IO, cast

from pytest_rowtether import limits
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.git import Git
from pytest_rowtether.files.reader import Reader

_READ_WHOLE_BYTES = 2 * limits.MIB
_DAMAGED = "Git's copy of it is damaged; run `git fsck`"


class Blobs:
    def __init__(self, git: Git) -> None:
        self._git = git
        self._lock = threading.Lock()
        self._idle: dict[int, _Batch] = {}
        """By the process that started it, since a fork may not use its parent's."""

    def open(self, oid: str) -> Reader:
        with self._lock:
            # Only a process that is known to be in step is used again.
            batch = self._idle.pop(os.getpid(), None) or _Batch(self._git)
            size = batch.ask(oid)
            if size > _READ_WHOLE_BYTES:
                return _streamed(batch, size)
            data = batch.take(size)
            batch.take(1)  # The line end that follows each object.
            self._idle[os.getpid()] = batch
            return Reader.of(data)


class _Batch:
    def __init__(self, git: Git) -> None:
        process = git.start("cat-file", "--batch", quiet=True)
        self._requests, self._answers = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)

        def stop() -> None:
            with suppress(OSError), process:  # Closing the pipe of a process that has died can fail.
                process.kill()

        self.stop = weakref.finalize(self, stop)

    def ask(self, oid: str) -> int:
        """The size of the object, whose content follows."""
        try:
            self._requests.write(f"{oid}\n".encode())
            self._requests.flush()
            _, _, size = self._answers.readline().split()
        except (OSError, ValueError):
            raise Unavailable("Git does not have its content; fetch the commit in full") from None
        return int(size)

    def take(self, length: int) -> bytes:
        data = self._answers.read(length)
        if len(data) < length:
            raise Unavailable(_DAMAGED)
        return data


def _streamed(batch: _Batch, size: int) -> Reader:
    """A large object keeps the process for itself, so that a map is read no further than its header."""
    known = b""

    def read_at(offset: int, length: int) -> bytes:
        nonlocal known
        end = min(offset + length, size)
        if end > len(known):
            limits.check_file_size(end)
            known += batch.take(end - len(known))
        return known[offset:end]

    return Reader(read_at, size, batch.stop)
