"""`source-drift`: an asset and its source differ in value."""

from collections import Counter

from pytest_rowtether.project.sources import Hash
from pytest_rowtether.review.builtins.pairing import Pairing, pairing
from pytest_rowtether.review.judgement import quoted
from pytest_rowtether.review.outcome import Outcome
from pytest_rowtether.review.results import Severity, State
from pytest_rowtether.review.subject import Scope
from pytest_rowtether.spelling import shorten
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.cells.causes import spreadsheet_damage
from pytest_rowtether.tables.cells.decoding import show
from pytest_rowtether.tables.cells.equality import first_unknown
from pytest_rowtether.tables.diff import CellChange
from pytest_rowtether.tables.table import Table
from pytest_rowtether.tables.text.encoding import GARBLED
from pytest_rowtether.tables.text.row_names import row_name
from pytest_rowtether.unreal.values import Unknown

_DROPPING = {"surplus", "empty-surplus", "none-key", "case-key", "short-row"}
_CONTEXTS = {
    "edited": "The asset was edited in the editor; make the same change in {source} to keep it.",
    "unrecorded": "No import is on record, so make the two agree or delete {source} if it is not used.",
    "changed": "{source} is not the file that was imported; find out which is newer before you reimport.",
    "alone": "This change edits {source} but not the asset, which is what ships; reimport it and commit the asset.",
}


def check_drift(scope: Scope, table: Table, outcome: Outcome, limit: int | None) -> None:
    pair = pairing(scope, table)
    if pair and not (pair.hash is Hash.SAME and any(remark.kind == "layout" for remark in pair.written.remarks)):
        context = {Hash.SAME: "edited", Hash.NOT_RECORDED: "unrecorded", Hash.CHANGED: "changed"}[pair.hash]
        context = "alone" if scope.project.source_changed_alone(table.package) else context
        severity = scope.profile.builtins.get("source-drift", "Error" if context in ("changed", "alone") else "Warning")
        assert severity != "Off"
        advice = _CONTEXTS[context].format(source=pair.written.file.rpartition("/")[2])
        _report_rows(pair, outcome, severity, advice)
        _report_cells(pair, outcome, severity, advice)
    outcome.settle_by_findings(applies=pair is not None)


def _report_rows(pair: Pairing, outcome: Outcome, severity: Severity, advice: str) -> None:
    explained = {row_name(remark.row or "").lower() for remark in pair.written.remarks if remark.kind in _DROPPING}
    added, removed = (
        pair.written.names.take(pair.difference.added).to_pylist(),
        pair.stored.names.take(pair.difference.removed).to_pylist(),
    )
    padded = {name.lstrip("0"): name for name in removed if name.isdigit()}
    for name, place in zip(added, pair.written.places(pair.difference.added), strict=True):
        if GARBLED not in name and not (pair.hash is Hash.SAME and name.lower() in explained):
            damage = spreadsheet_damage(name, padded.get(name.lstrip("0"), ""))
            message = f"A reimport would add this row, which the asset lacks{damage and f' ({damage})'}. {advice}"
            outcome.add(State.FAIL, "row-added", message, place, name, severity=severity)
    garbled = any(GARBLED in name for name in added)
    for name in removed:
        if name.lower() not in explained and not (garbled and not (name.isascii() and "?" not in name)):
            message = f"A reimport would delete this row, which the source lacks. {advice}"
            outcome.add(State.FAIL, "row-removed", message, (pair.written.file, None), name, severity=severity)


def _report_cells(pair: Pairing, outcome: Outcome, severity: Severity, advice: str) -> None:
    changes = [change for change in pair.difference.cells if not _is_explained(pair, change)]
    defaults = {field: _likely_default(pair, field) for field in {change.field for change in changes}}
    rows = arrays.integers([change.after_row for change in changes])
    for change, name, place in zip(
        changes, pair.written.names.take(rows).to_pylist(), pair.written.places(rows), strict=True
    ):
        field, before, after = change.field, show(change.before), show(change.after)
        unwritten, default = defaults[field]
        if change.after_row in unwritten and (
            pair.stored.cells(field).raw[change.before_row].as_py() == default or before in ("", "None")
        ):
            continue
        if unknown := first_unknown(change.before):
            message = (
                f"{field} cannot be compared with its source, since the asset's value cannot be read: {unknown.cause}."
            )
            outcome.add(State.NOT_EVALUABLE, "unreadable", message, place, name, field)
        elif isinstance(change.after, Unknown):
            message = f"{field} is {quoted(before)} in the asset and empty in the source. A reimport would set it to a C++ default that no file shows."
            outcome.add(State.NOT_EVALUABLE, "default", message, place, name, field, before)
        else:
            damage = spreadsheet_damage(after, before)
            message = f"A reimport would change {field} from {_contrast(before, after)} to {_contrast(after, before)}{damage and f' ({damage})'}. {advice}"
            outcome.add(
                State.FAIL, "cell", message, place, name, field, shorten(after, 500), about=after, severity=severity
            )


def _is_explained(pair: Pairing, change: CellChange) -> bool:
    """By a finding of `import`."""
    unreadable = first_unknown(change.after)
    return bool(unreadable and unreadable.trace) or GARBLED in show(change.after) or bool(pair.unresolved(change))


def _likely_default(pair: Pairing, field: str) -> tuple[set[int], str | None]:
    """The rows that the source leaves empty, and what most of them hold in the asset, if several agree."""
    assert pair.written.written is not None
    rows = arrays.where(pair.written.written(field).is_null())
    stored = arrays.look_up(pair.written.keys().take(rows), pair.stored.keys()).drop_null()
    held = Counter(pair.stored.cells(field).raw.take(stored).to_pylist()).most_common(1)
    agreed = held and held[0][1] > max(1, len(stored) / 2) and pair.written.fields[field].default is None
    return set(rows.to_pylist()), held[0][0] if agreed else None


def _contrast(value: str, other: str) -> str:
    """Quote a long value from where it starts to differ."""
    same = next(
        (index for index, pair in enumerate(zip(value, other, strict=False)) if pair[0] != pair[1]),
        min(len(value), len(other)),
    )
    return quoted(value if same < 60 else "…" + value[same - 30 :])
