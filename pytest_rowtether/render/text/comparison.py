"""What a change does to the tables and the profile, at the terminal."""

from collections.abc import Iterator
from typing import Any

from pytest_rowtether.render import changes, hints
from pytest_rowtether.render.text.lines import Line, Styled, bold, dim, more, names, section
from pytest_rowtether.results.comparison import Comparison, Hint, TableChange
from pytest_rowtether.spelling import count_of, shorten
from pytest_rowtether.unreal.paths import short_name

_MOST = 30
_MOST_CELLS = 120
"""Shared equally among the tables."""
_FEW_ADDED_ROWS = 3
"""Without -v, only so many added rows of a table show their values."""


def changes_made(report: Comparison, verbose: bool) -> Iterator[Line]:
    yield from section(hints.TITLE, (line for hint in report.hints for line in _hint(hint)))
    yield from section("Changed tables", _tables(report, verbose))
    yield from section("Changes to the profile", _profile(report))


def _hint(hint: Hint) -> Iterator[Line]:
    yield [bold(short_name(hint.table_path)), "  ", Styled(hint.message, "yellow")]
    place = f"{hint.file}:{hint.line}" if hint.line else hint.file
    offer = f"; the game rule `{rule}` would enforce it" if (rule := hints.offered_rule(hint)) else ""
    yield [dim(f"  {place}  [{hint.kind}]{offer}")]


def _tables(report: Comparison, verbose: bool) -> Iterator[Line]:
    tables = report.tables[:_MOST]
    most_cells = min(_MOST, _MOST_CELLS // (sum(bool(table.changed_cells) for table in tables) or 1))
    for table in tables:
        yield [bold(short_name(table.table_path)), f"  {changes.describe(table)}", dim(f"  {table.file or ''}")]
        yield from ([Styled(f"  {alert}", "yellow")] for alert in changes.alerts(table))
        yield from _names_and_added_values(table, verbose)
        shown = changes.alike_cells(table)[:most_cells]
        for cells in shown:
            rows, cell = names([cell.row for cell in cells], 3), cells[0]
            yield from _edits(f"  {rows}  ", cell.field, cell.before, cell.after, 60)
        yield from more(len(table.changed_cells), sum(map(len, shown)), "changed cells", "  ")
    yield from more(len(report.tables), _MOST, "tables")


def _names_and_added_values(table: TableChange, verbose: bool) -> Iterator[Line]:
    rows = [(row, values) for row, values in changes.added_rows(table) if values]
    shown = rows if verbose else rows[:_FEW_ADDED_ROWS]
    for title, some in changes.named_changes(table):
        if title != changes.ADDED_ROWS or not set(some) <= {row for row, _ in shown}:
            yield f"  {title}: {names(some)}"
    for row, values in shown:
        text = ", ".join(f"{field}={value}" for field, value in values)
        yield [Styled(f"  + {row}", "green"), dim(f"  {text if verbose else shorten(text, 160)}")]
    if len(shown) < len(rows):
        yield [dim("  ... -v shows the values of more added rows")]


def _profile(report: Comparison) -> Iterator[Line]:
    for change in report.profile_changes[:_MOST]:
        yield from _edits("", change.property, change.before, change.after, 160)
    yield from more(len(report.profile_changes), _MOST, "of these")
    if report.profile_changed and not report.profile_changes:
        yield "The profile is not the baseline's."


def _edits(lead: str, path: str, before: Any, after: Any, width: int) -> Iterator[Line]:
    edits, others = changes.edits(path, before, after, width)
    for edit in edits:
        yield [lead, f"{edit.path}: ", _value(edit.before, "red"), " -> ", _value(edit.after, "green")]
    if others:
        yield [lead, dim(f"{path}: {count_of(others, 'more difference')}")]


def _value(text: str | None, colour: str) -> Styled:
    if not text:
        return dim("(absent)" if text is None else "(empty)")
    return Styled(text if text == text.strip() else f'"{text}"', colour)
