"""Reports what a reimport would change in an asset."""

from dataclasses import dataclass, replace

import pyarrow.compute as pc

from pytest_rowtether.checks.source_pairs import Cause, DriftedCell, Pairing, pairing
from pytest_rowtether.memo import remembered
from pytest_rowtether.project.history import Edits, edits_to_asset_alone
from pytest_rowtether.project.sources import Hash
from pytest_rowtether.results.review import Severity, State
from pytest_rowtether.rules.judgement import VALUE_LENGTH, shown_values
from pytest_rowtether.rules.outcome import Outcome
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.spelling import count_of, quoted, shorten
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

_ADVICE = {
    Hash.SAME: "The asset was edited in the editor; make the same change in {} to keep it.",
    Hash.NOT_RECORDED: "No import is on record, so make the two agree or delete {} if it is not used.",
    Hash.CHANGED: "{} is not the file that was imported; find out which is newer before you reimport.",
}
_CHANGED_ALONE = "This change edits {} but not the asset, which is what ships; reimport it and commit the asset."
_ASSET_ALONE = "This change alters the table but not this file. Make the same change here, or export over it."
_FILLED_BY_KEY = "In JSON the row's name also fills this field; rename the field, or set another Import Key Field."
_RESOLVABLE = "Either that asset was added after the import, or the field was cleared in the editor."
_SHARED_START = 40
_CONTEXT = 30


@dataclass
class _Report:
    pair: Pairing
    outcome: Outcome
    severity: Severity
    advice: str
    edits: Edits | None
    """What this change did to the asset, if it left a source alone that is not the one imported."""

    def drift(
        self, kind: str, effect: str, row: str, line: int | None, field: str | None = None, value: str | None = None
    ) -> None:
        # Which rows a reimport would reset depends on what the others hold.
        is_edit = self.edits is not None and self.edits.touch(None if kind == "reset" else row, field)
        self.outcome.add(
            State.FAIL,
            kind,
            f"A reimport would {effect}. {_ASSET_ALONE if is_edit else self.advice}",
            (self.pair.written.file, line),
            row,
            field,
            value and shorten(value, VALUE_LENGTH),
            about=value or "",
            severity="Warning" if is_edit else self.severity,
        )

    def doubt(self, kind: str, message: str, row: str | None, line: int | None, field: str) -> None:
        is_edit = kind == "default" and self.edits is not None and self.edits.touch(row, field)
        state = State.FAIL if is_edit else State.NOT_EVALUABLE
        self.outcome.add(state, kind, message, (self.pair.written.file, line), row, field, severity="Warning")


def report_drift(scope: Scope, table: Table, outcome: Outcome) -> bool:
    """Returns whether the table was compared with a source."""
    pair, project = pairing(scope, table), scope.project
    if pair is None or pair.import_failed():  # `import` has then said all that there is to say.
        return False
    alone, is_stale = bool(project.source_changed_alone(table.package)), pair.hash is Hash.CHANGED
    advice = (_CHANGED_ALONE if alone else _ADVICE[pair.hash]).format(pair.written.file.rpartition("/")[2])
    edits = edits_to_asset_alone(pair.asset, project.earlier, project) if is_stale and project.earlier else None
    report = _Report(pair, outcome, "Error" if alone or is_stale else "Warning", advice, edits)
    _report_added(pair, report)
    _report_removed(pair, report)
    _report_cells(pair, report)
    for field, type in pair.written.fields.items():
        if hides_default(type) and field in pair.stored.fields:
            _report_resets(pair, field, report)
    return True


def _noted(pair: Pairing, *kinds: str) -> set[str]:
    return {row_name(row).lower() for row in pair.rows_noted(*kinds)}


def _damage(written: str, stored: str) -> str:
    damage = "" if spreadsheet_damage(stored) else spreadsheet_damage(written, stored)
    return damage and f" ({damage})"


def _report_added(pair: Pairing, report: _Report) -> None:
    dropped = _noted(pair, "short-row", "shifted-row") if pair.hash is Hash.SAME else set()
    removed = pc.take(pair.stored.names, pair.difference.removed).to_pylist()
    by_digits = {name.lstrip("0"): name for name in removed if name.isdigit()}
    for name, line in pair.written.named_rows(pair.difference.added):
        if GARBLED not in name and name.lower() not in dropped:
            damage = _damage(name, by_digits.get(name.lstrip("0"), ""))
            report.drift("row-added", f"add this row, which the asset lacks{damage}", name, line)


def _report_removed(pair: Pairing, report: _Report) -> None:
    dropped, has_comments = _noted(pair, *SURPLUS), bool(pair.rows_noted("comment"))
    has_garbled = GARBLED.encode() in arrays.content(pair.written.names)
    for name in pc.take(pair.stored.names, pair.difference.removed).to_pylist():
        is_comment = has_comments and name.startswith(("#", "//"))
        is_garbled = has_garbled and ("?" in name or not name.isascii())
        if not (is_comment or is_garbled or name.lower() in dropped):
            report.drift("row-removed", "delete this row, which the source lacks", name, None)


def _report_cells(pair: Pairing, report: _Report) -> None:
    for cell in pair.changed_cells():
        if GARBLED in cell.row or _is_left_to_default(pair, cell):
            continue
        field = cell.change.field
        if Cause.DRIFT in cell.causes:
            before, after = show(cell.change.before), show(cell.change.after)
            damage = _damage(pair.written.cells(field).trimmed()[cell.change.after_row].as_py(), before)
            effect = f"change {field} from {_contrast(before, after)} to {_contrast(after, before)}{damage}"
            is_key = field.lower() == "name" and after == cell.row and pair.written.file.lower().endswith(".json")
            (replace(report, advice=_FILLED_BY_KEY) if is_key else report).drift(
                "cell", effect, cell.row, cell.line, field, after
            )
        elif part := cell.causes.get(Cause.RESOLVABLE):
            effect = f"set {field} to {quoted(str(part.written))}, where the asset holds None"
            replace(report, advice=_RESOLVABLE).drift("cell", effect, cell.row, cell.line, field, str(part.written))
        elif part := cell.causes.get(Cause.UNKNOWN):
            side = "asset" if first_unknown(part.stored) else "source"
            unknown = first_unknown([part.stored, part.written])
            assert unknown is not None
            message = f"{field} cannot be compared, since its value in the {side} cannot be read: {unknown.cause}."
            report.doubt("unreadable", message, cell.row, cell.line, field)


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


def _report_resets(pair: Pairing, field: str, report: _Report) -> None:
    """Report the rows that a reimport would reset. All with no value get one default, so those that differ change."""
    rows = arrays.where(pc.and_(_unwritten(pair, field), pc.is_valid(pair.stored_rows())))
    no_column = field not in pair.written.given
    if not len(rows) or pair.written.preserves:
        return
    held, default = pair.stored.cells(field).subset(pc.take(pair.stored_rows(), rows)), _presumed_default(pair, field)
    odd = arrays.where(pc.is_valid(held.raw) if default is None else pc.not_equal(held.raw, arrays.text(default)))
    for (name, line), value in zip(
        pair.written.named_rows(pc.take(rows, odd)), shown_values(held, odd.to_pylist()), strict=True
    ):
        effect = f"reset {field} from {quoted(value)} to the struct's default, since the source gives no value"
        report.drift("reset", effect, name, line, field)
    [first] = decode(held.subset(arrays.integers([0])))
    if not (len(odd) or no_column or is_zero(first)):
        [(_, line)] = pair.written.named_rows(rows[:1])
        message = (
            f"{field} is empty in {count_of(len(rows), 'row')} of the source, and {quoted(show(first))} in the asset. "
            "No file shows whether that is its C++ default. Write the value in, or reimport."
        )
        report.doubt("default", message, None, line, field)


def _contrast(value: str, other: str) -> str:
    """Quote a long value from where it starts to differ."""
    differences = (index for index, (one, two) in enumerate(zip(value, other, strict=False)) if one != two)
    same = next(differences, min(len(value), len(other)))
    return quoted(value if same < _SHARED_START else "…" + value[same - _CONTEXT :])
