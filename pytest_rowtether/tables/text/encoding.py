"""Text files as UTF-8."""

import codecs
import re
from collections.abc import Iterator

import pyarrow as pa
import webencodings

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.tables.table import Remark
from pytest_rowtether.tables.text.records import line_at

GARBLED = "\ufffd"
_NUL_IN_FIRST_LINE = re.compile(rb"[^\r\n\0]{0,4096}[\r\n]?\0")
_CODE_PAGE = "The file is in a legacy code page, so the engine garbles every character that is not ASCII."


def to_utf8(data: bytes) -> tuple[bytes, list[Remark]]:
    """The file as UTF-8 with no byte order mark, and a remark if it was in a code page."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise Unavailable('it is a workbook, not text; save it as "CSV UTF-8"')
    remarks = []
    if not _is_utf8(data):
        text, encoding = webencodings.decode(data, webencodings.UTF8)
        data = text.encode()
        if encoding.name == "utf-8":
            line = line_at(data, data.find(GARBLED.encode()))
            remarks.append(Remark("code-page", _CODE_PAGE, "Save it as UTF-8 and reimport it.", True, line=line))
    if _NUL_IN_FIRST_LINE.match(data):
        raise Unavailable("it is binary, or UTF-16 with no byte order mark; save it as UTF-8")
    return data.removeprefix(codecs.BOM_UTF8), remarks


def _is_utf8(data: bytes) -> bool:
    offsets = pa.array([0, len(data)], pa.int64()).buffers()[1]
    try:
        pa.Array.from_buffers(pa.large_string(), 1, [None, offsets, pa.py_buffer(data)]).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def checkout_forms(data: bytes) -> Iterator[bytes]:
    """The bytes that the same text may have had on another machine, since Git converts line ends and encodings."""
    yield data
    text, encoding = webencodings.decode(data, webencodings.UTF8)
    if encoding.name == "utf-8" and not _is_utf8(data):
        yield from (form.encode("latin-1") for form in _line_end_forms(data.decode("latin-1")))
        return
    for form in _line_end_forms(text):
        yield form.encode()
        yield from (f"\ufeff{form}".encode(codec) for codec in ("utf-8", "utf-16-le", "utf-16-be"))


def _line_end_forms(text: str) -> Iterator[str]:
    yield (with_lf := text.replace("\r\n", "\n"))
    yield (with_crlf := with_lf.replace("\n", "\r\n"))
    # A spreadsheet on Windows ends its rows with CRLF, and the lines inside a quoted cell with LF.
    parts = with_lf.split('"')
    parts[::2] = [part.replace("\n", "\r\n") for part in parts[::2]]
    if (mixed := '"'.join(parts)) != with_crlf:
        yield mixed
