"""Finds where each row's tags lie, without decoding any value.

The rows of a C++ struct all have the same tags. Once enough rows have shown that, the tags are compiled into a few
regular expressions that verify a whole row at a time. A row that departs from them goes to the general tag reader.
"""

import re
from array import array
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence

from pytest_rowtether.unreal.assets.cursor import INT32_PAIR, UINT32
from pytest_rowtether.unreal.assets.package import PackageCursor
from pytest_rowtether.unreal.assets.tags import Tag, read_tags

_NAME_BYTES = 8
_SAMPLE_ROWS = 64
"""Compiling costs about as much as reading this many rows tag by tag."""


class Layout:
    """A sequence of tags, cut into segments after each value whose size varies."""

    def __init__(self, sizes: dict[Tag, int | None], terminator: bytes) -> None:
        self.rows: list[int] = []
        self.starts = array("q")
        """The offset of each segment of each row."""
        self.places: dict[Tag, tuple[int, int]] = {}
        """Each tag's segment, and its offset in that."""
        self._segments: list[tuple[Callable[[bytes, int, int], object], int, int]] = []
        pattern, length = b"." * _NAME_BYTES, _NAME_BYTES
        for tag, size in sizes.items():
            self.places[tag] = len(self._segments), length
            head, tail = re.escape(tag.head), b"(?:%b)" % b"|".join(map(re.escape, tag.tails))
            if size is None:
                match = re.compile(pattern + head + b"...." + tail, re.DOTALL).match
                self._segments.append((match, length + len(tag.head), length + tag.length))
                pattern, length = b"", 0
            else:
                value = b"." * size if size <= _NAME_BYTES else b".{%d}" % size
                pattern += head + re.escape(UINT32.pack(size)) + tail + value
                length += tag.length + size
        self._last = re.compile(pattern + re.escape(terminator), re.DOTALL).match, length + len(terminator)

    def read(self, cursor: PackageCursor, row: int, count: int) -> int:
        """Take rows for as long as they fit, and return the number of the first that does not."""
        data, end, segments, (match_last, last_length) = cursor.data, cursor.end, self._segments, self._last
        record, unpack = self.starts.append, UINT32.unpack_from
        first, row_start = row, cursor.position
        while row < count:
            at = row_start
            for match, size_at, length in segments:
                if not match(data, at, end):
                    break
                record(at)
                at += length + unpack(data, at + size_at)[0]
            else:
                if match_last(data, at, end):
                    record(at)
                    row_start = at + last_length
                    row += 1
                    continue
            break
        self.rows += range(first, row)
        del self.starts[len(self.rows) * (len(segments) + 1) :]
        cursor.position = row_start
        return row

    def segment_starts(self, segment: int) -> Sequence[int]:
        return self.starts[segment :: len(self._segments) + 1]


class RowIndex:
    def __init__(self, cursor: PackageCursor) -> None:
        self.data = cursor.data
        self.package = cursor.package
        self._layouts: list[Layout] = []
        self._loose: defaultdict[Tag, tuple[array[int], array[int]]] = defaultdict(lambda: (array("q"), array("q")))
        """For the rows that no layout took: each tag's rows and offsets. A layout's tags are all here too."""
        self.names = [""] * cursor.count(2 * _NAME_BYTES)
        self._read_rows(cursor)
        cursor.expect_end()
        name, unpack, data = self.package.name, INT32_PAIR.unpack_from, self.data
        for layout in self._layouts:
            for row, start in zip(layout.rows, layout.segment_starts(0), strict=True):
                self.names[row] = name(*unpack(data, start))

    def _read_rows(self, cursor: PackageCursor) -> None:
        sample: deque[list[tuple[Tag, int]]] = deque(maxlen=_SAMPLE_ROWS)
        until_compiling = _SAMPLE_ROWS
        row, count = 0, len(self.names)
        while row < count:
            self.names[row] = cursor.name()
            tags = read_tags(cursor)
            for tag, offset in tags:
                rows, offsets = self._loose[tag]
                rows.append(row)
                offsets.append(offset)
            sample.append(tags)
            row += 1
            until_compiling -= 1
            if not until_compiling:
                terminator = self.data[cursor.position - _NAME_BYTES : cursor.position]
                self._layouts.append(Layout(self._commonest_sizes(sample), terminator))
                # Waiting twice as long each time bounds the work spent on rows that never repeat.
                until_compiling = _SAMPLE_ROWS << len(self._layouts)
            if self._layouts:
                row = self._layouts[-1].read(cursor, row, count)

    def _commonest_sizes(self, sample: Iterable[list[tuple[Tag, int]]]) -> dict[Tag, int | None]:
        """The commonest sequence of tags, each with its size if that has never varied."""
        ((tags, _),) = Counter(tuple(tag for tag, _ in row) for row in sample).most_common(1)
        sizes: dict[Tag, int | None] = {}
        for tag in tags:
            seen = {tag.size(self.data, offset) for offset in self._loose[tag][1]}
            sizes[tag] = seen.pop() if len(seen) == 1 else None
        return sizes

    @property
    def tags(self) -> list[Tag]:
        return list(self._loose)

    def cells(self, tag: Tag) -> Iterator[tuple[Sequence[int], list[int]]]:
        """The rows that have a tag and its offsets there, in batches."""
        rows, offsets = self._loose[tag]
        yield rows, offsets.tolist()
        for layout in self._layouts:
            if tag in layout.places:
                segment, shift = layout.places[tag]
                yield layout.rows, [start + shift for start in layout.segment_starts(segment)]
