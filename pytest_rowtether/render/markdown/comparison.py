"""The sections on what a change does to the tables and the profile."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from pytest_rowtether.render import changes, hints
from pytest_rowtether.render.coverage import measures
from pytest_rowtether.render.markdown.escaping import Link, code, codes, linked, name, prose, row_in
from pytest_rowtether.render.markdown.layout import Section
from pytest_rowtether.results.comparison import ChangedCell, Comparison, Hint, ProfileChange, TableChange
from pytest_rowtether.spelling import count_of
from pytest_rowtether.unreal.paths import short_name

_MOST_FIELDS = 30

_AddedRow = tuple[TableChange, str, list[tuple[str, str]]]


def change_sections(report: Comparison, link: Link) -> Iterator[Section]:
    tables = report.tables
    yield Section(hints.TITLE, (), [report.hints], partial(_hint, link), counted=False)
    yield Section("Changed tables", (), [tables], partial(_table, link))
    cells = [[(table, cell) for cell in changes.alike_cells(table)] for table in tables]
    yield Section("Changed cells", ("Row", "Change"), cells, partial(_cell, link), weight=lambda item: len(item[1]))
    added = [[(table, *row) for row in changes.added_rows(table)] for table in tables]
    is_all = all(len(table.added_values) == len(table.added_rows) for table in tables)
    yield Section("Values of added rows" if is_all else "Values of the first added rows", (), added, _added_row, 0)
    yield Section("Changes to the profile", (), [report.profile_changes], _profile_change)


def _hint(link: Link, hint: Hint) -> list[str]:
    table = linked(name(short_name(hint.table_path)), link(hint.file, hint.line) if hint.file else None)
    offer = f" · the game rule {code(rule)} would enforce it" if (rule := hints.offered_rule(hint)) else ""
    return [f"<b>{table}</b> — {prose(hint.message)}<br><sub>{code(hint.kind)}{offer}</sub>"]


def _added_row(item: _AddedRow) -> list[str]:
    table, row, values = item
    shown = [f"{name(field)}: {code(value)}" for field, value in values[:_MOST_FIELDS]]
    others = [f"<em>and {count_of(len(values) - len(shown), 'more field')}</em>"] if values[len(shown) :] else []
    return [f"{row_in(table.table_path, row)}<br>{' · '.join(shown + others) or '<em>all empty</em>'}"]


def _table(link: Link, table: TableChange) -> list[str]:
    url = link(table.file, None) if table.file and table.change != "removed" else None
    lists = " · ".join(f"{title}: {codes(names, 5)}" for title, names in changes.named_changes(table))
    label = linked(name(short_name(table.table_path)), url)
    lines = [
        f"<b>{label}</b> — {changes.describe(table)}",
        *(f"⚠️ {prose(each)}" for each in changes.alerts(table)),
        lists,
    ]
    return ["<br>".join(filter(None, lines))]


def _cell(link: Link, item: tuple[TableChange, list[ChangedCell]]) -> list[str]:
    table, (cell, *others) = item
    url = link(table.file, cell.line) if table.file and cell.line else None
    rows = linked(f"<b>{name(cell.row)}</b>", url) + (
        f", {codes([each.row for each in others], 4, name)}" if others else ""
    )
    label = name(short_name(table.table_path)) + (", if imported" if table.change == "previewed" else "")
    return [f"{rows}<br><sub>{label}</sub>", _edits(cell.field, cell.before, cell.after, 60)]


def _profile_change(change: ProfileChange) -> list[str]:
    return [_edits(change.property, change.before, change.after, 160)]


def _edits(path: str, before: Any, after: Any, width: int) -> str:
    edits, others = changes.edits(path, before, after, width)
    lines = [f"{code(member, 160)}: {_value(old, width)} → {_value(new, width)}" for member, old, new in edits]
    return "<br>".join(lines + ([f"<em>and {count_of(others, 'more difference')}</em>"] if others else []))


def _value(text: str | None, width: int) -> str:
    return code(text, width) if text else f"<em>{'absent' if text is None else 'empty'}</em>"


def totals_section(report: Comparison) -> Section:
    before, after = measures(report.before), measures(report.after)
    rows: list[Sequence[str]] = [("Version", code(report.before.source), code(report.after.source))]
    rows += [(what, before[what], value if value == before[what] else f"**{value}**") for what, value in after.items()]
    return Section("Totals, before and after", ("", "Before:", "After:"), [rows], tuple, 0, counted=False)
