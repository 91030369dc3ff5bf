"""Lets a kept result depend on the answer to a function of the whole scope, and not on all that the function reads.

@question
def tables_with_row(scope: Scope, key: str) -> list[str]: ...

A task that calls this is then reused after any edit that leaves its answer the same, though it reads every table.
"""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar, TypeVarTuple

from pytest_rowtether.cache.functions import name_of

if TYPE_CHECKING:
    from pytest_rowtether.rules.subject import Scope

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

QUESTIONS: dict[str, Callable[..., Any]] = {}


def question(function: Callable[["Scope", *Arguments], Result]) -> Callable[["Scope", *Arguments], Result]:
    """The arguments are texts or lists of texts, and the answer is plain data. It is worked out again in each run."""
    name = name_of(function).partition(".")[2]
    QUESTIONS[name] = function

    @wraps(function)
    def ask(scope: "Scope", *arguments: *Arguments) -> Result:
        return scope.ask(name, function, *arguments)

    return ask
