"""Keeps what a pure function gave, by the content of its arguments.

@stored
def includes_of(source: bytes) -> tuple[str, ...]: ...
"""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any, TypeVar, TypeVarTuple, cast

from xxhash import xxh3_128_hexdigest

from pytest_rowtether import limits
from pytest_rowtether.cache import plain
from pytest_rowtether.cache.database import is_on, read_pages, write_pages

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

_UNKNOWN = object()
_MOST_INPUT_BYTES = 256 * limits.MIB
"""The results of so much input are kept in memory, where both sides of a comparison find them."""


def name_of(function: Callable[..., object]) -> str:
    """What a function's results are kept under. That does not tell two closures apart, so it may not be one."""
    if "<" in function.__qualname__ or hasattr(function, "__self__"):
        raise TypeError(f"{function.__qualname__} has to be a function of a module for its results to be stored")
    return f"{function.__module__}.{function.__qualname__}"


class _Recent:
    """The latest results. When it is full it starts again, so that a server does not grow for ever."""

    def __init__(self) -> None:
        self.results: dict[str, Any] = {}
        self._input_bytes = 0

    def keep(self, key: str, result: object, input_bytes: int) -> None:
        if self._input_bytes > _MOST_INPUT_BYTES:
            self.forget()
        self.results[key] = result
        self._input_bytes += input_bytes + 1024

    def forget(self) -> None:
        self.results, self._input_bytes = {}, 0


recent = _Recent()


def stored(compute: Callable[[*Arguments], Result]) -> Callable[[*Arguments], Result]:
    """The arguments and the result are plain data, and callers may not change the result. An error is not kept."""
    name = name_of(compute)

    @wraps(compute)
    def recall(*arguments: *Arguments) -> Result:
        parts = [each if isinstance(each, bytes) else plain.dumps(each, as_key=True) for each in arguments]
        key = " ".join([name, *(type(each).__name__ for each in arguments), *map(xxh3_128_hexdigest, parts)])
        return recalled(key, lambda: compute(*arguments), sum(map(len, parts)))

    return recall


def recalled(key: str, compute: Callable[[], Result], input_bytes: int) -> Result:
    """What `compute` gives, or gave before under the same key, which has to hold all that the result depends on."""
    result = recent.results.get(key, _UNKNOWN)
    if result is _UNKNOWN:
        with suppress(KeyError, plain.NotPlain):
            result = plain.loads(read_pages([key])[key])
        if result is _UNKNOWN:
            result = compute()
            if is_on():
                write_pages({key: plain.dumps(result)})
        recent.keep(key, result, input_bytes)
    return cast(Result, result)
