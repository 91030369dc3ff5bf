"""Reads the format's primitives, and never past the end of its span."""

from struct import Struct
from typing import Any

from pytest_rowtether.errors import Unavailable

INT32 = Struct("<i")
UINT32 = Struct("<I")
INT64 = Struct("<q")
INT32_PAIR = Struct("<ii")
GUID = Struct("<4I")

ENDS_EARLY = "its data ends too soon"


class Undecodable(Exception):
    """The bytes are not what the format calls for. Inside a tag this costs one value; elsewhere, the file."""

    def as_damage(self) -> Unavailable:
        return Unavailable(f"it is damaged ({self}); restore it, or save it again in the editor")


class Cursor:
    __slots__ = ("data", "end", "position")

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.position = 0
        self.end = len(data)

    @property
    def left(self) -> int:
        return self.end - self.position

    def skip(self, length: int) -> int:
        """Move on, and return the position before the move."""
        start = self.position
        if not 0 <= length <= self.end - start:
            raise Undecodable(ENDS_EARLY)
        self.position = start + length
        return start

    def take(self, length: int) -> bytes:
        return self.data[self.skip(length) : self.position]

    def unpack(self, layout: Struct) -> tuple[Any, ...]:
        return layout.unpack_from(self.data, self.skip(layout.size))

    def byte(self) -> int:
        return self.data[self.skip(1)]

    def int32(self) -> int:
        start = self.position
        self.position = start + 4
        if self.position > self.end:
            raise Undecodable(ENDS_EARLY)
        number: int = INT32.unpack_from(self.data, start)[0]
        return number

    def bool32(self) -> bool:
        number = self.int32()
        if number not in (0, 1):
            raise Undecodable("a flag is neither true nor false")
        return number == 1

    def count(self, item_size: int = 1) -> int:
        """The length of an array whose items take at least `item_size` bytes each."""
        count = self.int32()
        if not 0 <= count * item_size <= self.end - self.position:
            raise Undecodable(f"a count of {count} does not fit the bytes left")
        return count

    def string(self) -> str:
        length = self.int32()
        if length == 0:
            return ""
        start = self.position
        self.position = end = start + (length if length > 0 else -2 * length)
        if end > self.end:
            raise Undecodable(ENDS_EARLY)
        if self.data[end - 1]:
            raise Undecodable("a string has no terminator")
        if length > 0:
            return self.data[start : end - 1].decode("latin-1")
        return self.data[start : end - 2].decode("utf-16-le", "replace")

    def strings(self, count: int, gap: int) -> list[str]:
        """So many strings, each followed by `gap` other bytes. Every asset that is searched has hundreds."""
        data, text, at, end = self.data, self.data.decode("latin-1"), self.position, self.end
        found = []
        for _ in range(count):
            stop = at + 4 + data[at] if at + 4 < end and text.startswith("\0\0\0", at + 1) else at
            if at + 4 < stop <= end and not data[stop - 1]:  # Nearly all are short, and of narrow characters.
                found.append(text[at + 4 : stop - 1])
            else:
                self.position = at
                found.append(self.string())
                stop = self.position
            at = stop + gap
        self.position = at
        return found

    def skip_string(self) -> None:
        length = self.int32()
        self.skip(length if length >= 0 else -2 * length)

    def utf8_string(self) -> str:
        return self.take(self.count()).decode(errors="replace").removesuffix("\0")

    def guid(self) -> str:
        return "{:08X}{:08X}{:08X}{:08X}".format(*self.unpack(GUID))

    def expect_end(self) -> None:
        if self.position != self.end:
            raise Undecodable("bytes are left over after its data")
