"""Code and config are UTF-8, or UTF-16 with a byte order mark, as Visual Studio and the editor save some."""

import codecs


def is_utf16(data: bytes) -> bool:
    return data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def without_utf16(data: bytes) -> bytes:
    """Makes a file fit for a search of its bytes."""
    return as_text(data).encode() if is_utf16(data) else data


def as_text(data: bytes) -> str:
    return data.decode("utf-16" if is_utf16(data) else "utf-8-sig", "replace")
