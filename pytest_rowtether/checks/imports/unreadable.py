"""Cells of a text file that their fields cannot take."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.rules.judgement import VALUE_LENGTH
from pytest_rowtether.spelling import quoted, shorten
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array, text
from pytest_rowtether.tables.cells import compound, scalars
from pytest_rowtether.tables.cells.causes import SPREADSHEET_ERROR
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.cells.compound import HIDDEN_DEFAULT
from pytest_rowtether.tables.cells.decoding import decode
from pytest_rowtether.tables.table import Remark, Table
from pytest_rowtether.tables.text.refusals import EXPONENT_INSIDE
from pytest_rowtether.unreal.syntax import UNKNOWN
from pytest_rowtether.unreal.values import NUMBERS, UNTYPED, FieldType, Kind, Pairs, Unknown, Value

_MISSING_COMMA = re.compile(r"(?<=[^\s,(])\s++(?=\w++\s*+=)")
_READ_AS_MEANT = rf"(?i){scalars.NUMBER}f|[+-]?(?:inf|infinity|nan.*)"
_WITHOUT_OWN_SYNTAX = r"(?:Vector|Rotator|Transform|Quat|LinearColor|IntPoint|IntVector)\w*"


@dataclass(frozen=True)
class UnreadableCell(Remark):
    position: int = 0
    meant: str | None = None
    """The cell text that its author had in mind, where that is plain."""


def unreadable_cells(table: Table, field: str, parts: list[Cells]) -> Iterator[Remark]:
    """`parts` are the field's cells, and then all the values inside them."""
    rows = pa.concat_arrays([arrays.integers([]), *map(_unreadable_rows, parts)])
    if not len(rows):
        return
    rows = pc.unique(rows).sort()
    cells = parts[0].subset(rows)
    found = zip(rows.to_pylist(), table.named_rows(rows), decode(cells), cells.raw.to_pylist(), strict=True)
    for position, (name, line), value, raw in found:
        if not (faults := list(_faults(value, cells.type))):
            continue
        unknown, type = max(faults, key=lambda fault: _is_lost(*fault))
        shown, cause, meant = shorten(unknown.trace or raw, VALUE_LENGTH), unknown.cause, None
        if unknown is not value and _MISSING_COMMA.search(shorten(unknown.trace, VALUE_LENGTH)):
            cause, meant = "a comma is missing, and the member after it is lost", _MISSING_COMMA.sub(",", raw)
        elif cause == EXPONENT_INSIDE:
            meant = unknown.trace
        says = f"{field} holds {quoted(shown)}, which the engine will not import as written: {cause}."
        yield UnreadableCell(
            "unreadable-cell", says, "", _is_lost(unknown, type), name, field, shown, line, position, meant
        )


def _unreadable_rows(part: Cells) -> Array:
    if part.kind is Kind.UNTYPED and part.parent is None:
        refused = pc.starts_with(part.raw, UNKNOWN + EXPONENT_INSIDE) if part.may_hold(UNKNOWN) else None
        return arrays.integers([]) if refused is None else arrays.where(refused)
    if part.kind in NUMBERS:
        values = scalars.numbers(part)
    elif part.kind is Kind.BOOL:
        values = scalars.truths(part)
    elif part.kind in (Kind.ENUM, Kind.TAG) or (part.kind in scalars.NO_FREE_TEXT and part.may_hold("#")):
        values = scalars.words(part)
    else:
        values = part.text()
    if not values.null_count:
        return arrays.integers([])
    written = pc.not_equal(part.raw, text(compound.default_text(part.type)))
    return part.rows_at(arrays.where(pc.and_(pc.is_null(values), written)))


def _faults(value: Value, type: FieldType, is_whole: bool = True) -> Iterator[tuple[Unknown, FieldType]]:
    """Each part that is written and cannot be read, with the type that it should have."""
    if isinstance(value, Unknown):
        # A whole cell with no trace is past a limit of ours, which is nothing to the engine.
        if value.trace or not (is_whole or value == HIDDEN_DEFAULT):
            yield value, type
    elif isinstance(value, dict):
        for name, member in value.items():
            yield from _faults(member, type.members.get(name, UNTYPED), False)
    elif isinstance(value, list):
        for element in value:
            yield from _faults(element, type.element or UNTYPED, False)
    elif isinstance(value, Pairs):
        for key, element in value.entries:
            yield from _faults(key, type.key or UNTYPED, False)
            yield from _faults(element, type.element or UNTYPED, False)


def _is_lost(unknown: Unknown, type: FieldType) -> bool:
    """False where the engine may read what we cannot: `1.5f`, or a C++ struct that has a syntax of its own."""
    cell = unknown.trace.strip()
    if type.kind in NUMBERS:
        return not re.fullmatch(_READ_AS_MEANT, cell)
    is_struct = type.kind is Kind.STRUCT or type.name == "GameplayTagContainer"
    if not is_struct or cell.startswith("(") or re.fullmatch(SPREADSHEET_ERROR, cell):
        return True
    is_blueprint = any(member.stored_name for member in type.members.values())
    return is_blueprint or type.is_handle or bool(re.fullmatch(_WITHOUT_OWN_SYNTAX, type.name))
