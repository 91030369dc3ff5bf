"""The fields whose stored values are lost: renamed, removed, or given another type."""

import re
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
from pytest_rowtether.unreal.loading.conversions import innermost, is_in_range
from pytest_rowtether.unreal.loading.cpp_fit import Fit
from pytest_rowtether.unreal.loading.places import Fate, Loss, is_blank, label, leaves
from pytest_rowtether.unreal.paths import field_key
from pytest_rowtether.unreal.values import FieldType, Kind, Value

_LOADING_HOOK = re.compile(rb"Serialize|PostLoad|OnPostDataImport|OnDataTableChanged")
_BY_FATE = {
    Fate.RETYPED: wording.RETYPED,
    Fate.UNSURE: wording.MAYBE_CONVERTED,
    Fate.NARROWED: wording.NARROWED,
    Fate.ROUNDED: wording.ROUNDED,
    Fate.DEPRECATED: wording.DEPRECATED,
    Fate.REMOVED: wording.REMOVED,
}


def cpp_field_fault(project: Project, asset: Asset, fit: Fit, rows: StoredRows, loss: Loss) -> Fault | None:
    """None if no row loses anything. `asset` and `rows` are as the file has them."""
    if loss.successor and not rows.holding(loss.place, is_set):
        loss = loss.with_no_successor()
    losing = rows.holding(loss.place, partial(_loses, loss))
    if not losing or (loss.fate is Fate.DEPRECATED and _is_migrated(project, loss.name)):
        return None
    definition = fit.structs[loss.struct]
    fault = _fault(project, asset, loss, definition.owners[0].name, losing)
    fault.file, fault.line = declared_at(loss.successor or loss.name, definition)
    old, new = innermost(loss.stored), innermost(loss.declared or loss.stored)
    if loss.fate is Fate.DEPRECATED:
        fault.code, fault.severity = wording.DEPRECATED, "Error" if loss.successor else None
    elif loss.via and loss.name in definition.type.members:
        fault.code = wording.MISDIRECTED
    elif loss.successor:
        fault.code = wording.RENAMED_AGAIN if loss.via else wording.RENAMED
    elif loss.fate is Fate.RETYPED and new.name in fit.definitions.by_name and old.members.keys() & new.members.keys():
        fault.fix = wording.renamed_struct_fix(old.name, new.name, project.redirects.former_names("Struct", old.name))
    return fault


def _is_migrated(project: Project, field: str) -> bool:
    """Whether code that runs as a table loads uses a deprecated field. It is then taken to carry the values over."""
    word, code = f"{field}_DEPRECATED", project.inventory.code
    files = [code.files[file] for file in code.files_with(word)]
    return sum(data.count(word.encode()) for data in files) > 1 and any(map(_LOADING_HOOK.search, files))


def blueprint_field_faults(project: Project, asset: Asset) -> Iterator[Fault]:
    """A row stores only what differs from a Blueprint struct's default, so each stored value counts."""
    assert asset.stored.as_saved is not None
    saved_type, column = asset.stored.as_saved()
    rows = StoredRows(asset.stored.row_names, column)
    for loss in blueprint_losses(saved_type, asset.stored.row_type):
        is_lost = partial(_loses, loss) if loss.fate in (Fate.NARROWED, Fate.ROUNDED) else _is_stored
        if losing := rows.holding(loss.place, is_lost):
            yield _fault(project, asset, loss, loss.struct, losing)


def _fault(project: Project, asset: Asset, loss: Loss, struct: str, rows: list[str]) -> Fault:
    code, declared = _BY_FATE[loss.fate], loss.declared
    details = {"struct": struct, "owner": loss.struct, "name": loss.name, "rows": rows, "count": len(rows)}
    details |= {"heir": loss.successor, "via": loss.via, "was": _shown(loss.stored), "now": _shown(declared)}
    if loss.successor:
        code = wording.REPLACED
    elif declared and loss.fate is Fate.NARROWED and declared.bounds:
        details |= {"least": declared.bounds[0], "most": declared.bounds[-1]}
    elif loss.fate is Fate.NARROWED:
        code = wording.NO_SUCH_ENTRY
    elif declared and loss.fate is Fate.ROUNDED and declared.kind is Kind.BOOL:
        code = wording.MADE_BOOL
    elif (
        code is wording.REMOVED and len(loss.place) == 1 and (source := _source_with_column(project, asset, loss.name))
    ):
        code, details["source"] = wording.STILL_IN_SOURCE, source
    return Fault(code, field=label(loss.place), about=loss.struct, details=details)


def is_set(value: Value) -> bool:
    return not is_blank(value)


def _is_stored(value: Value) -> bool:
    return any(True for _ in leaves(value))


def _loses(loss: Loss, value: Value) -> bool:
    declared = loss.declared
    if declared and loss.fate is Fate.NARROWED:
        return not is_in_range(value, declared)
    if declared and loss.fate is Fate.ROUNDED:
        return isinstance(value, int | float) and (
            value not in (0, 1) if declared.kind is Kind.BOOL else value % 1 != 0
        )
    if declared is None or declared.default is None or is_blank(declared.default):
        return is_set(value)
    return canonical(value, loss.stored) != canonical(declared.default, loss.stored)


def _shown(type: FieldType | None) -> str:
    if type is None:
        return ""
    shown = f"set of {type.element}" if type.name == "Set" else "struct InstancedStruct" if type.variants else str(type)
    return f"optional {shown}" if type.is_optional else shown


def _source_with_column(project: Project, asset: Asset, field: str) -> str:
    """The table's source, if it still gives the field. `import` reports one that cannot be read."""
    with suppress(Unavailable):
        if not asset.stored.ignore_extra_fields and (source := project.source_of(asset)):
            sheet = project.loader.sheet(source.file, source.data, asset)
            if field_key(field) in {field_key(header) for header in sheet.headers if header != sheet.key_header}:
                return source.file
    return ""


def declared_at(name: str, definition: Definition) -> Place:
    """The line of a field, or else that of its struct."""
    lines = ((owner.file, each.line) for owner in definition.owners for each in owner.properties if each.name == name)
    return next(lines, (definition.owners[0].file, definition.owners[0].line))
