"""Merges the columns of three versions of a CSV file: those that a side added, deleted, moved or renamed."""

from collections.abc import Iterator

from pytest_rowtether.tables.merging.three_way import Spot, are_same, merged_order
from pytest_rowtether.tables.text.editing.csv_text import HEADER, CsvText
from pytest_rowtether.tables.text.editing.part import Part

_ZEROS = {"0", "0.0", "0.000000", "false", "none", "()"}


def follow_renames(base: CsvText, side: CsvText) -> None:
    """Gives a new column the key of a deleted one, if it holds most of that one's values.

    Two columns that are 0 or False throughout have that much in common by chance.
    """
    for old in [field for field in base.fields if field not in side.fields]:
        values = _filled_cells(base, old)
        for new in [field for field in side.fields if field not in base.fields]:
            shared = values & _filled_cells(side, new)
            if len(shared) * 2 > len(values) and {text.lower() for _, text in shared} - _ZEROS:
                side.fields[side.fields.index(new)] = old
                break


def merge_columns(base: CsvText, ours: CsvText, theirs: CsvText) -> None:
    """Gives ours the merged columns. Those that are new to it are left blank."""
    old, *sides = (dict.fromkeys(version.fields) for version in (base, ours, theirs))
    kept = {field for side in sides for field in side if field not in old or all(field in each for each in sides)}
    if (fields := merged_order(old, sides[0], sides[1], kept)) != ours.fields:
        ours.set_columns(fields)


def edits_of_deleted_columns(base: CsvText, ours: CsvText, theirs: CsvText) -> Iterator[Spot[Part]]:
    """The values that one side wrote into a column which the other side deleted."""
    tables = Spot[Part](base, ours, theirs)
    for keeper, deleter in (ours, theirs), (theirs, ours):
        deleted = [field for field in base.fields if field in keeper.fields and field not in deleter.fields]
        # A new row has nothing to lose with the column, unless the column was replaced.
        is_replaced = not set(deleter.fields) <= set(base.fields)
        for key in keeper.members if deleted else ():
            rows = [version.members.get(key) for version in (base, ours, theirs)]
            if key != HEADER and (key in deleter.members if rows[0] else is_replaced):
                for field in deleted:
                    old, our, their = (row and row.cells.get(field) for row in rows)
                    if (cell := our or their) and not cell.is_blank and not are_same(old, cell):
                        yield Spot(old, our, their, (key, field), Spot(rows[0], rows[1], rows[2], (key,), tables))


def _filled_cells(table: CsvText, field: str) -> set[tuple[str, str]]:
    position = table.fields.index(field)
    rows = ((key, row) for key, row in table.members.items() if key != HEADER)
    return {(key, cell.text) for key, row in rows for cell in row.items[position : position + 1] if cell.text}
