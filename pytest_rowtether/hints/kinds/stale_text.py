"""A number that is edited while the row's text goes on giving the old one."""

import re
from collections.abc import Iterator

import pyarrow.compute as pc

from pytest_rowtether.habits.columns import Column, Content, columns_in
from pytest_rowtether.hints.edited import EditedTable
from pytest_rowtether.hints.kind import HintKind
from pytest_rowtether.hints.slip import Slip, slip_at
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.cells import scalars

_STALE = "In {rows}, {field} went from {old} to {value}, but {text_field} still says {text:quoted}."

_NUMBER = re.compile(r"(?<![0-9A-Za-z_.{])([0-9]+(?:\.[0-9]+)?)(\s?%)?(?![0-9_}])")
_MOST_EDITS = 1000
_PROSE = 3
"""The fewest words of a text that describes its row. A shorter one is a name, such as Potion 2."""


def _find(edited: EditedTable) -> Iterator[Slip]:
    table = edited.table
    for each in (each for each in edited.columns if each.earlier and each.column.is_amount):
        positions = arrays.where(pc.is_valid(each.old_numbers))[:_MOST_EDITS].to_pylist()
        rows = each.column.cells.rows_of(positions)
        if not rows:
            continue
        columns = [column for field in table.fields for column in columns_in(table, field, arrays.integers(sorted(set(rows))))]
        texts = _by_row([column for column in columns if column.content is Content.TEXT and not column.is_label])
        amounts = _by_row([column for column in columns if column.content is Content.NUMBER])
        olds, news = (arrays.values_at(numbers, positions) for numbers in (each.old_numbers, each.column.numbers))
        for at, row, old, new in zip(positions, rows, olds, news, strict=True):
            # A number that the row still has elsewhere may be the one that the text means.
            if new is None or old in (0, 1) or any(_are_close(old, other) for _, other in amounts.get(row, ())):
                continue
            for path, text in texts.get(row, ()):
                said = _numbers_in(text)
                if any(_are_close(old, number) for number in said) and not any(_are_close(new, number) for number in said):
                    yield slip_at(each.column, [at], _STALE, support=len(table), old=each.old_shown(at), text_field=path, text=text)
                    break


def _by_row(columns: list[Column]) -> dict:
    found: dict = {}
    for column in columns:
        values = column.numbers if column.content is Content.NUMBER else scalars.words(column.cells)
        for row, value in zip(column.rows.to_pylist(), values.to_pylist(), strict=True):
            if value:
                found.setdefault(row, []).append((column.path, value))
    return found


def _numbers_in(text: str) -> list[float]:
    """25% gives both 25 and 0.25."""
    if text.isascii() and len(text.split()) < _PROSE:
        return []
    return [float(digits) / scale for digits, percent in _NUMBER.findall(text) for scale in ((1, 100) if percent else (1,))]


def _are_close(one: float, other: float) -> bool:
    return abs(abs(one) - abs(other)) <= abs(one) * 1e-6


KIND = HintKind("stale-text", worth=1, in_table=_find)
