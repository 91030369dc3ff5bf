"""Shares work among forked processes. Small tables keep Python busy rather than Arrow, so threads gain nothing."""

import os
import sys
import threading
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.process import BaseProcess

Share = TypeVar("Share")
Result = TypeVar("Result")


def spare_processes() -> int:
    """Forking is safe only on Linux, and only while no other thread could hold a lock."""
    return len(os.sched_getaffinity(0)) - 1 if sys.platform == "linux" and threading.active_count() == 1 else 0


def in_processes(shares: Sequence[Share], work: Callable[[Share], Result]) -> list[Result]:
    """The first share is done here. So is any whose process fails, so that its error is raised as usual."""
    from multiprocessing import get_context

    def send(share: Share, pipe: "Connection") -> None:
        with suppress(BaseException):
            pipe.send(work(share))

    context, children = get_context("fork"), []
    try:
        for share in shares[1:]:
            incoming, outgoing = context.Pipe(duplex=False)
            child = context.Process(target=send, args=(share, outgoing), daemon=True)
            with outgoing:
                _start(child)
            children.append((child, incoming))
        results = [work(shares[0])]
        for share, (_, incoming) in zip(shares[1:], children, strict=True):
            try:
                results.append(incoming.recv())
            except (EOFError, OSError):
                results.append(work(share))
        return results
    finally:
        for child, incoming in children:
            incoming.close()
            if child.is_alive():
                child.kill()


def _start(child: "BaseProcess") -> None:
    """One that cannot start, as under a process limit or within a daemon, is noticed when its pipe ends."""
    # Python 3.12 warns of Arrow's idle threads, which Arrow itself restarts after a fork.
    with suppress(OSError, AssertionError), warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child.start()
