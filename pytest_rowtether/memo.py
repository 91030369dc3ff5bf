"""Remembers results for as long as the object that they were worked out from lives."""

import threading
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar, cast

from pytest_rowtether.errors import Unavailable


class _HasMemo(Protocol):
    memo: dict[Any, Any]


Owner = TypeVar("Owner", bound=_HasMemo)
Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

_ABSENT = object()


def remembered(
    compute: Callable[Concatenate[Owner, Parameters], Result],
) -> Callable[Concatenate[Owner, Parameters], Result]:
    """Keeps a result in the `memo` of the first argument. It takes no lock, so two threads may both compute it."""

    @wraps(compute)
    def recall(owner: Owner, /, *arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        key = (compute, *arguments, *keywords.items()) if arguments or keywords else compute
        result = owner.memo.get(key, _ABSENT)
        if result is _ABSENT:
            result = owner.memo[key] = compute(owner, *arguments, **keywords)
        return result  # type: ignore[no-any-return]

    return recall


def once(memo: dict[Any, Any], key: Hashable, compute: Callable[[], Result]) -> Result:
    """For what is read from files: only the first thread to ask computes it, and Unavailable is a result too."""
    if key not in memo:
        with memo.setdefault((once, key), threading.RLock()):
            if key not in memo:
                try:
                    memo[key] = compute()
                except Unavailable as error:
                    memo[key] = error
    result = memo[key]
    if isinstance(result, Unavailable):
        raise result.with_traceback(None)
    return cast(Result, result)
