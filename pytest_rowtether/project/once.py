"""A memo that threads can share."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from pytest_rowtether.errors import Unavailable

Result = TypeVar("Result")


class Once:
    """Computes each key's result once, whichever thread asks first. Unavailable is a result too."""

    def __init__(self) -> None:
        self._locks: dict[Hashable, threading.RLock] = {}
        self.results: dict[Hashable, Any] = {}

    def __call__(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        if key not in self.results:
            with self._locks.setdefault(key, threading.RLock()):
                if key not in self.results:
                    try:
                        self.results[key] = compute()
                    except Unavailable as error:
                        self.results[key] = error
        result = self.results[key]
        if isinstance(result, Unavailable):
            raise result.with_traceback(None)
        return cast(Result, result)
