"""Cells of a text file that the engine would not import as their author meant."""

import re
from collections.abc import Iterator
from dataclasses import replace

import pyarrow.compute as pc

from pytest_rowtether.checks.imports.unreadable import unreadable_cells
from pytest_rowtether.memo import remembered
from pytest_rowtether.rules.judgement import VALUE_LENGTH
from pytest_rowtether.spelling import listing, quoted, shorten
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array, text
from pytest_rowtether.tables.cells import compound, scalars
from pytest_rowtether.tables.cells.causes import (
    SPREADSHEET_DATE,
    SPREADSHEET_ERROR,
    SPREADSHEET_EXPONENT,
    spreadsheet_damage,
)
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.table import ROW_NAME, Remark, Table
from pytest_rowtether.tables.text.headers import misspelling_of
from pytest_rowtether.tables.text.importing import TextTable
from pytest_rowtether.unreal.paths import field_key
from pytest_rowtether.unreal.values import WORDS, Kind

_LONG_NUMBER = r"E\+0*(?:1[1-9]|[2-9][0-9]|[1-9][0-9][0-9])"  # A spreadsheet abridges from twelve digits up.
_FRACTION = r"[+-]?[0-9]*\.[0-9]+"


@remembered
def cell_faults(table: Table) -> list[Remark]:
    found = list(_spreadsheet_faults(table, ROW_NAME))
    for field, type in table.fields.items():
        if type.kind in WORDS:
            found += _spreadsheet_faults(table, field)
        if type.kind is Kind.UNTYPED:
            found += unreadable_cells(table, field, [_own_cells(table, field)])
        elif type.kind not in WORDS:
            parts = list(_parts(_own_cells(table, field)))
            found += unreadable_cells(table, field, parts)
            found += _exponents(table, field, parts[0]) if parts else ()
            found += [remark for part in parts for remark in _out_of_bounds(table, field, part)]
            found += [remark for part in parts for remark in _misspelt_members(table, field, part)]
    if not any(remark.kind == "padding" for remark in table.remarks):
        found += _padding(table)
    return found


def _own_cells(table: Table, field: str) -> Cells:
    """A field's cells, without those that an import takes over from the asset."""
    if not (isinstance(table, TextTable) and table.preserves and table.written and field in table.fields):
        return table.cells(field)
    type = table.fields[field]
    return Cells(pc.fill_null(table.written(field), text(compound.default_text(type))), type)


def _spreadsheet_faults(table: Table, field: str) -> Iterator[Remark]:
    cells = _own_cells(table, field)
    for rows in _damaged_rows(cells, is_key=field == ROW_NAME):
        lost = bool(len(rows)) and _are_errors_among_numbers(cells, rows)
        for (name, line), value in zip(table.named_rows(rows), pc.take(cells.text(), rows).to_pylist(), strict=True):
            subject, about = ("The row's name", None) if field == ROW_NAME else (field, field)
            says = f"{subject} is {quoted(value)}: {spreadsheet_damage(value)}."
            yield Remark("spreadsheet", says, "", lost, name, about, value, line)


def _are_errors_among_numbers(cells: Cells, rows: Array) -> bool:
    """With no types, a column whose other cells are all numbers is taken for a field of numbers."""
    if cells.kind is not Kind.UNTYPED or not cells.text()[rows[0].as_py()].as_py().startswith("#"):
        return False
    numbers = len(cells) - scalars.numbers(cells).null_count
    return bool(numbers and numbers + len(rows) == pc.not_equal(cells.text(), text("")).true_count)


def _damaged_rows(cells: Cells, is_key: bool) -> Iterator[Array]:
    """The rows with each sort of damage. A search is skipped unless the column holds a byte that it needs."""

    def matching(pattern: str) -> Array:
        return pc.match_substring_regex(cells.text(), f"^(?:{pattern})$")

    if cells.may_hold("#"):
        yield arrays.where(matching(SPREADSHEET_ERROR))
    if cells.kind is Kind.TEXT:
        return
    # Among fractions, an exponent is just a number.
    if cells.may_hold("+") and not (cells.kind is Kind.UNTYPED and matching(_FRACTION).true_count):
        yield arrays.where(pc.and_(matching(SPREADSHEET_EXPONENT), matching(f".*{_LONG_NUMBER}")))
    if cells.kind is not Kind.UNTYPED and arrays.bytes_among(cells.raw, b"-/."):
        dates = matching(SPREADSHEET_DATE)
        others = pc.and_not(pc.not_equal(cells.text(), text("")), dates).true_count
        if others >= (1 if is_key else dates.true_count):  # Else it is a calendar.
            yield arrays.where(dates)


def _parts(cells: Cells) -> Iterator[Cells]:
    """The cells, and all that their type says is in them."""
    if not len(cells):
        return
    yield cells
    if cells.kind is Kind.ARRAY:
        below = [compound.elements(cells)]
    elif cells.kind is Kind.MAP:
        below = list(compound.entries(cells))
    else:
        below = [compound.member(cells, name) for name in cells.type.members]
    for part in below:
        yield from _parts(part)


def _exponents(table: Table, field: str, part: Cells) -> Iterator[Remark]:
    """Whole numbers with an exponent, which the engine is thought to read only as far as their first non-digit."""
    if part.kind is not Kind.INT or not arrays.bytes_among(part.raw, b"eE"):
        return
    marked = pc.match_substring(part.text(), "e", ignore_case=True)
    found = arrays.where(pc.and_(marked, pc.is_valid(scalars.numbers(part))))
    values = pc.take(part.text(), found).to_pylist()
    for (name, line), value in zip(table.named_rows(part.rows_at(found)), values, strict=True):
        cause = spreadsheet_damage(value) if re.search(_LONG_NUMBER, value) else ""
        says = f"{field} holds {quoted(value)}, and the engine may read only its first digits"
        says += f": {cause or 'write the whole number out'}."
        yield Remark("spreadsheet", says, "", bool(cause), name, field, shorten(value, VALUE_LENGTH), line)


def _out_of_bounds(table: Table, field: str, part: Cells) -> Iterator[Remark]:
    """Whole numbers that their field is too small for. The engine stores some other number."""
    if not (bounds := part.type.bounds):
        return
    values, least, most = scalars.numbers(part), bounds[0], bounds[-1]
    found = arrays.where(pc.or_(pc.less(values, float(least)), pc.greater(values, float(most))))
    if not len(found):
        return
    written = pc.take(part.text(), found).to_pylist()
    for (name, line), value in zip(table.named_rows(part.rows_at(found)), written, strict=True):
        if "e" not in value.lower():  # An exponent has a remark of its own.
            says = f"{field} holds {quoted(value)}, which does not fit: it takes {least:,} to {most:,}."
            yield Remark("unreadable-cell", says, "", True, name, field, shorten(value, VALUE_LENGTH), line)


def _misspelt_members(table: Table, field: str, part: Cells) -> Iterator[Remark]:
    """Members that nearly have a real one's name. Other unknown ones may be left from an older struct."""
    if part.kind is not Kind.STRUCT or not part.type.members:
        return
    codes, written = part.items().names()
    members = {field_key(name): name for name in part.type.members}
    for code, spelling in enumerate(written):
        meant = spelling and field_key(spelling) not in members and misspelling_of(spelling, members.values(), 80)
        if meant:
            owners = pc.filter(part.items().owners, pc.equal(codes, arrays.integer(code)))
            lacking = pc.filter(owners, pc.invert(pc.take(compound.has_member(part, meant), owners)))
            says = f"{field} has no member {quoted(spelling)}, so the engine ignores it."
            for name, line in table.named_rows(part.rows_at(lacking)):
                yield Remark("misspelt-member", says, f'Did you mean "{meant}"?', False, name, field, spelling, line)


def _padding(table: Table) -> list[Remark]:
    """One remark for the file, at the first padded cell."""
    found = [remark for field in table.fields for remark in _first_padded(table, field)]
    fields = listing([str(remark.field) for remark in found], most=5)
    says = f"Cells of {fields} have spaces around their values, which the engine keeps or trips over."
    return [replace(remark, says=says, advice="Remove them.") for remark in found[:1]]


def _first_padded(table: Table, field: str) -> list[Remark]:
    """The first padded cell of one word, which is a name or a number. Prose may well end in a space."""
    if table.fields[field].kind in (Kind.STRING, Kind.TEXT):
        return []
    cells = _own_cells(table, field)
    if cells.trimmed().equals(cells.raw):
        return []
    rows = arrays.where(pc.match_substring_regex(cells.raw, r"^\s+\S+\s*$|^\S+\s+$"))[:1]
    return [Remark("padding", "", row=name, field=field, line=line) for name, line in table.named_rows(rows)]


def not_a_class(field: str, path: str, lost: bool, row: str, line: int | None) -> Remark:
    says = f"{field} names a Blueprint where its class is needed, so an import stores None."
    return Remark("not-a-class", says, f"Write {path}_C.", lost, row, field, path, line)
