"""C++ structs that are no longer where a table looks for them."""

import posixpath
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress

from pytest_rowtether.checks.row_struct import wording
from pytest_rowtether.checks.row_struct.stored_rows import StoredRows
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.references.asset_paths.classes import is_module, is_whole_module
from pytest_rowtether.results.fault import Fault, Fix
from pytest_rowtether.tables.asset_table import Asset
from pytest_rowtether.unreal.cpp.code import is_in_cpp, lies_in_module
from pytest_rowtether.unreal.cpp.declarations import Struct
from pytest_rowtether.unreal.loading.places import label

WasDeclared = Callable[[str], bool]
"""Whether the project is known to have had a struct at a path."""


def missing_struct_faults(
    project: Project, asset: Asset, was_declared: WasDeclared = lambda path: False
) -> Iterator[Fault]:
    """Of the row struct, and of those that InstancedStructs hold."""
    saved, fit = project.row_structs.loading(asset)
    table = asset.table
    if fault := _missing(project, table.row_struct, was_declared, table.fields):
        yield fault
    for place, path in fit.held_structs if fit else ():
        if fault := _missing(project, path, was_declared, ()):
            rows = StoredRows(saved.stored.row_names, saved.stored.column).holding(place, bool)
            fault.code = (
                wording.HELD_STRUCT_MOVED if fault.code == wording.STRUCT_MOVED else wording.HELD_STRUCT_DELETED
            )
            fault.field, fault.about = label(place), path
            fault.details = {**fault.details, "rows": rows, "count": len(rows)}
            yield fault


def _missing(project: Project, path: str, was_declared: WasDeclared, fields: Collection[str]) -> Fault | None:
    fault = None
    if is_in_cpp(path) and not project.inventory.texts(Part.CODE).unread:
        with suppress(Unavailable):  # A struct that cannot be parsed is there, and is a gap.
            struct = project.row_structs.code.struct(path)
            if struct is None:
                fault = _deleted(project, path, was_declared, fields)
            elif not lies_in_module(struct.file, path):
                fault = _moved(project, path, struct, was_declared)
    if fault:
        fault.details = {**fault.details, "path": path, "name": path.rpartition(".")[2]}
    return fault


def _deleted(project: Project, path: str, was_declared: WasDeclared, fields: Collection[str]) -> Fault | None:
    """A struct of the engine or of an absent plugin is in no header either, so it takes more to call one deleted."""
    folder = project.row_structs.code.module_folder(path)
    if not ((folder and is_whole_module(project, folder)) or was_declared(path)):
        return None
    return Fault(wording.STRUCT_DELETED, fix=_fix(project, path.rpartition(".")[2], fields))


def _fix(project: Project, name: str, fields: Collection[str]) -> Fix:
    """A rename that is undone leaves its redirect behind, which then leads away from the struct that is there."""
    structs = project.row_structs
    formers = project.redirects.former_names("Struct", name)
    for old in formers:
        if structs.code.struct(f"F{old}"):
            return Fix(wording.STALE_REDIRECT, {"old": old})
    return wording.deleted_struct_fix(name, structs.struct_for(lambda: fields).rpartition(".")[2], formers)


def _moved(project: Project, old: str, struct: Struct, was_declared: WasDeclared) -> Fault | None:
    """The engine looks for a struct only in the module that the table names."""
    folder = posixpath.dirname(struct.file)
    while folder and not is_module(project, folder):
        folder = posixpath.dirname(folder)
    path = f"/Script/{posixpath.basename(folder)}.{struct.name[1:]}" if folder else struct.path
    details = {"struct": struct.name, "old": old, "new": path}
    return (
        Fault(wording.STRUCT_MOVED, struct.file, struct.line, details=details) if folder or was_declared(old) else None
    )
