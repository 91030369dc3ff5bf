"""Reads the engine's JSON form of a table: one array with an object for each row."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate, compress
from typing import Any

from pytest_rowtether import limits
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.tables.text.conflicts import HasConflictMarkers, check_merged, is_marker
from pytest_rowtether.tables.text.encoding import to_utf8
from pytest_rowtether.tables.text.json_syntax import invalid_json
from pytest_rowtether.tables.text.sheet import Hints, Importer, Sheet
from pytest_rowtether.unreal.paths import field_key

_UP_TO_BRACE = rb'(?:[^"{}]++|"(?:[^"\\]++|\\.)*+")*+[{}]'
# Numbers stay as they are written, since every value is read from its text by its type.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)


def read_json(data: bytes, hints: Hints) -> Sheet:
    data, remarks = to_utf8(data)
    check_merged(data, "JSON")
    objects = _objects(data.decode().replace("\r\n", "\n"))  # A string may span lines, whose ends Git may rewrite.
    filled = list(map(_is_filled, objects))
    rows = list(compress(objects, filled))
    key = hints.key_field or "Name"
    sheet = Sheet.from_rows([_key(row, key) for row in rows], rows, str.lower if hints.fields else field_key)
    sheet.key_header = next((name for name in sheet.headers if field_key(name) == field_key(key)), "")
    if rows and not sheet.key_header:
        raise Unavailable(f'its rows have no "{key}" member, so the engine would import none of them')
    lines = cache(lambda: list(compress(_object_lines(data, len(filled)), filled)))

    def find_lines(positions: list[int]) -> list[int]:
        return [lines()[position] for position in positions]

    sheet.lines, sheet.remarks, sheet.importer = find_lines, remarks, Importer.JSON
    return sheet


def _objects(text: str) -> list[dict[str, Any]]:
    try:
        rows = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        if is_marker(text[error.pos - error.colno + 1 :].partition("\n")[0]):
            raise HasConflictMarkers("JSON", error.lineno) from None
        raise invalid_json(error) from None
    except RecursionError:
        raise Unavailable(f"it is nested more than {limits.NESTING} deep") from None
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise Unavailable("it is not an array of objects, one for each row, as the engine requires")
    return rows


def _is_filled(row: dict[str, Any]) -> bool:
    return any(row.values()) or any(value not in ("", None) for value in row.values())


def _key(row: dict[str, Any], key: str) -> str:
    name = row.get(key) or next((row[name] for name in row if field_key(name) == field_key(key)), None)
    return name if isinstance(name, str) else ""


def _object_lines(data: bytes, count: int) -> Iterable[int]:
    """The line on which each outermost object opens. In an indented file, these lines all start alike."""
    first = data.find(b"{")
    opening = data[max(data.rfind(b"\n", 0, first), 0) : first + 1]
    if opening.startswith(b"\n") and data.count(opening) == count:
        return list(accumulate((part.count(b"\n") + 1 for part in data.split(opening)), initial=1))[1:]
    return _lines_by_nesting(data)


def _lines_by_nesting(data: bytes) -> Iterator[int]:
    up_to_brace, line_end = re.compile(_UP_TO_BRACE), b"\n" if b"\n" in data else b"\r"
    line, counted, position, depth = 1, 0, 0, 0
    while match := up_to_brace.match(data, position):
        position = match.end()
        if depth == 0:
            line, counted = line + data.count(line_end, counted, position), position
            yield line
        depth += 1 if match[0].endswith(b"{") else -1
