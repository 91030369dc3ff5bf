"""Plain data as one line of JSON, and back with the same types.

Plain data is None, numbers, text, bytes and ranges; lists, tuples, sets and dicts of plain data; and this package's own
enums, named tuples and dataclasses. Loading imports nothing and calls no constructor, so it can run no code.
"""

import json
import sys
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable, Collection
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from typing import Any

_PREFIX = __name__.partition(".")[0] + "."
_AS_THEY_ARE = frozenset({type(None), bool, int, float, str})
_TAGS: dict[type, str] = {tuple: "t", set: "s", frozenset: "f"}
_BUILT_IN: dict[str, Callable[[Any], Any]] = {
    **{tag: kind for kind, tag in _TAGS.items()},
    "d": lambda halves: dict(zip(*halves, strict=True)),
    "b": a2b_base64,
    "r": lambda bounds: range(*bounds),
}


class NotPlain(TypeError):
    """The value is not plain data, or the bytes are not what `dumps` gives."""


def dumps(value: object) -> bytes:
    return _ENCODER.encode(_tagged(value)).encode(errors="surrogatepass")


def loads(data: bytes) -> Any:
    try:
        return _DECODER.decode(data.decode(errors="surrogatepass"))
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise NotPlain(error) from None


def _tagged(value: Any) -> Any:
    """What JSON lacks becomes an object with one member: `(1, 2)` is `{"t": [1, 2]}`."""
    kind: type = type(value)
    if kind in _AS_THEY_ARE:
        return value
    if kind is list:
        return _each(value)
    if kind in _TAGS:
        return {_TAGS[kind]: _each(value)}
    if kind is dict:
        return {"d": [_each(value.keys()), _each(value.values())]}
    if kind is bytes:
        return {"b": b2a_base64(value, newline=False).decode()}
    if kind is range:
        return {"r": [value.start, value.stop, value.step]}
    tag, parts = _writer(kind)
    return {tag: _each(parts(value))}


def _each(values: Collection[Any]) -> list[Any]:
    if _AS_THEY_ARE.issuperset(map(type, values)):
        return list(values)
    return [value if type(value) in _AS_THEY_ARE else _tagged(value) for value in values]


@cache
def _writer(kind: type) -> tuple[str, Callable[[Any], Collection[Any]]]:
    if kind.__module__.startswith(_PREFIX) and kind.__qualname__ == kind.__name__:
        tag = f"{kind.__module__.removeprefix(_PREFIX)}:{kind.__name__}"
        if issubclass(kind, Enum):
            return tag, lambda member: [member.name]
        if issubclass(kind, tuple):
            return tag, tuple
        if is_dataclass(kind):
            names = [field.name for field in fields(kind)]
            return tag, lambda value: [getattr(value, name) for name in names]
    raise NotPlain(f"a {kind.__qualname__} is not plain data")


def _untagged(members: list[tuple[str, Any]]) -> Any:
    [(tag, parts)] = members
    return _reader(tag)(parts)


@cache
def _reader(tag: str) -> Callable[[Any], Any]:
    if tag in _BUILT_IN:
        return _BUILT_IN[tag]
    module, _, name = tag.partition(":")
    kind: Any = vars(sys.modules[_PREFIX + module])[name]
    if not isinstance(kind, type) or _writer(kind)[0] != tag:
        raise NotPlain(tag)
    if issubclass(kind, Enum):
        return lambda parts: kind[parts[0]]
    if issubclass(kind, tuple):
        return lambda parts: tuple.__new__(kind, parts)
    assert is_dataclass(kind)
    names = [field.name for field in fields(kind)]

    def restore(parts: list[Any]) -> Any:
        value: Any = object.__new__(kind)
        for name, part in zip(names, parts, strict=True):
            object.__setattr__(value, name, part)
        return value

    return restore


_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":"))
_DECODER = json.JSONDecoder(object_pairs_hook=_untagged)
