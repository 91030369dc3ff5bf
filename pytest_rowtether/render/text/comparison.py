"""A comparison at the terminal."""

from collections.abc import Iterator
from typing import Any

from pytest_rowtether.comparison.results import Classification, Comparison, RemovedKey, TableChange
from pytest_rowtether.render import changes
from pytest_rowtether.render.coverage import measures
from pytest_rowtether.render.grouping import place
from pytest_rowtether.render.text.findings import findings
from pytest_rowtether.render.text.lines import Line, Styled, bold, dim, more, names, section, sentences
from pytest_rowtether.render.wording import by_classification
from pytest_rowtether.spelling import count_of
from pytest_rowtether.unreal.paths import short_name

_MOST = 30
_MOST_CELLS = 120
"""Shared equally among the tables."""
_MOST_CONSUMERS = 10


def comparison(report: Comparison) -> Iterator[Line]:
    found = by_classification(report)
    yield [dim(f"Baseline: {report.before.source}. Candidate: {report.after.source}.")]
    yield ""
    yield from section("New findings", findings(found[Classification.NEW]))
    yield from section("Hidden by the change to the profile", findings(report.baseline_profile_findings))
    yield from section("Removed keys", _removed_keys(report))
    yield from section("Changed tables", _tables(report))
    yield from section("Profile changes", _profile(report))
    yield from section("Resolved", findings(found[Classification.RESOLVED], 10, past=True))
    yield from section("Not observed", findings(found[Classification.NOT_OBSERVED], 10, past=True))
    yield from section("Coverage", _coverage(report))


def closing(report: Comparison) -> Iterator[Line]:
    yield from section("Notes", sentences(report.notes))
    yield from section("Concerns", sentences(report.concerns))


def _removed_keys(report: Comparison) -> Iterator[Line]:
    keys = [(table, key) for table in report.tables for key in table.removed_keys]
    for table, key in sorted(keys, key=lambda pair: not pair[1].consumers)[:_MOST]:
        yield from _removed_key(table, key)
    yield from more(len(keys), _MOST, "of these")


def _removed_key(table: TableChange, key: RemovedKey) -> Iterator[Line]:
    yield [
        f"{short_name(table.table_path)} ",
        Styled(key.row, "bold red"),
        ", likely renamed to " if key.renamed_to else "",
        Styled(key.renamed_to or "", "bold green"),
        f": still named in {count_of(len(key.consumers), 'place')}" if key.consumers else "",
    ]
    if key.note:
        yield f"  {key.note.strip()}"
    for consumer in key.consumers[:_MOST_CONSUMERS]:
        where = Styled(f"  {place(consumer.file, consumer.line)}", "cyan")
        yield [where, bold(f"  {consumer.row}" if consumer.row else ""), f"  {consumer.field or ''}"]
    yield from more(len(key.consumers), _MOST_CONSUMERS, "of these", "  ")


def _tables(report: Comparison) -> Iterator[Line]:
    tables = report.tables[:_MOST]
    most_cells = min(_MOST, _MOST_CELLS // (sum(bool(table.changed_cells) for table in tables) or 1))
    for index, table in enumerate(tables):
        if index:
            yield ""
        yield [bold(short_name(table.table_path)), f"  {changes.describe(table)}", dim(f"  {table.file or ''}")]
        for emptied in table.emptied_fields[:_MOST]:
            yield [Styled(f"  {emptied.field} was emptied or reset in {count_of(emptied.rows, 'row')}", "yellow")]
        yield from (f"  {title}: {names(some)}" for title, some in changes.named_changes(table))
        shown = changes.alike_cells(table)[:most_cells]
        for cells in shown:
            rows, cell = names([cell.row for cell in cells], 3), cells[0]
            yield from _edits(f"  {rows}  ", cell.field, cell.before, cell.after, 60)
        yield from more(len(table.changed_cells), sum(map(len, shown)), "changed cells", "  ")
    yield from more(len(report.tables), _MOST, "tables")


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


def _coverage(report: Comparison) -> Iterator[Line]:
    before, after = measures(report.before), measures(report.after)
    for name, value in after.items():
        yield [f"{name:16}", dim(value) if value == before[name] else f"{before[name]} -> {value}"]
    if not report.cells_compared:
        yield "Cells were not compared: a saved report holds none."
