"""The fields whose stored values are lost: renamed, removed, or given another type."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from pytest_rowtether.checks.row_struct import wording
from pytest_rowtether.checks.row_struct.stored_rows import StoredRows
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.results.fault import Fault
from pytest_rowtether.tables.asset_table import Asset
from pytest_rowtether.tables.cells.equality import canonical
from pytest_rowtether.tables.table import Place
from pytest_rowtether.unreal.cpp.definitions import Definition
from pytest_rowtether.unreal.loading.blueprint_fit import blueprint_losses
from pytest_rowtether.unreal.loading.conversions import innermost
from pytest_rowtether.unreal.loading.cpp_fit import Fit
from pytest_rowtether.unreal.loading.places import Change, Loss, is_blank, label, leaves
from pytest_rowtether.unreal.paths import field_key
from pytest_rowtether.unreal.values import FieldType, Kind, Pairs, Value


def cpp_field_fault(project: Project, asset: Asset, fit: Fit, rows: StoredRows, loss: Loss) -> Fault | None:
    """None if no row loses anything. `asset` and `rows` are as the file has them."""
    if loss.successor and not rows.holding(loss.place, _is_set):
        loss = loss.with_no_successor()
    if not (losing := rows.holding(loss.place, partial(_loses, loss))):
        return None
    definition = fit.structs[loss.struct]
    fault = _fault(project, asset, loss, definition.owners[0].name, losing)
    fault.file, fault.line = _declared_at(loss, definition)
    old, new = innermost(loss.stored), innermost(loss.declared or loss.stored)
    if loss.successor:
        fault.code = wording.RENAMED
    elif old.kind is new.kind is Kind.STRUCT and old.name != new.name and old.members.keys() & new.members.keys():
        fault.fix = wording.renamed_struct_fix(old.name, new.name, project.redirects.former_names("Struct", old.name))
    return fault


def blueprint_field_faults(project: Project, asset: Asset) -> Iterator[Fault]:
    """A row stores only what differs from a Blueprint struct's default, so each stored value counts."""
    assert asset.stored.as_saved is not None
    saved_type, column = asset.stored.as_saved()
    rows = StoredRows(asset.stored.row_names, column)
    for loss in blueprint_losses(saved_type, asset.stored.row_type):
        if losing := rows.holding(loss.place, lambda value: any(True for _ in leaves(value))):
            yield _fault(project, asset, loss, loss.struct, losing)


def _fault(project: Project, asset: Asset, loss: Loss, struct: str, rows: list[str]) -> Fault:
    name = str(loss.place[-1])
    details = {"struct": struct, "owner": loss.struct, "name": name, "rows": rows, "count": len(rows)}
    if loss.successor:
        code, details["heir"] = wording.REPLACED, loss.successor
    elif loss.declared:
        code = wording.ROUNDED if loss.change is Change.ROUNDED else wording.RETYPED
        details |= {"was": _shown(loss.stored), "now": _shown(loss.declared)}
    elif len(loss.place) == 1 and (source := _source_with_column(project, asset, name)):
        code, details["source"] = wording.STILL_IN_SOURCE, source
    else:
        code = wording.REMOVED
    return Fault(code, field=label(loss.place), about=loss.struct, details=details)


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


def _shown(type: FieldType) -> str:
    return f"set of {type.element}" if type.name == "Set" else str(type)


def _source_with_column(project: Project, asset: Asset, field: str) -> str:
    """The table's source, if it still gives the field. `import` reports one that cannot be read."""
    with suppress(Unavailable):
        if not asset.stored.ignore_extra_fields and (source := project.source_of(asset)):
            sheet = project.loader.sheet(source.file, source.data, asset)
            if field_key(field) in {field_key(header) for header in sheet.headers if header != sheet.key_header}:
                return source.file
    return ""


def _declared_at(loss: Loss, definition: Definition) -> Place:
    """The line of the field as it is now, or else that of its struct."""
    name = loss.successor or str(loss.place[-1])
    lines = ((owner.file, each.line) for owner in definition.owners for each in owner.properties if each.name == name)
    return next(lines, (definition.owners[0].file, definition.owners[0].line))
