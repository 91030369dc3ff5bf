"""Small operations on Arrow arrays that pyarrow has no single call for."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, TypeAlias, cast

import pyarrow as pa
import pyarrow.compute as pc

Array: TypeAlias = Any
"""A `pyarrow.Array`. In an array of truths, null is unknown."""

# Typed scalars: pyarrow takes longer to infer the type of a bare Python value than to run most kernels.
TRUE, FALSE, MAYBE = (pa.scalar(truth, pa.bool_()) for truth in (True, False, None))
NO_TEXT = pa.scalar(None, pa.string())
BLOCK_BYTES = 1 << 18
_WORTH_SPLICING = 1000
"""Runs of this length are copied faster whole than value by value."""
_FEW = 12
"""Up to so many values are quicker to handle one by one than through a kernel."""


@lru_cache(maxsize=1024)
def text(value: str) -> Any:
    return pa.scalar(value, pa.string())


@lru_cache(maxsize=1024)
def integer(value: int) -> Any:
    return pa.scalar(value, pa.int64())


def strings(values: Iterable[str | None]) -> Array:
    return pa.array(values, pa.string())


def integers(values: Iterable[int | None]) -> Array:
    return pa.array(values, pa.int64())


def truths(values: Iterable[bool | None]) -> Array:
    return pa.array(values, pa.bool_())


def where(mask: Array) -> Array:
    """The positions that are true."""
    return pc.indices_nonzero(mask).view(pa.int64())


def positions_of(mask: Array) -> list[int]:
    """`where`, as a list."""
    return cast(list[int], pc.indices_nonzero(mask).to_pylist())


def small_numbers(array: Array) -> Sequence[int]:
    """Integers of up to 32 bits with no null, as a view that Python reads several times faster than `to_pylist`."""
    array = pc.cast(array, pa.int32())
    return memoryview(array.buffers()[1] or b"").cast("B").cast("i")[array.offset : array.offset + len(array)]


def values_at(array: Array, positions: Sequence[int]) -> list[Any]:
    if len(positions) <= _FEW:
        return [array[position].as_py() for position in positions]
    return cast(list[Any], pc.take(array, integers(positions)).to_pylist())


def offsets_of(array: Array) -> Array:
    return pa.Array.from_buffers(pa.int32(), len(array) + 1, [None, array.buffers()[1]], offset=array.offset)


def content(array: Array) -> bytes:
    """The bytes of all the strings. For a slice, it holds those of the whole."""
    return b"".join(blocks(array))


def blocks(array: Array) -> Iterator[bytes]:
    """`content`, in pieces that stay in the processor's cache. A character may straddle two."""
    data = memoryview(array.buffers()[2] or b"")
    return (data[start : start + BLOCK_BYTES].tobytes() for start in range(0, len(data), BLOCK_BYTES))


def bytes_among(array: Array, wanted: bytes) -> set[int]:
    """Which of some bytes occur in the strings. It is far quicker than any kernel that would look for them."""
    found: set[int] = set()
    for block in blocks(array):
        found.update(filter(block.__contains__, wanted))
    return found


def fold(array: Array) -> Array:
    """Strings in the one letter case in which they are compared."""
    return pc.ascii_lower(array) if all(map(bytes.isascii, blocks(array))) else pc.utf8_lower(array)


def fold_word(word: str) -> str:
    return word.lower() if word.isascii() else cast(str, pc.utf8_lower(text(word)).as_py())


def only_where(array: Array, mask: Array) -> Array:
    """The values under a mask, and null elsewhere. Nothing is copied."""
    if mask.true_count == len(mask):
        return array
    valid = pc.fill_null(mask, FALSE)
    valid = pc.and_(valid, pc.is_valid(array)) if array.null_count else valid
    if array.offset or valid.offset:
        return pc.if_else(valid, array, pa.scalar(None, array.type))
    return pa.Array.from_buffers(array.type, len(array), [valid.buffers()[1], *array.buffers()[1:]])


def invert_positions(positions: Array, size: int) -> Array:
    """For each of `size` places, the last index at which `positions` names it, or null."""
    if size == 0 or len(positions) == 0:
        return pa.nulls(size, pa.int64())
    return pc.inverse_permutation(positions, max_index=size - 1, output_type=pa.int64())


def marked(positions: Array, size: int) -> Array:
    return pc.is_valid(invert_positions(positions, size))


def patch(array: Array, mask: Array, replacements: Callable[[Array], Array]) -> Array:
    """Replace the values under a mask. `replacements` gets their positions, and is not called if there are none."""
    if not mask.true_count:
        return array
    positions = where(mask)
    others = replacements(positions)
    if len(positions) * _WORTH_SPLICING > len(array):
        return pc.replace_with_mask(array, pc.fill_null(mask, FALSE), others)
    pieces: list[Array] = []
    start = 0
    for index, position in enumerate(positions.to_pylist()):
        pieces += array[start:position], others[index : index + 1]
        start = position + 1
    return pa.concat_arrays([*pieces, array[start:]])


def map_distinct(array: Array, convert: Callable[[str], Any], result_type: Any = None) -> Array:
    """Apply a Python function once for each distinct string."""
    encoded = pc.dictionary_encode(array)
    converted = [convert(value) for value in encoded.dictionary.to_pylist()]
    return pc.take(pa.array(converted, result_type or pa.string()), encoded.indices)


def look_up(values: Array, keys: Array) -> Array:
    """The first position of each value among the keys, or null."""
    if max(len(values) - values.null_count, 128) * 8 < len(keys):  # Hashing the few is cheaper than hashing the many.
        wanted = where(pc.is_in(keys, value_set=values, skip_nulls=True))
        return pc.take(wanted, pc.index_in(values, value_set=pc.take(keys, wanted), skip_nulls=True))
    return pc.cast(pc.index_in(values, value_set=keys, skip_nulls=True), pa.int64())


def repeated(keys: Array) -> Array:
    """Whether another position holds the same key; null where the key is."""
    encoded = pc.dictionary_encode(keys)
    if len(encoded.dictionary) == len(keys) - keys.null_count:
        return pc.not_equal(encoded.indices, encoded.indices)
    last = pc.take(invert_positions(encoded.indices, len(encoded.dictionary)), encoded.indices)
    shared = pc.filter(encoded.indices, pc.not_equal(last, pa.arange(0, len(keys))))
    return pc.take(marked(shared, len(encoded.dictionary)), encoded.indices)
