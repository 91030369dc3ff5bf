"""Runs work on threads. Arrow releases the GIL, so large tables are worked on side by side."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable
from typing import TypeVar

Item = TypeVar("Item")
_MOST_THREADS = 8


def for_each(items: Iterable[Item], work: Callable[[Item], object], *, threaded: bool) -> None:
    """The first exception stops the rest, and is raised here."""
    pending = deque(items)
    errors: list[BaseException] = []

    def drain() -> None:
        while not errors:
            try:
                item = pending.popleft()
            except IndexError:
                return
            try:
                work(item)
            except BaseException as error:
                errors.append(error)

    count = min(len(pending), os.cpu_count() or 1, _MOST_THREADS) if threaded else 1
    helpers = [threading.Thread(target=drain, daemon=True) for _ in range(count - 1)]
    for helper in helpers:
        helper.start()
    drain()
    for helper in helpers:
        helper.join()
    if errors:
        raise errors[0]
