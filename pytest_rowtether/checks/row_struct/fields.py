"""Reports the fields whose stored values are lost: renamed, removed, or given another type."""

from contextlib import suppress
from functools import partial
from typing import NamedTuple

from pytest_rowtether.checks.row_struct.stored_rows import StoredRows, rows_phrase
from pytest_rowtether.checks.row_struct.wording import ADD_REDIRECT
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.results.review import Severity, State
from pytest_rowtether.rules.outcome import Outcome
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables.asset_table import Asset
from pytest_rowtether.tables.cells.equality import canonical
from pytest_rowtether.tables.table import Place
from pytest_rowtether.unreal.cpp.definitions import Definition
from pytest_rowtether.unreal.loading.blueprint_fit import blueprint_losses
from pytest_rowtether.unreal.loading.conversions import innermost
from pytest_rowtether.unreal.loading.cpp_fit import Fit
from pytest_rowtether.unreal.loading.places import Change, Loss, is_blank, label, leaves
from pytest_rowtether.unreal.loading.successors import are_alike
from pytest_rowtether.unreal.paths import field_key
from pytest_rowtether.unreal.values import FieldType, Kind, Pairs, Value


class _Verdict(NamedTuple):
    kind: str
    severity: Severity
    message: str


def report_cpp_fields(scope: Scope, asset: Asset, fit: Fit, rows: StoredRows, outcome: Outcome) -> None:
    """`asset` and `rows` are as the file has them."""
    for seen in fit.losses:
        is_chance = seen.successor and (
            _was_removed_earlier(scope, asset, seen) or not rows.holding(seen.place, _is_set)
        )
        loss = seen._replace(successor="", declared=None) if is_chance else seen
        if losing := rows.holding(loss.place, partial(_loses, loss)):
            definition = fit.structs[loss.struct]
            verdict = _judge_cpp(scope, asset, loss, definition, rows_phrase(losing))
            _add(outcome, loss, verdict, _declared_at(loss, definition))


def report_blueprint_fields(scope: Scope, asset: Asset, outcome: Outcome) -> None:
    """A row stores only what differs from a Blueprint struct's default, so each stored value counts."""
    assert asset.stored.as_saved is not None
    saved_type, column = asset.stored.as_saved()
    rows = StoredRows(asset.stored.row_names, column)
    for loss in blueprint_losses(saved_type, asset.stored.row_type):
        if losing := rows.holding(loss.place, lambda value: any(True for _ in leaves(value))):
            _add(outcome, loss, _judge_blueprint(scope, asset, loss, rows_phrase(losing)), (asset.table.file, None))


def _add(outcome: Outcome, loss: Loss, verdict: _Verdict, place: Place) -> None:
    kind, severity, message = verdict
    outcome.add(State.FAIL, kind, message, place, field=label(loss.place), about=loss.struct, severity=severity)


def _is_set(value: Value) -> bool:
    return not is_blank(value)


def _loses(loss: Loss, value: Value) -> bool:
    if loss.change is Change.ROUNDED:
        items = [item for _, item in value.entries] if isinstance(value, Pairs) else value
        numbers = items if isinstance(items, list) else [items]
        return any(isinstance(number, float) and not number.is_integer() for number in numbers)
    default = loss.declared.default if loss.declared else None
    if default is None or is_blank(default):
        return _is_set(value)
    return canonical(value, loss.stored) != canonical(default, loss.stored)


def _was_removed_earlier(scope: Scope, asset: Asset, loss: Loss) -> bool:
    """A field that is added where another was deleted before is not that one renamed."""
    with suppress(Unavailable):
        before = scope.baseline and scope.baseline.asset(asset.table.package)
        if scope.baseline and before and (fit := scope.baseline.row_structs.loading(before).fit):
            leftovers = (each.place for each in fit.losses if each.change is Change.REMOVED and not each.successor)
            return loss.place in leftovers and not are_alike(str(loss.place[-1]), loss.successor)
    return False


def _judge_cpp(scope: Scope, asset: Asset, loss: Loss, definition: Definition, rows: str) -> _Verdict:
    struct, name = definition.owners[0], loss.place[-1]
    if loss.successor:
        owner = struct.name[1:]
        redirect = f'+PropertyRedirects=(OldName="{owner}.{name}",NewName="{owner}.{loss.successor}")'
        message = (
            f"{struct.name} no longer has the field {name}, so its values in {rows} are lost. "
            f"If that is meant, save the table again. If it was renamed to {loss.successor}, {ADD_REDIRECT} {redirect}"
        )
        return _Verdict("field-renamed", "Error", message)
    if loss.change is Change.REMOVED:
        return _judge_removed(scope, asset, loss, struct.name, rows)
    assert loss.declared is not None
    if loss.change is Change.ROUNDED:
        message = (
            f"{name} of {struct.name} now holds whole numbers, so the fractions in {rows} are cut off. "
            "Restore its type, or check the values and save the table again."
        )
        return _Verdict("field-rounded", "Warning", message)
    verdict = _judge_retyped(loss, struct.name, rows)
    old, new = innermost(loss.stored), innermost(loss.declared)
    if old.kind is new.kind is Kind.STRUCT and old.name != new.name and old.members.keys() & new.members.keys():
        redirect = f'+StructRedirects=(OldName="{old.name}",NewName="{new.name}")'
        return verdict._replace(message=f"{verdict.message} If the struct was renamed, {ADD_REDIRECT} {redirect}")
    return verdict


def _judge_blueprint(scope: Scope, asset: Asset, loss: Loss, rows: str) -> _Verdict:
    if loss.successor:
        message = (
            f"{loss.successor} was deleted from {loss.struct} and added again, which makes it another field, so its "
            f"values in {rows} are lost. Restore the struct, or enter the values again and save the table."
        )
        return _Verdict("field-replaced", "Error", message)
    if loss.change is Change.REMOVED:
        return _judge_removed(scope, asset, loss, loss.struct, rows)
    return _judge_retyped(loss, loss.struct, rows)


def _judge_removed(scope: Scope, asset: Asset, loss: Loss, struct: str, rows: str) -> _Verdict:
    lost = f"{struct} no longer has the field {loss.place[-1]}, so its values in {rows} are lost"
    if len(loss.place) == 1 and (source := _source_with_column(scope, asset, str(loss.place[0]))):
        remedy = "Restore the field, or delete the column and reimport."
        return _Verdict("field-in-source", "Error", f"{lost}, though {source} still has that column. {remedy}")
    return _Verdict("field-removed", "Warning", f"{lost}. If that is meant, save the table again to clear them.")


def _judge_retyped(loss: Loss, struct: str, rows: str) -> _Verdict:
    assert loss.declared is not None
    message = (
        f"{loss.place[-1]} of {struct} was saved as {_shown(loss.stored)} and is now {_shown(loss.declared)}. "
        f"The engine does not convert that, so its values in {rows} are lost. "
        "Restore its type, or enter or import the values again and save the table."
    )
    return _Verdict("field-retyped", "Error", message)


def _shown(type: FieldType) -> str:
    return f"set of {type.element}" if type.name == "Set" else str(type)


def _source_with_column(scope: Scope, asset: Asset, field: str) -> str:
    """The name of the table's source, if it still gives the field. `import` reports one that cannot be read."""
    with suppress(Unavailable):
        if not asset.stored.ignore_extra_fields and (source := scope.project.source_of(asset)):
            sheet = scope.project.loader.sheet(*source, asset)
            if field_key(field) in {field_key(header) for header in sheet.headers if header != sheet.key_header}:
                return source.file.rpartition("/")[2]
    return ""


def _declared_at(loss: Loss, definition: Definition) -> Place:
    """The line of the field as it is now, or else that of its struct."""
    name = loss.successor or str(loss.place[-1])
    lines = ((owner.file, each.line) for owner in definition.owners for each in owner.properties if each.name == name)
    return next(lines, (definition.owners[0].file, definition.owners[0].line))
