"""A spreadsheet's row of totals, at the foot of a CSV file."""

import math
import re

import pyarrow.compute as pc

from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.cells import scalars
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.table import Remark
from pytest_rowtether.tables.text.grid import Grid

_LABEL = (
    r"(?i)(?:grand|sub)?[ -]?(?:totals?|totale|totaal|sum|summe|gesamt|ergebnis|suma|summa|soma|razem|toplam"
    r"|итого?|всего|合計|総計|合计|总计|總計|합계|총계):?"
)
_SUSPECT = "This looks like a spreadsheet's row of totals"


def take_totals(grid: Grid, key: int) -> list[Remark]:
    """The engine imports such a row if it has a name. One with none is dropped here, since nothing is lost with it."""
    last = len(grid.records) - 1
    if last < 1:
        return []
    name = grid.columns[key][last].as_py().strip()
    if name and not re.fullmatch(_LABEL, name):
        return []
    if not _holds_totals([column for index, column in enumerate(grid.columns) if index != key], bool(name)):
        return []
    [line] = grid.lines([last])
    if name:
        return [Remark("totals", f"{_SUSPECT}, and the engine imports it as a row.", "Delete it.", row=name, line=line)]
    grid.drop(arrays.integers([last]))
    return [Remark("totals", f"{_SUSPECT}. The engine drops it, since it has no name.", "Delete it.", line=line)]


def _holds_totals(columns: list[Array], is_labelled: bool) -> bool:
    """With a label, one sum or one gap is enough. With none, every number must be a sum of several."""
    feet = [column[-1].as_py().strip() for column in columns]
    numeric = [column for column, foot in zip(columns, feet, strict=True) if re.fullmatch(scalars.NUMBER, foot)]
    if not numeric:
        return False
    if is_labelled:
        gaps = (not foot and column[-2].as_py() for column, foot in zip(columns, feet, strict=True))
        return any(gaps) or any(map(_ends_in_sum, numeric))
    words = [foot for foot in feet if foot and not re.fullmatch(f"{scalars.NUMBER}|{_LABEL[4:]}", foot, re.IGNORECASE)]
    return not words and len(numeric[0]) > 2 and all(map(_ends_in_sum, numeric))


def _ends_in_sum(column: Array) -> bool:
    numbers = scalars.numbers(Cells(column))
    total, above = numbers[-1].as_py(), pc.sum(numbers[:-1]).as_py()
    return bool(total and above) and math.isclose(total, above, rel_tol=1e-4)
