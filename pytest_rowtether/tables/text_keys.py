"""The keys of a table's localisable texts, on which their translations hang."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import pyarrow.compute as pc

from pytest_rowtether.memo import remembered
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import FALSE
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.cells.walk import Values, can_hold, walk
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.syntax import unescape
from pytest_rowtether.unreal.values import Kind

KEYED = "NSLOCTEXT"
QUOTED = r'\s*"((?:[^"\\]|\\.)*)"\s*'
_KEYED_TEXT = re.compile(rf"{KEYED}\s*\({QUOTED},{QUOTED},{QUOTED}[,)]", re.DOTALL)
_PACKAGE_MARK = re.compile(r"\s*\[[^\[\]]*\]$")
_KINDS = (Kind.TEXT, Kind.UNTYPED)


class KeyedText(NamedTuple):
    namespace: str
    """Without the package's own mark in brackets, which is dropped when texts are gathered for translation."""
    key: str
    wording: str


class KeyChanges(NamedTuple):
    fields: list[str]
    cells: int


def read_keyed(text: str) -> KeyedText | None:
    match = _KEYED_TEXT.match(text)
    if match is None or not match[2]:
        return None
    return KeyedText(_PACKAGE_MARK.sub("", unescape(match[1])), unescape(match[2]), unescape(match[3]))


def text_fields(table: Table) -> list[str]:
    """Those that can hold a text."""
    return [name for name, type in table.fields.items() if can_hold(type, _KINDS)]


@remembered
def texts_in(table: Table, field: str) -> list[Values]:
    """The texts at each place in a column. With no types, other strings may be among them."""
    return list(_texts(table.keyed_cells(field), field))


def _texts(column: Cells, field: str) -> Iterator[Values]:
    if column.kind is Kind.UNTYPED and not column.may_hold("("):
        return
    if column.kind is Kind.UNTYPED and not pc.starts_with(column.trimmed(), "(").true_count:
        yield Values(field, column)  # Searching a column of texts for texts would take as long as checking them.
    else:
        yield from walk(column, field, _KINDS, "LOCT")


def key_changes(before: Table, after: Table) -> KeyChanges:
    """The cells in which a text kept its wording and got another key, so that its translations are lost."""
    counts: dict[str, int] = {}
    old_fields = set(text_fields(before))
    for field in text_fields(after) if before is not after else ():
        if (old_field := before.find_field(field)) is None or old_field not in old_fields:
            continue
        old, new = before.keyed_cells(old_field), after.keyed_cells(field)
        if not new.may_hold("(") or (old.raw.equals(new.raw) and before.names.equals(after.names)):
            continue
        earlier = pc.take(old.raw, arrays.look_up(after.keys(), before.keys()))
        changed = arrays.where(pc.fill_null(pc.not_equal(earlier, new.raw), FALSE))
        old_keys = _keys(Cells(pc.take(earlier, changed), old.type, exact=old.exact))
        new_keys = _keys(Cells(pc.take(new.raw, changed), new.type, exact=new.exact))
        rows = {text[0] for text, keys in new_keys.items() if keys.isdisjoint(old_keys.get(text, keys))}
        if rows:
            counts[field] = len(rows)
    return KeyChanges(list(counts), sum(counts.values()))


def _keys(column: Cells) -> dict[tuple[int, str], set[tuple[str, str]]]:
    """The namespaces and keys of each row and wording."""
    found: dict[tuple[int, str], set[tuple[str, str]]] = {}
    for _, cells in _texts(column, ""):
        rows = cells.rows_of(list(range(len(cells))))
        for row, text in zip(rows, map(read_keyed, cells.trimmed().to_pylist()), strict=True):
            if text:
                found.setdefault((row, text.wording), set()).add((text.namespace, text.key))
    return found
