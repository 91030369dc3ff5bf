"""Plain data as bytes, and back with the same types.

Plain data is None, numbers, text, bytes and ranges; lists, tuples, sets and dicts of plain data; and this package's own
enums, named tuples and dataclasses. The bytes are a pickle that can name nothing else. Loading imports nothing and
calls no constructor, so it can run no code. Forged bytes can still give wrong results, or end a run.
"""

import pickle
import sys
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache, partial
from io import BytesIO
from operator import attrgetter
from typing import Any, NamedTuple

_PREFIX = __name__.partition(".")[0] + "."


class NotPlain(TypeError):
    """The value is not plain data, or the bytes are not what `dumps` gives."""


def dumps(value: object, *, as_key: bool = False) -> bytes:
    """An object that occurs twice is written once, unless the bytes are a key, which may not depend on that."""
    pickler = _Pickler(data := BytesIO(), protocol=5)
    pickler.fast = as_key
    pickler.dump(value)
    return data.getvalue()


def loads(data: bytes) -> Any:
    try:
        return _Unpickler(BytesIO(data)).load()
    except Exception as error:  # Pickle's documentation sets no bound to what bad data can raise.
        raise NotPlain(error) from None


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """Pickle asks this about all but its own containers and scalars."""
        if isinstance(value, type) and _form_of(value):
            return NotImplemented
        kind: type = type(value)
        return kind, (_form_of(kind).take_apart(value),)


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        """Not the class, but a function that puts one of its objects together."""
        return _form_of(vars(sys.modules[module])[name]).put_together


class _Form(NamedTuple):
    take_apart: Callable[[Any], Any]
    put_together: Callable[[Any], Any]


@cache
def _form_of(kind: type) -> _Form:
    if kind is range:
        return _Form(attrgetter("start", "stop", "step"), lambda bounds: range(*bounds))
    if isinstance(kind, type) and kind.__module__.startswith(_PREFIX) and kind.__qualname__ == kind.__name__:
        if issubclass(kind, Enum):
            return _Form(attrgetter("_name_"), kind.__members__.__getitem__)
        if issubclass(kind, tuple):
            return _Form(tuple, partial(tuple.__new__, kind))
        if is_dataclass(kind):
            return _form_of_dataclass(kind, [field.name for field in fields(kind)])
    raise NotPlain(f"{kind!r} is not plain data")


def _form_of_dataclass(kind: type, names: list[str]) -> _Form:
    def put_together(parts: list[Any]) -> Any:
        value: Any = object.__new__(kind)
        for name, part in zip(names, parts, strict=True):
            object.__setattr__(value, name, part)
        return value

    return _Form(lambda value: [getattr(value, name) for name in names], put_together)
