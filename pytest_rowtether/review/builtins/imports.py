"""`import`: what the engine drops or garbles when it imports a text file."""

import re
from collections.abc import Iterator
from dataclasses import replace

import pyarrow.compute as pc

from pytest_rowtether.project.sources import Hash
from pytest_rowtether.review.builtins.pairing import Pairing, pairing
from pytest_rowtether.review.judgement import quoted, shown_values
from pytest_rowtether.review.outcome import Outcome
from pytest_rowtether.review.results import State
from pytest_rowtether.review.subject import Scope
from pytest_rowtether.spelling import count_of
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array, remembered
from pytest_rowtether.tables.cells import causes, scalars
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.cells.decoding import decode, show
from pytest_rowtether.tables.cells.equality import first_unknown
from pytest_rowtether.tables.table import Remark, Table
from pytest_rowtether.tables.text.encoding import GARBLED
from pytest_rowtether.tables.text.row_names import row_name
from pytest_rowtether.unreal.values import NUMBERS, Kind

_MISSING_COMMA = re.compile(r"\S\s+\w+\s*=")
_DAMAGED_KEY = f"^(?:{causes.SPREADSHEET_ERROR}|{causes.SPREADSHEET_DATE}|{causes.SPREADSHEET_EXPONENT})$"
_LITERAL = (Kind.STRING, Kind.TEXT, Kind.UNTYPED)


def check_import(scope: Scope, table: Table, outcome: Outcome, limit: int | None) -> None:
    pair = pairing(scope, table)
    written = pair.written if pair else None if table.exact else table
    if written is not None:
        for remark in [*_remarks(written), *(_unresolved(pair) if pair else [])]:
            lost = remark.loses_data and (pair is None or (pair.hash is Hash.SAME and _asset_lacks(pair, remark)))
            severity = scope.profile.builtins.get("import", "Error" if lost else "Warning")
            assert severity != "Off"
            message = remark.message + (
                " The asset was imported from this file, and lacks that data." if lost and pair else ""
            )
            about = f"{remark.value or ''}" if remark.row is None else ""
            outcome.add(
                State.FAIL,
                remark.kind,
                message,
                (written.file, remark.line),
                remark.row,
                remark.field,
                remark.value,
                about=about,
                severity=severity,
            )
    outcome.settle_by_findings(applies=written is not None)


def _asset_lacks(pair: Pairing, remark: Remark) -> bool:
    """Someone may have repaired the asset by hand."""
    if remark.kind == "surplus":
        return pair.stored.find_row(row_name(remark.row or "")) is None
    if remark.kind == "layout":
        return bool(len(pair.difference.added))
    if remark.kind == "code-page":
        garbled = (change for change in pair.difference.cells if GARBLED in show(change.after))
        return any("?" in show(change.before) for change in garbled) or _holds_garbled(pair.stored)
    return remark.kind != "unknown-column"  # A field that the struct has since lost leaves one behind.


def _holds_garbled(table: Table) -> bool:
    return any(GARBLED.encode() in arrays.content(table.cells(name).raw) for name in table.fields)


def _unresolved(pair: Pairing) -> Iterator[Remark]:
    changes = [(change, lost[0]) for change in pair.difference.cells if (lost := pair.unresolved(change))]
    rows = arrays.integers([change.after_row for change, _ in changes])
    for (change, path), name, (_, line) in zip(
        changes, pair.written.names.take(rows).to_pylist(), pair.written.places(rows), strict=True
    ):
        written = pair.written.cells(change.field).raw[change.after_row].as_py()
        hint = (
            f"A class field needs the class, {path}_C."
            if "Blueprint'" in written and not path.endswith("_C")
            else "Correct the path, and reimport."
        )
        message = f"{change.field} names {quoted(path)}, which did not resolve, so the import stored None. {hint}"
        yield Remark("unresolved", message, True, name, change.field, path, line)


@remembered
def _remarks(table: Table) -> list[Remark]:
    found = [*table.remarks, *_damaged_keys(table)]
    padded: list[Remark] = []
    for name in table.fields:
        cells = table.cells(name)
        found += _unreadable_cells(table, name, cells)
        padded += _padded_cells(table, name, cells)
    if padded and not any(remark.kind == "padding" for remark in found):
        where = ", ".join(str(remark.field) for remark in padded[:5]) + (
            f" and {count_of(len(padded) - 5, 'more column')}" if padded[5:] else ""
        )
        found.append(
            replace(
                padded[0],
                message=f"Cells of {where} have spaces around their values, which the engine keeps or trips over. Remove them.",
            )
        )
    return found


def _at(table: Table, rows: Array) -> Iterator[tuple[str, int | None]]:
    return zip(table.names.take(rows).to_pylist(), (line for _, line in table.places(rows)), strict=True)


def _damaged_keys(table: Table) -> Iterator[Remark]:
    keys = arrays.content(table.names)
    if any(mark in keys for mark in b"#-/.+"):
        rows = arrays.where(pc.match_substring_regex(table.names, _DAMAGED_KEY))
        # A table whose every key is a date is a calendar.
        for name, line in _at(table, rows) if len(rows) < max(len(table), 2) else []:
            yield Remark(
                "spreadsheet",
                f"The row is named {quoted(name)}: {causes.spreadsheet_damage(name)}.",
                row=name,
                value=name,
                line=line,
            )


def _unreadable_cells(table: Table, field: str, cells: Cells) -> Iterator[Remark]:
    if cells.kind in (*_LITERAL, Kind.NAME):
        if cells.may_hold("#"):
            rows = arrays.where(pc.match_substring_regex(cells.text(), f"^{causes.SPREADSHEET_ERROR}$"))
            for (name, line), value in zip(_at(table, rows), shown_values(cells, rows), strict=True):
                yield Remark(
                    "spreadsheet",
                    f"{field} is {quoted(value)}: {causes.spreadsheet_damage(value)}.",
                    False,
                    name,
                    field,
                    value,
                    line,
                )
        return
    suspects = arrays.where(scalars.numbers(cells).is_null() if cells.kind in NUMBERS else cells.text().is_valid())
    unknowns = [first_unknown(value) for value in decode(cells.subset(suspects))]
    faults = [
        (row, unknown) for row, unknown in zip(suspects.to_pylist(), unknowns, strict=True) if unknown and unknown.trace
    ]
    for (_, unknown), (name, line) in zip(faults, _at(table, arrays.integers([row for row, _ in faults])), strict=True):
        lost = (
            cells.kind not in NUMBERS
            and not unknown.trace.startswith("(")
            and bool(_MISSING_COMMA.search(unknown.trace))
        )
        cause = "a comma is missing, and the members after it are lost" if lost else unknown.cause
        message = f"{field} holds {quoted(unknown.trace)}, which the engine will not import as written: {cause}."
        yield Remark("unreadable-cell", message, lost, name, field, unknown.trace[:500], line)


def _padded_cells(table: Table, field: str, cells: Cells) -> list[Remark]:
    """Prose may well end in a space. A single word is a name or a number, where it does harm."""
    if cells.kind in (Kind.STRING, Kind.TEXT) or cells.trimmed().equals(cells.raw):
        return []
    rows = arrays.where(pc.match_substring_regex(cells.raw, r"^\s+\S+\s*$|^\S+\s+$"))[:1]
    return [Remark("padding", "", row=name, field=field, line=line) for name, line in _at(table, rows)]
