"""A number that is edited while the row's text goes on giving the old one."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import pyarrow.compute as pc

from pytest_rowtether.habits.columns import Content, columns_in
from pytest_rowtether.hints.edited import EditedTable
from pytest_rowtether.hints.kind import HintKind
from pytest_rowtether.hints.slip import Slip, slip_at
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.cells import scalars
from pytest_rowtether.tables.table import Table

_STALE = "In {rows}, {field} went from {old} to {value}, but {text_field} still says {text:quoted}."

_NUMBER = re.compile(r"(?<![0-9A-Za-z_.{])([0-9]{1,15}(?:\.[0-9]+)?)(\s?%)?(?![0-9_}])")
_MOST_EDITS = 300
"""In one column."""
_PROSE = 3
"""The fewest words of a text that describes its row. A shorter one is a name, such as Potion 2."""


class _Row(NamedTuple):
    texts: list[tuple[str, str]]
    """Each with its field."""
    numbers: list[float]


def _find(edited: EditedTable) -> Iterator[Slip]:
    amounts = [each for each in edited.columns if each.earlier and each.column.is_amount]
    edits = {each: arrays.where(pc.is_valid(each.old_numbers))[:_MOST_EDITS].to_pylist() for each in amounts}
    rows = _read_rows(edited.table, {row for each, at in edits.items() for row in each.column.cells.rows_of(at)})
    for each, positions in edits.items():
        olds, news = (arrays.values_at(numbers, positions) for numbers in (each.old_numbers, each.column.numbers))
        for at, row, old, new in zip(positions, each.column.cells.rows_of(positions), olds, news, strict=True):
            if new is not None and (stale := _stale_text(rows[row], old, new)):
                details = {"old": each.old_shown(at), "text_field": stale[0], "text": stale[1]}
                yield slip_at(each.column, [at], _STALE, support=len(edited.table), habit=None, others=(), **details)


def _read_rows(table: Table, positions: set[int]) -> dict[int, _Row]:
    found: dict[int, _Row] = defaultdict(lambda: _Row([], []))
    wanted = arrays.integers(sorted(positions))
    for column in (column for field in table.fields if positions for column in columns_in(table, field, wanted)):
        if column.content is Content.NUMBER:
            for row, number in zip(column.rows.to_pylist(), column.numbers.to_pylist(), strict=True):
                found[row].numbers.append(number or 0)
        elif column.content is Content.TEXT and not column.is_label:
            for row, text in zip(column.rows.to_pylist(), scalars.words(column.cells).to_pylist(), strict=True):
                found[row].texts.append((column.path, text or ""))
    return found


def _stale_text(row: _Row, old: float, new: float) -> tuple[str, str] | None:
    if old in (0, 1) or _is_among(old, row.numbers):  # The text may mean something else by it.
        return None
    said = ((field, text, _numbers_in(text)) for field, text in row.texts)
    return next(((field, text) for field, text, own in said if _is_among(old, own) and not _is_among(new, own)), None)


def _numbers_in(text: str) -> list[float]:
    """25% gives both 25 and 0.25."""
    if text.isascii() and len(text.split()) < _PROSE:
        return []
    found = _NUMBER.findall(text)
    return [*(float(digits) for digits, _ in found), *(float(digits) / 100 for digits, percent in found if percent)]


def _is_among(number: float, others: list[float]) -> bool:
    """Whatever the sign, since a text gives that in words."""
    return any(math.isclose(abs(number), abs(other), rel_tol=1e-6) for other in others)


KIND = HintKind("stale-text", worth=1, in_table=_find)
