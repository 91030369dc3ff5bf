"""Suggests the row that a broken reference was meant to name."""

import re
from functools import cached_property

import pyarrow.compute as pc

from pytest_rowtether.results.fault import Fix
from pytest_rowtether.spelling import NearNames
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.cells.causes import spreadsheet_damage
from pytest_rowtether.tables.cells.scalars import NUMBER
from pytest_rowtether.tables.table import Table
from pytest_rowtether.tables.text.row_names import row_name

_DIGITS = re.compile("0*([0-9]+)")
_CANDIDATES = 2000


class NearRows(NearNames):
    """It knows that `007` may be meant by `7`, and that `wolf_3` is no misspelling of `wolf_2`."""

    def __init__(self, table: Table) -> None:
        super().__init__(table.names)
        self._table = table

    def fix(self, name: str) -> Fix | None:
        row = self.to(name)
        if damage := spreadsheet_damage(name, row or ""):
            advice = '{damage}. Did you mean "{replacement}"?' if row else "{damage}."
            return Fix(advice, {"damage": damage[0].upper() + damage[1:]}, row)
        if row and row_name(name).lower() == row.lower():
            return Fix('The row is named "{replacement}", with no spaces or quotes; write it so.', replacement=row)
        return Fix('Did you mean "{replacement}"?', replacement=row) if row else None

    def _search(self, name: str) -> str | None:
        table, key = self._table, arrays.fold_word(name)
        if re.fullmatch("[0-9]{1,20}", key):
            padded = pc.filter(table.names, pc.equal(pc.ascii_ltrim(table.keys(), "0"), arrays.text(key.lstrip("0"))))
            if len(padded):
                return str(pc.min(padded))
        if re.fullmatch(NUMBER, key[:100]):
            return None
        return _only_slip(key, *(self._all if len(table) <= _CANDIDATES else _in_order(self._sharing_a_half(key))))

    @cached_property
    def _all(self) -> tuple[list[str], list[str]]:
        return _in_order(self._table.names.to_pylist())

    def _sharing_a_half(self, key: str) -> list[str]:
        """One slip leaves one half of a name intact."""
        table, half = self._table, len(key) // 2
        names = pc.filter(table.names, pc.ends_with(table.keys(), key[half:]))
        names = names if len(names) else pc.filter(table.names, pc.starts_with(table.keys(), key[:half]))
        return list(names.sort()[:_CANDIDATES].to_pylist())


def _in_order(rows: list[str]) -> tuple[list[str], list[str]]:
    """As they are spelled, and in lower case."""
    rows.sort()
    return rows, list(map(str.lower, rows))


def _only_slip(key: str, rows: list[str], lowered: list[str]) -> str | None:
    """The nearest row, unless another is as near."""
    from rapidfuzz import fuzz, process

    found = process.extract(key[:200].lower(), lowered, scorer=fuzz.ratio, score_cutoff=60, limit=2)
    nearest = (rows[position] for _, score, position in found if score == found[0][1])
    slips = [row for row in nearest if _may_be_a_slip(key, arrays.fold_word(row))]
    return slips[0] if len(slips) == 1 else None


def _may_be_a_slip(key: str, row: str) -> bool:
    """Sharing a word is not enough, as `CopperWire` and `CopperPickaxe` do, and any numbers have to agree."""
    from rapidfuzz.distance import OSA

    own, other = _DIGITS.findall(key), _DIGITS.findall(row)
    if own and other and own != other:
        return False
    unshared = [word for word in key.split("_") if word not in row.split("_")]
    return key in row or row in key or OSA.distance(key[:200], row[:200]) <= max(2, len("_".join(unshared)) // 4)
