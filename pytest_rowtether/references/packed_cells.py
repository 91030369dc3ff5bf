"""Recognises cells that pack several names, or names with amounts, as `wood:2|stone:1` does."""

import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from pytest_rowtether.rules import packing
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.unreal.values import Kind

_PACKED = re.compile(r"[\w. -]+(?:([:=*])[\d. ]+)?(?:([|;,+])[\w. :=*|;,+-]*)?")
_LONGEST = 2000


class Packing(NamedTuple):
    """The settings of a column rule that would unpack some cells."""

    split: str = ""
    extract: str = ""

    def unpack(self, cells: Cells) -> Cells:
        parts = packing.split(cells, self.split, ()) if self.split else cells
        return packing.extract(parts, self.extract, ()) if self.extract else parts


def packing_of(cells: Cells, values: Collection[str]) -> Packing | None:
    """`values` are different ones of the cells. Most must have the shape, and some a separator or an amount."""
    shapes = [
        shape.groups("") for value in sorted(values) if len(value) < _LONGEST and (shape := _PACKED.fullmatch(value))
    ]
    if cells.kind is Kind.INT or len(shapes) * 2 <= len(values):
        return None
    amount, split = (Counter(filter(None, marks)).most_common(1) for marks in zip(*shapes, strict=True))
    split = [] if cells.many else split  # The elements of a real list are not packed again.
    found = Packing(split[0][0] if split else "", f"^([^{amount[0][0]}]+)" if amount else "")
    return found if any(found) else None
