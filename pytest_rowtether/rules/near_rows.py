"""Suggests the row that a broken reference was meant to name."""

import re

import pyarrow.compute as pc

from pytest_rowtether.memo import remembered
from pytest_rowtether.results.fault import Fix
from pytest_rowtether.spelling import nearest_folded
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.cells.causes import spreadsheet_damage
from pytest_rowtether.tables.cells.scalars import NUMBER
from pytest_rowtether.tables.table import Table
from pytest_rowtether.tables.text.row_names import row_name

_DIGITS = re.compile("0*([0-9]+)")
_CANDIDATES = 2000
_COMPARISONS = 2_000_000
"""Searching stops after this many, or a table full of broken references would take quadratic time."""


@remembered
def _all_keys(table: Table) -> list[str]:
    keys: list[str] = table.keys().to_pylist()
    return keys


class NearRows:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._fixes: dict[str, Fix | None] = {}

    def fix(self, name: str) -> Fix | None:
        if name not in self._fixes and (not self._fixes or len(self._fixes) * len(self._table) < _COMPARISONS):
            self._fixes[name] = self._search(name)
        return self._fixes.get(name)

    def _search(self, name: str) -> Fix | None:
        row = _nearest(self._table, arrays.fold_word(name))
        if damage := spreadsheet_damage(name, row or ""):
            advice = '{damage}. Did you mean "{replacement}"?' if row else "{damage}."
            return Fix(advice, {"damage": damage[0].upper() + damage[1:]}, row)
        if row and row_name(name).lower() == row.lower():
            return Fix('The row is named "{replacement}", with no spaces or quotes; write it so.', replacement=row)
        return Fix('Did you mean "{replacement}"?', replacement=row) if row else None


def _is_another_number(key: str, row: str) -> bool:
    """Whether two names have different numbers, as `wolf_3` and `wolf_2` do. That is no misspelling."""
    own, other = _DIGITS.split(key), _DIGITS.split(arrays.fold_word(row))
    return bool(own[1:] and other[1:]) and own[1::2] != other[1::2]


@remembered
def _nearest(table: Table, key: str) -> str | None:
    if re.fullmatch("[0-9]{1,20}", key):
        padded = arrays.where(pc.equal(pc.ascii_ltrim(table.keys(), "0"), arrays.text(key.lstrip("0"))))
        if len(padded):
            return str(table.names[padded[0].as_py()])
    if re.fullmatch(NUMBER, key[:100]):
        return None
    row = _most_alike(table, key)
    return row if row and _may_be_a_slip(key, arrays.fold_word(row)) and not _is_another_number(key, row) else None


def _may_be_a_slip(key: str, row: str) -> bool:
    """Sharing a word is not enough: `CopperWire` is no misspelling of `CopperPickaxe`."""
    from rapidfuzz.distance import OSA

    return key in row or row in key or OSA.distance(key[:200], row[:200]) <= max(2, len(key) // 4)


def _most_alike(table: Table, key: str) -> str | None:
    if len(table) <= _CANDIDATES:
        position = nearest_folded(key, _all_keys(table))
        return None if position is None else str(table.names[position])
    # One slip leaves one half of a name intact.
    half = len(key) // 2
    rows = arrays.where(pc.ends_with(table.keys(), key[half:]))[:_CANDIDATES]
    rows = rows if len(rows) else arrays.where(pc.starts_with(table.keys(), key[:half]))[:_CANDIDATES]
    position = nearest_folded(key, pc.take(table.keys(), rows).to_pylist())
    return None if position is None else str(table.names[rows[position].as_py()])
