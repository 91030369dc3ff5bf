"""Which assets hold a word. A game has millions of words, so they are kept as checksums."""

import re
import zlib
from array import array
from collections.abc import Collection, Iterable, Mapping
from itertools import accumulate

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.facts.asset_values import read_names, read_words
from pytest_rowtether.tables import arrays
from pytest_rowtether.unreal.assets.package import ReadAt

_CHECKSUM_BYTES = 4


def word_checksums(read_at: ReadAt, size: int, package: str) -> bytes:
    return array("I", map(zlib.crc32, _folded(read_words(read_at, size, package)).split(b"\0")[:-1])).tobytes()


def packed_names(read_at: ReadAt, size: int, package: str) -> bytes:
    """For a search by part of a name, which no checksum allows."""
    return zlib.compress(_folded(read_names(read_at, size, package)), 1)


def _folded(words: Iterable[str]) -> bytes:
    """Each has a zero after it."""
    return arrays.fold_word("\0".join([*words, ""])).encode()


class WordIndex:
    def __init__(self, checksums: Mapping[str, bytes]) -> None:
        """`checksums` holds the `word_checksums` of each file."""
        self.files = list(checksums)
        joined = b"".join(checksums.values())
        count = len(joined) // _CHECKSUM_BYTES
        self._checksums = pa.Array.from_buffers(pa.uint32(), count, [None, pa.py_buffer(joined)])
        self._ends = arrays.integers([*accumulate(len(each) // _CHECKSUM_BYTES for each in checksums.values())])

    def holding(self, words: Iterable[str]) -> list[str]:
        """The files that hold any of the folded words and, very rarely, another."""
        wanted = pa.array([zlib.crc32(word.encode(errors="replace")) for word in words], pa.uint32())
        found = pc.equal(self._checksums, wanted[0]) if len(wanted) == 1 else pc.is_in(self._checksums, wanted)
        numbers = pc.unique(pc.search_sorted(self._ends, arrays.where(found), side="right"))
        return [self.files[number] for number in numbers.to_pylist()]


def has_name_with(names: bytes, parts: Collection[str], endings: Collection[str]) -> bool:
    """Whether one of the `packed_names` holds one of the parts, and has one of the endings."""
    text, ends = zlib.decompress(names), tuple(ending.encode() for ending in endings)
    held = [re.escape(part.encode()) for part in parts if part.encode() in text]
    matches = re.finditer(b"(?:%b)[^\0]*+" % b"|".join(held), text) if held else ()
    return any(text.endswith(ends, 0, match.end()) for match in matches)
