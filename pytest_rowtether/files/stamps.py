"""A file's inode, size and times as one text, which changes whenever the file is written."""

import os
import time
from collections.abc import Iterable

_SECOND = 10**9
_FINE_TICK, _COARSE_TICK = _SECOND // 10, 3 * _SECOND
"""More than a tick of a file system's clock, in nanoseconds. The coarsest counts in steps of two seconds."""


def stamps_on_disk(paths: Iterable[str]) -> list[str | None]:
    """None for a file that is not there, and for one so fresh that it could be written again and keep its times."""
    found: list[str | None] = []
    now = time.time_ns()
    for path in paths:
        try:
            status = os.lstat(path)
        except OSError:
            found.append(None)
            continue
        written, changed = status.st_mtime_ns, status.st_ctime_ns
        settled = now - (_FINE_TICK if written % _SECOND else _COARSE_TICK)
        is_settled = written < settled and changed < settled
        found.append(f"{status.st_ino} {status.st_size} {written} {changed}" if is_settled else None)
    return found


def size_if_settled(stamp: str, time_ns: int) -> str:
    """The file's size, if it has not been touched since that time."""
    _, size, written, changed = stamp.split()
    return size if int(written) <= time_ns >= int(changed) else ""
