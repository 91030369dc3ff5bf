"""Shares work among forked processes. Headers and small tables keep Python busy, so threads gain nothing."""

import os
import signal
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
Progress = Callable[[int, int], None]
"""A callback that is given how much work is done, and how much there is."""


def unwatched(done: int, total: int) -> None:
    pass


def processes_for(work: int, worth_one: int) -> int:
    """How many processes to use. Forking is safe only on Linux, and only while no other thread could hold a lock."""
    if sys.platform != "linux" or threading.active_count() > 1:
        return 1
    return max(1, min(len(os.sched_getaffinity(0)), work // worth_one))


def in_processes(shares: Sequence[Share], work: Callable[[Share], Result]) -> list[Result]:
    """The result of each share. This process does the first, and redoes any that fails, so that errors are raised."""
    if len(shares) == 1:
        return [work(shares[0])]
    from multiprocessing import get_context

    context = get_context("fork")
    children: list[tuple[BaseProcess, Connection]] = []

    def send(share: Share, pipe: "Connection") -> None:
        for _, incoming in children:
            incoming.close()  # Or, if the parent died, sending would block for ever.
        with suppress(BaseException):
            pipe.send(work(share))

    try:
        for share in shares[1:]:
            incoming, outgoing = context.Pipe(duplex=False)
            with outgoing:
                children.append((context.Process(target=send, args=(share, outgoing), daemon=True), incoming))
                _start(children[-1][0])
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
    """Starts a process. If it cannot start, as under a process limit, its pipe ends and the caller does its work."""
    assert sys.platform != "win32"
    blocked = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})  # Ctrl-C would be lost in the middle of a fork.
    try:
        # Python 3.12 warns of Arrow's idle threads, which Arrow itself restarts after a fork.
        with suppress(OSError, AssertionError), warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            child.start()
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
