"""All that reading a table asset gives but its values. With that kept, an asset is parsed only if they are needed."""

from collections.abc import Callable
from dataclasses import fields
from functools import cache, lru_cache, partial
from typing import Any

from pytest_rowtether.cache import plain
from pytest_rowtether.unreal.assets.stored import StoredTable

_FIELDS = [field.name for field in fields(StoredTable) if field.name != "row_type"]


def write_outline(stored: StoredTable) -> bytes:
    """Two lines, of which the second is the row type."""
    values = {name: getattr(stored, name) for name in _FIELDS}
    functions = [name for name, value in values.items() if callable(value)]
    data = [value for value in values.values() if not callable(value)]
    return plain.dumps([functions, data]) + b"\n" + plain.dumps(stored.row_type)


def read_outline(outline: bytes, parse: Callable[[], StoredTable]) -> StoredTable:
    """`parse` is called when one of the table's functions is."""
    first, row_type = outline.split(b"\n")
    (functions, data), parsed = plain.loads(first), cache(parse)
    values = dict(zip([name for name in _FIELDS if name not in functions], data, strict=True))
    values |= {name: partial(_call, parsed, name) for name in functions}
    return StoredTable(row_type=_row_type(row_type), **values)


def _call(parsed: Callable[[], StoredTable], name: str, *arguments: Any) -> Any:
    return getattr(parsed(), name)(*arguments)


_row_type = lru_cache(maxsize=256)(plain.loads)  # Many tables have the same.
