"""Turns the keys of a text file into row names, and drops the rows that the engine would drop."""

import re
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.spelling import shorten
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array, text
from pytest_rowtether.tables.table import Remark
from pytest_rowtether.tables.text.encoding import GARBLED
from pytest_rowtether.tables.text.layout import COMMENT
from pytest_rowtether.tables.text.sheet import Sheet

_REMOVED = " \"',\t\r\n"
_WORDING = {
    "renamed": ('The engine removes spaces, quotes and commas from row names, so this row is "{}".', "Refer to it so."),
    "empty-key": ("The row has no name, so the engine drops it.", "Name it, or delete it."),
    "none-key": ('"{}" is the empty name to the engine, which drops the row.', "Rename it."),
    "duplicate-key": ('An earlier row is also named "{}", so the engine drops this one.', "Rename it, or delete it."),
    "case-key": ('An earlier row differs from "{}" only in letter case, so the engine drops this one.', "Rename it."),
}
DROPPING = ("empty-key", "none-key", "duplicate-key", "case-key")


def row_name(key: str) -> str:
    return re.sub(f"[{_REMOVED}]", "", key)


def import_names(sheet: Sheet) -> tuple[Array, Array | None, list[Remark]]:
    """The row names; which of the sheet's rows they belong to, if not to all; and what happened on the way."""
    names = sheet.keys
    if _is_string_table(sheet):
        return names, None, []
    if arrays.bytes_among(names, _REMOVED.encode()):
        names = pc.replace_substring_regex(names, f"[{_REMOVED}]", "")
    faults = {kind: rows for kind, rows in _faults(sheet, names) if rows.true_count}
    remarks = [
        remark for kind, rows in faults.items() for remark in _remarks(sheet, names, kind, arrays.positions_of(rows))
    ]
    dropped = [arrays.where(faults[kind]) for kind in DROPPING if kind in faults]
    if not dropped:
        return names, None, remarks
    kept = arrays.where(pc.invert(arrays.marked(pa.concat_arrays(dropped), len(names))))
    return pc.take(names, kept), kept, remarks


def _is_string_table(sheet: Sheet) -> bool:
    """Its keys are no row names: they keep their spaces, and their letter case counts."""
    return (sheet.first_header or "").lower() == "key" and "sourcestring" in map(str.lower, sheet.headers)


def _faults(sheet: Sheet, names: Array) -> Iterator[tuple[str, Array]]:
    if names is not sheet.keys:
        changed = pc.not_equal(names, pc.ascii_trim_whitespace(sheet.keys))
        yield "renamed", pc.and_not(changed, pc.match_substring_regex(sheet.keys, f"{COMMENT}|{GARBLED}"))
    empty, folded = pc.equal(names, text("")), arrays.fold(names)
    yield "empty-key", empty
    yield "none-key", (none := pc.equal(folded, text("none")))
    if len(pc.unique(folded)) < len(folded):
        # Names that a code page garbled look alike, and need not be.
        unsure = pc.or_(pc.or_(empty, none), pc.match_substring(names, GARBLED))
        twice = pc.and_not(_seen_before(names), unsure)
        yield "duplicate-key", twice
        yield "case-key", pc.and_not(_seen_before(folded), pc.or_(unsure, twice))


def _seen_before(names: Array) -> Array:
    return pc.not_equal(arrays.look_up(names, names), pa.arange(0, len(names)))


def _remarks(sheet: Sheet, names: Array, kind: str, rows: list[int]) -> Iterator[Remark]:
    says, advice = _WORDING[kind]
    lines = sheet.lines(rows) if sheet.lines else [None] * len(rows)
    for name, key, line in zip(arrays.values_at(names, rows), arrays.values_at(sheet.keys, rows), lines, strict=True):
        yield Remark(kind, says.format(shorten(name)), advice, kind in DROPPING, name or None, value=key, line=line)
