"""All that reading a table gives but its values. With that kept, a file is parsed only if its values are needed."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from functools import lru_cache, partial
from typing import Any, TypeVar

from pytest_rowtether.cache import plain
from pytest_rowtether.cache.database import read_pages, write_pages
from pytest_rowtether.memo import once
from pytest_rowtether.tables.packed_strings import MOST_STRINGS, packed, unpacked

Parsed = TypeVar("Parsed")
"""A `StoredTable` or a `TextTable`: a dataclass of plain data, row names, types, and functions that give values."""

_TYPES = ("row_type", "fields")
_OF_ONE_RUN = ("memo", "lock")


class Outlines:
    def __init__(self) -> None:
        self._unsaved: dict[str, tuple[Any, object]] = {}

    def recall(
        self, key: str, kind: type[Parsed], parse: Callable[[], Parsed], holds: Callable[[Any], bool]
    ) -> Parsed | None:
        """`parse` is called when one of the table's functions is. `holds` is given the proviso that was kept."""
        with suppress(KeyError, plain.NotPlain):
            proviso, functions, data, types = plain.loads(read_pages([name := f"outline {key}"])[name])
            if holds(proviso):
                parsed = partial(once, {}, parse, parse)
                values = {name: unpacked(value) for name, value in data.items()} | _types(types)
                return kind(**values, **{name: partial(_call, parsed, name) for name in functions})
        return None

    def keep(self, key: str, table: object, rows: int, proviso: object = None) -> None:
        if rows <= MOST_STRINGS:
            self._unsaved[f"outline {key}"] = table, proviso

    def save(self) -> None:
        unsaved, self._unsaved = self._unsaved, {}
        pages = {}
        for name, (table, proviso) in unsaved.items():
            with suppress(plain.NotPlain):
                pages[name] = _written(table, proviso)
        if pages:
            write_pages(pages)


def _written(table: Any, proviso: object) -> bytes:
    names = [field.name for field in fields(table) if field.init and field.name not in _OF_ONE_RUN]
    values = {name: getattr(table, name) for name in names}
    types = {name: values.pop(name) for name in _TYPES if name in values}
    functions = [name for name, value in values.items() if callable(value)]
    data = {name: packed(value) for name, value in values.items() if not callable(value)}
    return plain.dumps([proviso, functions, data, plain.dumps(types)])


def _call(parsed: Callable[[], object], name: str, *arguments: Any) -> Any:
    return getattr(parsed(), name)(*arguments)


_types = lru_cache(maxsize=256)(plain.loads)  # Many tables have the same.
