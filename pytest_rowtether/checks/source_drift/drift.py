"""Reports what a reimport would change in an asset."""

from collections.abc import Iterator
from itertools import chain

import pyarrow.compute as pc

from pytest_rowtether.checks.source_drift import wording
from pytest_rowtether.checks.source_pairs import Cause, DriftedCell, Pairing, pairing
from pytest_rowtether.memo import remembered
from pytest_rowtether.project.sources import Hash
from pytest_rowtether.results.fault import Code, Fault
from pytest_rowtether.results.review import State
from pytest_rowtether.rules.judgement import VALUE_LENGTH, shown_values
from pytest_rowtether.rules.outcome import Outcome
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.spelling import quoted, shorten
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.cells.causes import spreadsheet_damage
from pytest_rowtether.tables.cells.decoding import decode, show
from pytest_rowtether.tables.cells.equality import first_unknown, is_zero
from pytest_rowtether.tables.table import Table
from pytest_rowtether.tables.text.encoding import GARBLED
from pytest_rowtether.tables.text.importing import hides_default, majority
from pytest_rowtether.tables.text.ragged import SURPLUS
from pytest_rowtether.tables.text.row_names import row_name
from pytest_rowtether.unreal.values import Kind

_SHARED_START = 40
_CONTEXT = 30


def report_drift(scope: Scope, table: Table, outcome: Outcome) -> bool:
    """Returns whether the table was compared with a source."""
    pair = pairing(scope, table)
    if pair is None or pair.import_failed():  # `import` has then said all that there is to say.
        return False
    hiding = [field for field, type in pair.written.fields.items() if hides_default(type) and field in table.fields]
    for fault in chain(_added(pair), _removed(pair), _cells(pair), *(_resets(pair, field) for field in hiding)):
        outcome.report(fault)
    return True


def _fault(
    pair: Pairing,
    code: Code,
    row: str | None,
    line: int | None,
    field: str | None = None,
    new: str = "",
    **details: object,
) -> Fault:
    """`new` is what a reimport would write in the cell."""
    fault = Fault(code, pair.written.file, line, row, field, about=new, details=details)
    if code.state is State.FAIL:
        fault.value = shorten(new, VALUE_LENGTH) if code.kind == "cell" else None
        fault.severity = "Error" if pair.hash is Hash.CHANGED else "Warning"
        fault.fix = None if code.advice else wording.BY_HASH[pair.hash]
    return fault


def _noted(pair: Pairing, *kinds: str) -> set[str]:
    return {row_name(row).lower() for row in pair.rows_noted(*kinds)}


def _damage(written: str, stored: str) -> str:
    damage = "" if spreadsheet_damage(stored) else spreadsheet_damage(written, stored)
    return damage and f" ({damage})"


def _added(pair: Pairing) -> Iterator[Fault]:
    dropped = _noted(pair, "short-row", "shifted-row") if pair.hash is Hash.SAME else set()
    removed = pc.take(pair.stored.names, pair.difference.removed).to_pylist()
    by_digits = {name.lstrip("0"): name for name in removed if name.isdigit()}
    for name, line in pair.written.named_rows(pair.difference.added):
        if GARBLED not in name and name.lower() not in dropped:
            damage = _damage(name, by_digits.get(name.lstrip("0"), ""))
            yield _fault(pair, wording.ROW_ADDED, name, line, damage=damage)


def _removed(pair: Pairing) -> Iterator[Fault]:
    dropped, has_comments = _noted(pair, *SURPLUS), bool(pair.rows_noted("comment"))
    has_garbled = GARBLED.encode() in arrays.content(pair.written.names)
    for name in pc.take(pair.stored.names, pair.difference.removed).to_pylist():
        is_comment = has_comments and name.startswith(("#", "//"))
        is_garbled = has_garbled and ("?" in name or not name.isascii())
        if not (is_comment or is_garbled or name.lower() in dropped):
            yield _fault(pair, wording.ROW_REMOVED, name, None)


def _cells(pair: Pairing) -> Iterator[Fault]:
    for cell in pair.changed_cells():
        if GARBLED in cell.row or _is_left_to_default(pair, cell):
            continue
        field = cell.change.field
        if Cause.DRIFT in cell.causes:
            before, after = show(cell.change.before), show(cell.change.after)
            damage = _damage(pair.written.cells(field).trimmed()[cell.change.after_row].as_py(), before)
            is_key = field.lower() == "name" and after == cell.row and pair.written.file.lower().endswith(".json")
            shown = {"before": _contrast(before, after), "after": _contrast(after, before), "damage": damage}
            yield _fault(
                pair, wording.FILLED_BY_KEY if is_key else wording.CELL, cell.row, cell.line, field, after, **shown
            )
        elif part := cell.causes.get(Cause.RESOLVABLE):
            yield _fault(pair, wording.RESOLVABLE, cell.row, cell.line, field, str(part.written))
        elif part := cell.causes.get(Cause.UNKNOWN):
            side = "asset" if first_unknown(part.stored) else "source"
            unknown = first_unknown([part.stored, part.written])
            assert unknown is not None
            yield _fault(pair, wording.UNREADABLE, cell.row, cell.line, field, side=side, cause=unknown.cause)


@remembered
def _unwritten(pair: Pairing, field: str) -> Array:
    """For each row of the source, whether it gives the field no value."""
    assert pair.written.written is not None
    return pc.is_null(pair.written.written(field))


@remembered
def _presumed_default(pair: Pairing, field: str) -> str | None:
    """What most of the rows that the source gives no value hold in the asset."""
    rows = pc.drop_null(pc.filter(pair.stored_rows(), _unwritten(pair, field)))
    return majority(pc.take(pair.stored.cells(field).raw, rows))


def _is_left_to_default(pair: Pairing, cell: DriftedCell) -> bool:
    """Whether the cell differs only if the struct's default is what we take it for."""
    field = cell.change.field
    type, unwritten = pair.written.fields[field], _unwritten(pair, field)
    if not unwritten[cell.change.after_row].as_py():
        return False
    if type.default is not None:  # The engine is thought to read a blank float as zero, whatever its default.
        return type.kind in (Kind.FLOAT, Kind.DOUBLE) and field in pair.written.given and cell.change.before == 0
    if hides_default(type):
        return True
    held = pair.stored.cells(field).raw[cell.change.before_row].as_py()
    return field not in pair.written.given and held == _presumed_default(pair, field)


def _resets(pair: Pairing, field: str) -> Iterator[Fault]:
    """The rows that a reimport would reset. All with no value get one default, so those that differ change."""
    rows = arrays.where(pc.and_(_unwritten(pair, field), pc.is_valid(pair.stored_rows())))
    no_column = field not in pair.written.given
    if not len(rows) or pair.written.preserves:
        return
    held, default = pair.stored.cells(field).subset(pc.take(pair.stored_rows(), rows)), _presumed_default(pair, field)
    odd = arrays.where(pc.is_valid(held.raw) if default is None else pc.not_equal(held.raw, arrays.text(default)))
    for (name, line), value in zip(
        pair.written.named_rows(pc.take(rows, odd)), shown_values(held, odd.to_pylist()), strict=True
    ):
        yield _fault(pair, wording.RESET, name, line, field, held=value)
    [first] = decode(held.subset(arrays.integers([0])))
    if not (len(odd) or no_column or is_zero(first)):
        [(_, line)] = pair.written.named_rows(rows[:1])
        yield _fault(pair, wording.MAY_BE_DEFAULT, None, line, field, rows=len(rows), held=show(first))


def _contrast(value: str, other: str) -> str:
    """Quote a long value from where it starts to differ."""
    differences = (index for index, (one, two) in enumerate(zip(value, other, strict=False)) if one != two)
    same = next(differences, min(len(value), len(other)))
    return quoted(value if same < _SHARED_START else "…" + value[same - _CONTEXT :])
