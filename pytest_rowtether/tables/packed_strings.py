"""An array of strings as plain data, for the cache."""

from typing import Any, NamedTuple

import pyarrow as pa

MOST_STRINGS = 200_000
"""More are worked out again about as quickly as they are read back."""


class _Strings(NamedTuple):
    length: int
    offset: int
    buffers: list[bytes | None]


def packed(value: Any) -> Any:
    """Anything else is left as it is."""
    if isinstance(value, pa.StringArray):
        return _Strings(
            len(value), value.offset, [None if each is None else each.to_pybytes() for each in value.buffers()]
        )
    return value


def unpacked(value: Any) -> Any:
    if type(value) is not _Strings:
        return value
    buffers = [None if each is None else pa.py_buffer(each) for each in value.buffers]
    strings = pa.Array.from_buffers(pa.string(), value.length, buffers, offset=value.offset)
    strings.validate(full=True)
    return strings
