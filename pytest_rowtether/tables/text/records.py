"""CSV quoting, for the few records that are looked at one by one: the top of a file, ragged rows, line numbers."""

import re
from collections.abc import Iterator
from functools import cache

from pytest_rowtether.errors import Unavailable

_QUOTED = rb'"[^"]*+(?:""[^"]*+)*+"'
_QUOTED_ON_ONE_LINE = rb'"[^"\r\n]*+(?:""[^"\r\n]*+)*+"'


class Dialect:
    def __init__(self, separator: str) -> None:
        self.separator = separator
        mark = re.escape(separator.encode())
        bare = rb"[^\r\n" + mark + rb"]*+"
        # A quote that closes on a later line, with text after it, is the opening quote of some other cell.
        cell = rb'(?>%s%s|%s *+(?=%s|[\r\n]|\Z)|(?!")%s)' % (_QUOTED_ON_ONE_LINE, bare, _QUOTED, mark, bare)
        self._record = re.compile(rb"((?:%s%s)*+)(?:(%s)(?:\r\n|\r|\n|\Z))?" % (cell, mark, cell))
        self._cell = re.compile(rb"%s(%s)?(%s)" % (mark, _QUOTED, bare))
        self._padded = rb"%s|(?<=%s) ++(%s)" % (_QUOTED, mark, _QUOTED)

    def records(self, data: bytes, start: int = 0, line: int = 1) -> Iterator[tuple[bytes, int, int]]:
        """Each record, with the line that it starts on and the offset at which the next one starts."""
        while start < len(data):
            match = self._record.match(data, start)
            assert match is not None
            if match[2] is None:
                line += len((match[1] + b'"').splitlines()) - 1
                raise Unavailable(f"the quote that opens on line {line} is never closed; close it, or double it")
            record, start = match[1] + match[2], match.end()
            yield record, line, start
            line += len(record.splitlines()) or 1

    def cells(self, record: bytes) -> list[str]:
        found = self._cell.findall(self.separator.encode() + record)
        return [(quoted[1:-1].replace(b'""', b'"') + bare).decode(errors="replace") for quoted, bare in found]

    def unpad(self, data: bytes) -> bytes:
        """Remove the spaces between a separator and an opening quote."""
        return re.sub(self._padded, lambda match: match[1] or match[0], data)


dialect = cache(Dialect)
