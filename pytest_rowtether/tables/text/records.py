"""CSV quoting, for the few records that are looked at one by one: the top of a file, ragged rows, line numbers."""

import re
from collections.abc import Iterator
from functools import cache

from pytest_rowtether.errors import Unavailable

_QUOTED = rb'"[^"]*+(?:""[^"]*+)*+"'
_QUOTED_ON_ONE_LINE = rb'"[^"\r\n]*+(?:""[^"\r\n]*+)*+"'


def line_at(data: bytes, offset: int) -> int:
    """A line ends in LF, CRLF or CR."""
    return 1 + data.count(b"\n", 0, offset) + data.count(b"\r", 0, offset) - data.count(b"\r\n", 0, offset)


class Dialect:
    def __init__(self, separator: str) -> None:
        self.separator = separator
        mark = re.escape(separator.encode())
        bare = rb"[^\r\n" + mark + rb"]*+"
        # A quote that closes on a later line, with text after it, is the opening quote of some other cell.
        cell = rb'(?>%s%s|%s *+(?=%s|[\r\n]|\Z)|(?!")%s)' % (_QUOTED_ON_ONE_LINE, bare, _QUOTED, mark, bare)
        self._record = re.compile(rb"((?:%s%s)*+)(?:(%s)(?:\r\n|\r|\n|\Z))?" % (cell, mark, cell))
        self._cell = re.compile(rb"%s(%s)?(%s)" % (mark, _QUOTED, bare))
        # These two are rarely needed, and are compiled only then.
        self._sound_cells = rb"(?:%s(?:[\r\n%s]|\Z))*+" % (cell, mark)
        self._padded = rb"(?<![^\r\n%s]) *+(%s)" % (mark, _QUOTED)

    def records(self, data: bytes, start: int = 0, line: int = 1) -> Iterator[tuple[bytes, int, int]]:
        """Each record, with the line that it starts on and the offset at which the next one starts."""
        while start < len(data):
            match = self._record.match(data, start)
            assert match is not None
            if match[2] is None:
                raise _unclosed_quote(data, match.end())
            record, start = match[1] + match[2], match.end()
            yield record, line, start
            line += len(record.splitlines()) or 1

    def check_quotes(self, data: bytes, start: int = 0) -> None:
        """Raises Unavailable if a quote after `start`, where a record begins, is never closed."""
        if data.find(b'"', start) >= 0:
            sound = re.compile(self._sound_cells).match(data, start)
            assert sound is not None
            if sound.end() < len(data):
                raise _unclosed_quote(data, sound.end())

    def cells(self, record: bytes) -> list[str]:
        found = self._cell.findall(self.separator.encode() + record)
        return [(quoted[1:-1].replace(b'""', b'"') + bare).decode(errors="replace") for quoted, bare in found]

    def unpad(self, data: bytes) -> bytes:
        """Remove the spaces between the start of a cell and an opening quote."""
        return re.sub(self._padded, rb"\1", data) if b' "' in data else data


def _unclosed_quote(data: bytes, offset: int) -> Unavailable:
    return Unavailable(f"the quote that opens on line {line_at(data, offset)} is never closed; close it, or double it")


dialect = cache(Dialect)
