"""Cuts a long column's values out of its asset with Arrow, so that Python sees only the different ones."""

from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array, integer
from pytest_rowtether.tables.cells.spans import Spans
from pytest_rowtether.unreal.values import Value

if TYPE_CHECKING:
    from array import array

    from pytest_rowtether.unreal.assets.stored import TagPlaces

_SIZE_BYTES = 4


def distinct_values(places: "TagPlaces") -> tuple[list[Value], Array]:
    """The different values, and the position among them of each row's."""
    data, tag = pa.py_buffer(places.data), places.tag
    offsets = pa.concat_arrays([pc.add(_integers(starts), integer(shift)) for _, starts, shift in places.batches])
    rows = pa.concat_arrays([_integers(rows) for rows, _, _ in places.batches])
    size_at = pc.add(pc.take(offsets, arrays.invert_positions(rows, len(rows))), integer(len(tag.head)))
    after_size = pc.add(size_at, integer(_SIZE_BYTES))
    if len(tag.tails) > 1:  # A bool's value is in its tag.
        tails = _cut(data, after_size, pc.add(after_size, integer(len(tag.tails[0]))))
        is_true = pc.not_equal(tails, pa.scalar(tag.tails[0], tails.type))
        return places.decode([b"\0", b"\1"]), pc.cast(is_true, pa.int8())
    sizes = pa.Array.from_buffers(pa.uint32(), len(rows), [None, _cut(data, size_at, after_size).buffers()[2]])
    starts = pc.add(size_at, integer(tag.length - len(tag.head)))
    encoded = pc.dictionary_encode(_cut(data, starts, pc.add(starts, pc.cast(sizes, pa.int64()))))
    return places.decode(encoded.dictionary.to_pylist()), encoded.indices


def _integers(numbers: "array[int]") -> Array:
    return pa.Array.from_buffers(pa.int64(), len(numbers), [None, pa.py_buffer(numbers)])


def _cut(data: Any, starts: Array, ends: Array) -> Array:
    """Pieces of the data. Finding the tags has shown that each lies within it."""
    return Spans(data, starts, ends).strings().view(pa.binary())
