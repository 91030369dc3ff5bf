"""A workbook shows a text as its wording alone. Its key stays in the asset, and is put back when the sheet is read."""

import re

from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.cells.scalars import QUOTED
from pytest_rowtether.tables.writing.columns import TEXT_MACRO
from pytest_rowtether.unreal.syntax import UNKNOWN, quote, unquote

_WORDED = re.compile(rf'(?s)(NSLOCTEXT\({QUOTED}, (?!""){QUOTED}, |INVTEXT\()({QUOTED})\)')


def wording_of(text: str) -> str:
    """`Axe`, for `NSLOCTEXT("ns", "key", "Axe")`. A string table's entry stays as it is."""
    match = _WORDED.fullmatch(text)
    wording = unquote(match[2]) if match else text
    return text if TEXT_MACRO.fullmatch(wording) else wording


def with_stored_keys(wordings: Array, stored: Array) -> Array:
    """`stored` is each row's text in the asset, or null for a new row, to which the import gives a key."""
    return arrays.strings(list(map(_with_key, wordings.to_pylist(), stored.to_pylist())))


def _with_key(wording: str | None, stored: str | None) -> str | None:
    if wording is None or not stored or wording.startswith(UNKNOWN) or TEXT_MACRO.fullmatch(wording):
        return wording
    if match := _WORDED.fullmatch(stored):
        return f"{match[1]}{quote(wording)})" if wording or match[2] == '""' else wording
    return wording if not wording or TEXT_MACRO.fullmatch(stored) else f"INVTEXT({quote(wording)})"
