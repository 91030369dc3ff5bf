"""Which assets hold a word. A game has millions of words, so they are kept as checksums, and their text is packed."""

import re
from array import array
from base64 import b64decode, b64encode
from collections.abc import Collection, Iterable, Mapping
from itertools import accumulate
from typing import NamedTuple
from zlib import crc32

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.facts.asset_values import read_words
from pytest_rowtether.tables import arrays
from pytest_rowtether.unreal.assets.package import ReadAt

_CHECKSUM_BYTES = 4
_PACKING = pa.Codec("zstd")


class Words(NamedTuple):
    """One asset's words, folded."""

    checksums: bytes
    packed: str
    """The words, each with a zero after it. As text they are quicker to load, and most runs never unpack them."""
    size: int


def words_in(read_at: ReadAt, size: int, package: str) -> Words:
    text = arrays.fold_word("\0".join([*read_words(read_at, size, package), ""])).encode()
    checksums = array("I", map(crc32, text.split(b"\0")[:-1])).tobytes()
    return Words(checksums, b64encode(_PACKING.compress(text)).decode(), len(text))


class WordIndex:
    def __init__(self, by_file: Mapping[str, Words]) -> None:
        self._by_file, self._files = by_file, list(by_file)
        checksums = b"".join([words.checksums for words in by_file.values()])
        count = len(checksums) // _CHECKSUM_BYTES
        self._checksums = pa.Array.from_buffers(pa.uint32(), count, [None, pa.py_buffer(checksums)])
        self._ends = arrays.integers([*accumulate(len(each.checksums) // _CHECKSUM_BYTES for each in by_file.values())])

    def holding(self, words: Iterable[str]) -> list[str]:
        """The files that hold any of the folded words and, very rarely, another."""
        wanted = pa.array([crc32(word.encode(errors="replace")) for word in words], pa.uint32())
        found = pc.equal(self._checksums, wanted[0]) if len(wanted) == 1 else pc.is_in(self._checksums, wanted)
        numbers = pc.unique(pc.search_sorted(self._ends, arrays.where(found), side="right"))
        return [self._files[number] for number in numbers.to_pylist()]

    def holding_part(self, parts: Collection[str], endings: Collection[str] = ("",)) -> list[str]:
        """The files with a word that holds one of the parts, and has one of the endings. It unpacks every file."""
        if not parts:
            return []
        rest = re.compile(b"(?:%b)[^\0]*+" % b"|".join(re.escape(part.encode()) for part in parts))
        ends = tuple(ending.encode() for ending in endings)

        def holds(words: Words) -> bool:
            text = _PACKING.decompress(b64decode(words.packed), words.size, asbytes=True)
            is_there = any(part.encode() in text for part in parts)
            return is_there and any(text.endswith(ends, 0, match.end()) for match in rest.finditer(text))

        return [file for file, words in self._by_file.items() if holds(words)]
