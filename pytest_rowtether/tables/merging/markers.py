"""Writes Git's conflict markers around some rows of a table's text."""

from collections.abc import Mapping
from typing import NamedTuple

from pytest_rowtether.tables.text.editing.part import Part
from pytest_rowtether.tables.text.editing.table_text import TableText


class Choice(NamedTuple):
    """The text of a row as each side would have it. None if that side has no such row."""

    ours: str | None
    theirs: str | None


def with_markers(table: TableText, choices: Mapping[Part, Choice], size: int) -> str:
    """The text with a choice in place of some rows. Keeping one side of each leaves a valid file."""
    inside, line_end, comma = table.inside, table.line_end, table.delimiter
    assert inside is not None
    # Commas lean towards the last row that is certain, so that leaving a row out leaves no comma behind.
    certain = [index for index, row in enumerate(inside.items) if None not in choices.get(row, ())]
    pivot = certain[-1] if certain else len(inside.items) - 1
    pieces, space = [inside.opening.rstrip()], inside.opening[len(inside.opening.rstrip()) :]
    follows_marker = False
    for index, row in enumerate(inside.items):
        before, after = comma * (index > pivot), comma * (index < pivot)
        if follows_marker and line_end[-1] not in space:
            space = line_end + space
        if follows_marker := row in choices:
            above, found, indent = space.rpartition(line_end[-1])
            ours, theirs = ([] if text is None else [indent + before + text + after] for text in choices[row])
            lines = [f"{'<' * size} ours", *ours, "=" * size, *theirs, f"{'>' * size} theirs"]
            pieces += above + found if found or not any(pieces) else line_end, line_end.join(lines)
        else:
            pieces += space, str(row), after
        space = (row.gap or inside.gap).replace(comma, "", 1)
    needs_break = follows_marker and not inside.closing.startswith(("\r", "\n"))
    return "".join(pieces) + line_end * needs_break + inside.closing
