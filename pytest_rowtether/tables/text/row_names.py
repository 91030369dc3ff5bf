"""Turns the keys of a text file into row names, and drops the rows that the engine would drop."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array, text
from pytest_rowtether.tables.table import Remark
from pytest_rowtether.tables.text.sheet import Sheet

_REMOVED = " \"',\t\r\n"


def row_name(key: str) -> str:
    return re.sub(f"[{_REMOVED}]", "", key)


def import_names(sheet: Sheet) -> tuple[Array, Array | None, list[Remark]]:
    """The row names; which of the sheet's rows they belong to, if not to all; and what happened on the way."""
    names, remarks = sheet.keys, []

    def remark(mask: Array, kind: str, message: str, loses_data: bool = False) -> None:
        if mask.true_count:
            rows = arrays.where(mask)
            lines = sheet.lines(rows) if sheet.lines else [None] * len(rows)
            for name, key, line in zip(
                names.take(rows).to_pylist(), sheet.keys.take(rows).to_pylist(), lines, strict=True
            ):
                remarks.append(Remark(kind, message.format(name=name), loses_data, name or None, None, key, line))

    keys = arrays.content(names)
    if any(byte in keys for byte in _REMOVED.encode()):
        names = pc.replace_substring_regex(names, f"[{_REMOVED}]", "")
        changed = pc.not_equal(names, pc.ascii_trim_whitespace(sheet.keys))
        remark(
            changed,
            "renamed",
            'The engine removes spaces, quotes and commas from row names, so this row is "{name}". Refer to it so.',
        )

    dropped = pc.equal(names, text(""))
    remark(dropped, "empty-key", "The row has no name, so the engine drops it. Name it, or delete it.", True)
    folded = arrays.fold(names)
    remark(
        pc.equal(folded, text("none")),
        "none-key",
        '"{name}" is the empty name to the engine, which may drop the row. Rename it.',
    )
    if arrays.repeated(folded).true_count:
        twice, alike = (pc.and_not(_seen_before(spelling), dropped) for spelling in (names, folded))
        remark(
            twice,
            "duplicate-key",
            'An earlier row is also named "{name}", so the engine drops this one. Rename it, or delete it.',
            True,
        )
        message = (
            'An earlier row differs from "{name}" only in letter case, so the engine may drop this one. Rename it.'
        )
        remark(pc.and_not(alike, twice), "case-key", message)
        dropped = pc.or_(dropped, twice)
    if not dropped.true_count:
        return names, None, remarks
    kept = arrays.where(pc.invert(dropped))
    return names.take(kept), kept, remarks


def _seen_before(names: Array) -> Array:
    return pc.not_equal(arrays.look_up(names, names), pa.arange(0, len(names)))
