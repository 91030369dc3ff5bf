"""What the text of a CSV table and of a JSON table have in common: an encoding, line ends, and rows."""

import codecs
import re
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from typing import cast

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.tables.arrays import fold_word
from pytest_rowtether.tables.text.conflicts import check_merged
from pytest_rowtether.tables.text.editing.part import Part
from pytest_rowtether.tables.text.encoding import to_utf8
from pytest_rowtether.tables.text.row_names import row_name

_CODECS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be", b"": "utf-8"}
_LINE_END = re.compile(r"\r\n?|\n")
KEEP_BYTES = "surrogateescape"
"""The error handler by which bytes that are no UTF-8, as in a legacy code page, come back unchanged."""


class Row(Part):
    """Its `name` is that of the row as the file spells it."""

    is_ambiguous = False
    """Whether it could be taken for another row, as when two have one name."""

    @property
    def cells(self) -> Mapping[str, Part]:
        """By the `field_key` of their fields, as they were when first asked for."""
        raise NotImplementedError

    @cached_property
    def members(self) -> Mapping[str, Part] | None:
        """Its `cells`, unless it is ambiguous."""
        return None if self.is_ambiguous else self.cells


class TableText(Part):
    """Its `items` are its rows, and its `members` the same by their names in lower case."""

    delimiter = ""
    """What stands between two rows besides white space."""

    def __init__(self, data: bytes, form: str) -> None:
        utf8, remarks = to_utf8(data)
        check_merged(utf8, form)
        self.is_legacy = bool(remarks)
        """Whether it is in a code page. Its characters beyond ASCII are then kept as bytes."""
        self._mark = next(mark for mark in _CODECS if data.startswith(mark))
        try:
            super().__init__(data[len(self._mark) :].decode(_CODECS[self._mark], KEEP_BYTES))
            self.encode(self.written)
        except UnicodeError:
            raise Unavailable("it is not valid UTF-16; save it as UTF-8") from None
        self.line_end = found[0] if (found := _LINE_END.search(self.written)) else "\n"

    def encode(self, text: str) -> bytes:
        return self._mark + text.encode(_CODECS[self._mark], KEEP_BYTES)

    def to_bytes(self) -> bytes:
        return self.encode(str(self))

    @property
    def rows(self) -> list[Row]:
        """The list `items` itself."""
        return cast(list[Row], self.items)

    @cached_property
    def members(self) -> Mapping[str, Row]:
        """A row that repeats a name, or has none, gets a key that no name can be."""
        found: dict[str, Row] = {}
        seen: Counter[str] = Counter()
        above = ""
        for row in self.rows:
            key = self.key_of(row)
            above, key = key or above, key or f"\n{above}"
            seen[key] += 1
            found[key if seen[key] == 1 else f"{key}\n{seen[key]}"] = row
            if seen[key] > 1:
                row.is_ambiguous = found[key].is_ambiguous = True
        return found

    def key_of(self, row: Row) -> str:
        return fold_word(row_name(row.name))

    def line_of(self, row: Row) -> int:
        """The line on which a row starts, as the text is now."""
        assert self.inside is not None
        above = self.inside._replace(items=[*self.rows[: self.rows.index(row)], Part("")], closing="")
        return len(_LINE_END.findall(str(above))) + 1

    def adopt(self, part: Part, source: "TableText", replaced: Part | None) -> Part:
        """A copy of a part of another file of this format, written as this file would write it.

        `replaced` is the part whose place it will take, if any.
        """
        return type(part)(part.written.replace(source.line_end, self.line_end), part.name, part.label)
