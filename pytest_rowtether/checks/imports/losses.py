"""Whether data that an import lost is still missing from the asset. Someone may have put it back by hand."""

import re
from collections.abc import Iterator

import pyarrow.compute as pc

from pytest_rowtether.checks.imports.cell_faults import not_a_class
from pytest_rowtether.checks.imports.unreadable import UnreadableCell
from pytest_rowtether.checks.source_pairs import Cause, Pairing
from pytest_rowtether.memo import remembered
from pytest_rowtether.spelling import nearest, quoted
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.cells.decoding import decode, show
from pytest_rowtether.tables.cells.equality import canonical, is_zero
from pytest_rowtether.tables.cells.scalars import NUMBER, words
from pytest_rowtether.tables.table import Remark
from pytest_rowtether.tables.text.agreement import Mismatch, mismatches
from pytest_rowtether.tables.text.encoding import GARBLED
from pytest_rowtether.tables.text.importing import MisspeltColumn
from pytest_rowtether.tables.text.ragged import SURPLUS
from pytest_rowtether.tables.text.row_names import DROPPING, row_name
from pytest_rowtether.unreal.values import NUMBERS, Kind, Unknown


def asset_lacks(pair: Pairing, remark: Remark) -> bool:
    """For a remark that loses data, on the very file that the asset imported."""
    if isinstance(remark, MisspeltColumn):
        return _column_is_missing(pair, remark)
    if isinstance(remark, UnreadableCell):
        return _value_is_missing(pair, remark)
    if remark.kind in SURPLUS:
        key = arrays.fold_word(row_name(remark.row or ""))
        return key not in _rows_only_in_asset(pair)
    if remark.kind == "shifted-row":
        return row_name(remark.row or "") not in _edited_rows(pair)
    if remark.kind in DROPPING:  # They can have been put back only under other names.
        return len(_rows_only_in_asset(pair)) < len(pair.rows_noted(*DROPPING))
    if remark.kind == "layout":
        return pair.import_failed()
    if remark.kind == "code-page":
        return _is_garbled(pair)
    # A field that the struct has since lost leaves an unknown column behind.
    return remark.kind not in ("unknown-column", "spreadsheet")


@remembered
def _rows_only_in_asset(pair: Pairing) -> set[str]:
    return set(pc.take(pair.stored.keys(), pair.difference.removed).to_pylist())


@remembered
def _edited_rows(pair: Pairing) -> set[str]:
    return {cell.row for cell in pair.changed_cells() if Cause.DRIFT in cell.causes}


@remembered
def _miswritten(pair: Pairing) -> dict[str, dict[int, Mismatch]]:
    """By field and by row of the source, the first part that cannot be read, beside what the asset holds there."""
    found: dict[str, dict[int, Mismatch]] = {}
    for cell in pair.changed_cells():
        if part := cell.causes.get(Cause.MISWRITTEN):
            found.setdefault(cell.change.field, {})[cell.change.after_row] = part
    return found


def _column_is_missing(pair: Pairing, remark: MisspeltColumn) -> bool:
    type, rows = pair.stored.fields[remark.meant], pair.stored_rows()
    stored = decode(pair.stored.cells(remark.meant).subset(pc.drop_null(rows)))
    written = decode(Cells(pc.fill_null(pc.filter(remark.cells, pc.is_valid(rows)), arrays.text("")), type))
    differing = [old for old, new in zip(stored, written, strict=True) if any(mismatches(old, new, type))]
    return bool(differing) and (pair.is_uniform(remark.meant) or not any(canonical(old, type) for old in differing))


def _value_is_missing(pair: Pairing, remark: UnreadableCell) -> bool:
    field, row = str(remark.field), pair.stored_rows().slice(remark.position, 1)
    if row.null_count or field not in pair.stored.fields:
        return False
    if remark.meant is not None:
        type = pair.written.fields[field]
        [stored], [meant] = (
            decode(pair.stored.cells(field).subset(row)),
            decode(Cells(arrays.strings([remark.meant]), type)),
        )
        return any(mismatches(stored, meant, type))
    part = _miswritten(pair).get(field, {}).get(remark.position)
    return part is not None and (_is_left_by_import(part) or _hide_one_default(pair, field))


@remembered
def may_be_former_default(pair: Pairing, field: str, spelling: str) -> bool:
    """Whether a cell that names no entry of its enum may spell the first entry as it was named at the import.

    Several rows then have that spelling, none has the entry's present name, and it is no slip for another entry.
    """
    if not (entries := list(dict.fromkeys(pair.written.fields[field].choices.values()))):
        return False
    parts = _miswritten(pair).get(field, {}).values()
    stored = [part.stored for part in parts if isinstance(part.written, Unknown) and part.written.trace == spelling]
    is_named = entries[0] in pc.unique(words(pair.written.cells(field))).to_pylist()
    is_default = len(stored) > 1 and all(each == entries[0] for each in stored)
    return is_default and not is_named and not nearest(spelling, entries[1:], 75)


def _is_left_by_import(part: Mismatch) -> bool:
    """Whether the asset holds what the engine stores for a value that it cannot read."""
    stored, type = part.stored, part.type
    if type.kind in NUMBERS and isinstance(part.written, Unknown):
        start = re.match(r"[+-]?[0-9]+" if type.kind is Kind.INT else NUMBER, part.written.trace.strip())
        if start and not any(mismatches(stored, float(start[0]), type)):
            return True
    if type.default is not None:
        return canonical(stored, type) == canonical(type.default, type) or (type.kind in NUMBERS and not stored)
    return is_zero(stored) or stored == next(iter(type.choices.values()), None)


@remembered
def _hide_one_default(pair: Pairing, field: str) -> bool:
    """Whether several cells that cannot be read were all stored alike, where no file shows the default."""
    parts = list(_miswritten(pair)[field].values())
    held = {canonical(part.stored, part.type) for part in parts}
    written = {canonical(part.written) for part in parts}
    return len(held) == 1 < len(written) and all(part.type.default is None for part in parts)


def _is_garbled(pair: Pairing) -> bool:
    """Whether the asset holds question marks or U+FFFD, which the engine leaves for what it cannot decode."""
    columns = [pair.stored.names, *(pair.stored.cells(name).raw for name in pair.stored.fields)]
    if any(GARBLED.encode() in arrays.content(column) for column in columns):
        return True
    parts = [cell.causes[Cause.GARBLED] for cell in pair.changed_cells() if Cause.GARBLED in cell.causes]
    in_cells = any(show(part.stored).count("?") > show(part.written).count("?") for part in parts)
    return in_cells or any("?" in name for name in _rows_only_in_asset(pair))


def lost_references(pair: Pairing) -> Iterator[Remark]:
    """The paths in a source for which the import stored None."""
    for cell in pair.changed_cells():
        field = cell.change.field
        if part := cell.causes.get(Cause.NOT_A_CLASS):
            yield not_a_class(field, str(part.written), part.stored == "None", cell.row, cell.line)
        elif part := cell.causes.get(Cause.UNRESOLVED):
            path = str(part.written)
            says = f"{field} names {quoted(path)}, which is not in the project, so the import stored None."
            yield Remark("unresolved", says, "Correct the path, and reimport.", True, cell.row, field, path, cell.line)
