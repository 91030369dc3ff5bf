"""Finds where each row's tags lie, without decoding any value.

The rows of a C++ struct all have the same tags. Once enough rows have shown that, the tags are compiled into a
template that verifies many rows at a time. A row that departs from it goes to the general tag reader.
"""

import struct
from array import array
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from pytest_rowtether.unreal.assets.cursor import UINT32
from pytest_rowtether.unreal.assets.package import PackageCursor
from pytest_rowtether.unreal.assets.tags import Tag, read_tags
from pytest_rowtether.unreal.assets.template import Template

_NAME_BYTES = 8
_SAMPLE_ROWS = 64
_FIRST_BATCH, _LARGEST_BATCH = 8, 256
"""Small at first, since a row that departs wastes the rest of its batch; never too large for the processor's cache."""
_LONGEST_BLANK = 128
"""A longer value is quicker to cut out than to blank."""


class RowLayout:
    """A sequence of tags, cut into segments around each value whose size varies."""

    def __init__(self, sizes: dict[Tag, int | None], terminator: bytes) -> None:
        self.rows: array[int] = array("q")
        self.starts: array[int] = array("q")
        """The offset of each segment of each row."""
        self.places: dict[Tag, tuple[int, int]] = {}
        """Each tag's segment, and its offset in that."""
        self._segments: list[tuple[int, int]] = []
        """For all but the last: its length, and where it gives the size of the value that follows it."""
        self._template = template = Template()
        template.add_blank(_NAME_BYTES)
        segment_start = 0
        for tag, size in sizes.items():
            offset = len(template) - segment_start
            self.places[tag] = len(self._segments), offset
            is_cut = size is None or size > _LONGEST_BLANK
            template.add_tag(tag, None if is_cut else size)
            if is_cut:
                self._segments.append((offset + tag.length, offset + len(tag.head)))
                segment_start = len(template)
        template.add_bytes(terminator)
        self._last_length = len(template) - segment_start

    def read(self, cursor: PackageCursor, row: int, count: int) -> int:
        """Take rows for as long as they fit, and return the number of the first that does not."""
        batch, width = _FIRST_BATCH, len(self._segments) + 1
        while row < count:
            starts, pieces = self._walk(cursor, min(batch, count - row))
            fitting = self._template.count_fitting(pieces)
            self.rows.extend(range(row, row + fitting))
            self.starts.fromlist(starts[: fitting * width])
            cursor.position = starts[fitting * width]
            row += fitting
            if fitting < batch:
                break
            batch = min(2 * batch, _LARGEST_BATCH)
        return row

    def _walk(self, cursor: PackageCursor, count: int) -> tuple[list[int], list[bytes]]:
        """The start and the bytes of each segment of the next rows, supposing that they fit; then one start more."""
        data, at, unpack = cursor.data, cursor.position, UINT32.unpack_from
        segments, last_length = self._segments, self._last_length
        starts, pieces, whole = [at], [], 0
        with suppress(struct.error):  # a size that led past the end of the file
            for _ in range(count):
                for length, size_at in segments:
                    end = at + length
                    pieces.append(data[at:end])
                    at = end + unpack(data, at + size_at)[0]
                    starts.append(at)
                end = at + last_length
                if end > cursor.end:
                    break
                pieces.append(data[at:end])
                at = end
                starts.append(at)
                whole += 1
        return starts, pieces[: whole * (len(segments) + 1)]

    def segment_starts(self, segment: int) -> "array[int]":
        return self.starts[segment :: len(self._segments) + 1]


class RowIndex:
    def __init__(self, cursor: PackageCursor, count: int) -> None:
        self.data = cursor.data
        self.package = cursor.package
        self._layouts: list[RowLayout] = []
        self._loose: defaultdict[Tag, tuple[array[int], array[int]]] = defaultdict(lambda: (array("q"), array("q")))
        """For the rows that no layout took: each tag's rows and offsets. A layout's tags are all here too."""
        self.names = [""] * count
        self._read_rows(cursor)
        cursor.expect_end()
        for layout in self._layouts:
            stored = b"".join([self.data[start : start + _NAME_BYTES] for start in layout.segment_starts(0)])
            for row, name in zip(layout.rows, self.package.unpack_names(stored), strict=True):
                self.names[row] = name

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
                self._layouts.append(RowLayout(self._commonest_sizes(sample), terminator))
                # Waiting twice as long each time bounds the work spent on rows that never repeat.
                until_compiling = _SAMPLE_ROWS << len(self._layouts)
            if self._layouts and self._layouts[-1].places.keys() == dict(tags).keys():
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

    def batches(self, tag: Tag) -> "Iterator[tuple[array[int], array[int], int]]":
        """The rows that have a tag, an offset for each, and how far the tag lies behind that."""
        yield *self._loose[tag], 0
        for layout in self._layouts:
            if tag in layout.places:
                segment, shift = layout.places[tag]
                yield layout.rows, layout.segment_starts(segment), shift

    def cells(self, tag: Tag) -> Iterator[tuple[Sequence[int], list[int]]]:
        """The rows that have a tag and its offsets there, in batches."""
        return ((rows, [start + shift for start in starts]) for rows, starts, shift in self.batches(tag))
