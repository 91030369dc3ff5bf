"""A table whose C++ row struct is no longer where the table looks for it."""

import posixpath
from contextlib import suppress

from pytest_rowtether.checks.row_struct import wording
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.references.asset_paths.classes import is_module, is_whole_module
from pytest_rowtether.results.fault import Fault, Fix
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.cpp.code import is_in_cpp, lies_in_module
from pytest_rowtether.unreal.cpp.declarations import Struct


def missing_struct_fault(project: Project, table: Table, *, was_declared: bool = False) -> Fault | None:
    """`was_declared` says that the project is known to have had the struct where the table looks for it."""
    if is_in_cpp(table.row_struct) and not project.inventory.texts(Part.CODE).unread:
        with suppress(Unavailable):  # A struct that cannot be parsed is there, and is a gap.
            struct = project.row_structs.code.struct(table.row_struct)
            if struct is None:
                return _deleted(project, table, was_declared)
            if not lies_in_module(struct.file, table.row_struct):
                return _moved(project, table, struct, was_declared)
    return None


def _deleted(project: Project, table: Table, was_declared: bool) -> Fault | None:
    """A struct of the engine or of an absent plugin is in no header either, so it takes more to call one deleted."""
    folder = project.row_structs.code.module_folder(table.row_struct)
    if not (was_declared or (folder and is_whole_module(project, folder))):
        return None
    name = table.row_struct.rpartition(".")[2]
    return Fault(wording.STRUCT_DELETED, details={"name": name}, fix=_fix(project, table, name))


def _fix(project: Project, table: Table, name: str) -> Fix:
    """A rename that is undone leaves its redirect behind, which then leads away from the struct that is there."""
    structs = project.row_structs
    formers = project.redirects.former_names("Struct", name)
    for old in formers:
        if structs.code.struct(f"F{old}"):
            return Fix(wording.STALE_REDIRECT, {"old": old})
    return wording.deleted_struct_fix(name, structs.struct_for(lambda: table.fields).rpartition(".")[2], formers)


def _moved(project: Project, table: Table, struct: Struct, was_declared: bool) -> Fault | None:
    """The engine looks for a struct only in the module that the table names."""
    folder = posixpath.dirname(struct.file)
    while folder and not is_module(project, folder):
        folder = posixpath.dirname(folder)
    path = f"/Script/{posixpath.basename(folder)}.{struct.name[1:]}" if folder else struct.path
    details = {"struct": struct.name, "old": table.row_struct, "new": path}
    return Fault(wording.STRUCT_MOVED, struct.file, struct.line, details=details) if folder or was_declared else None
