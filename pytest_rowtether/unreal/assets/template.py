"""Checks thousands of equally long records against the same tags at once."""

from pytest_rowtether.unreal.assets.cursor import UINT32
from pytest_rowtether.unreal.assets.tags import Tag


class Template:
    """The bytes that every record must have, with blanks where records may differ."""

    def __init__(self) -> None:
        self._expected = bytearray()
        self._blanks: list[int] = []
        self._bools: list[tuple[int, bytes]] = []
        """Where a bool lies, and the translation of its true byte into its false one."""

    def __len__(self) -> int:
        return len(self._expected)

    def add_bytes(self, literal: bytes) -> None:
        self._expected += literal

    def add_blank(self, length: int) -> None:
        self._blanks += range(len(self), len(self) + length)
        self._expected += bytes(length)

    def add_tag(self, tag: Tag, size: int | None) -> None:
        """With no size, any is accepted, and the value must have been cut out of the record."""
        self.add_bytes(tag.head)
        if size is None:
            self.add_blank(UINT32.size)
        else:
            self.add_bytes(UINT32.pack(size))
        for place, (false, true) in enumerate(zip(tag.tails[0], tag.tails[-1], strict=True), len(self)):
            if false != true:
                self._bools.append((place, bytes.maketrans(bytes([true]), bytes([false]))))
        self.add_bytes(tag.tails[0])
        self.add_blank(size or 0)

    def count_fitting(self, records: list[bytes]) -> int:
        """How many of the leading records fit. A record can be given in several pieces."""
        joined, length = bytearray().join(records), len(self)
        count = len(joined) // length
        zeros = bytearray(count)
        for place in self._blanks:
            joined[place::length] = zeros
        for place, to_false in self._bools:
            joined[place::length] = joined[place::length].translate(to_false)
        if joined == self._expected * count:
            return count
        return next(n for n in range(count) if not joined.startswith(self._expected, n * length))
