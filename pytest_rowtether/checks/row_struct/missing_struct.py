"""Reports a table whose C++ row struct is no longer where the table looks for it."""

import posixpath
from contextlib import suppress

from pytest_rowtether.checks.row_struct.wording import ADD_REDIRECT
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.references.asset_paths.classes import is_module
from pytest_rowtether.results.review import State
from pytest_rowtether.rules.outcome import Outcome
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.cpp.code import is_in_cpp, lies_in_module
from pytest_rowtether.unreal.cpp.declarations import Struct


def report_missing_struct(scope: Scope, table: Table, outcome: Outcome) -> None:
    if not is_in_cpp(table.row_struct) or scope.project.inventory.texts(Part.CODE).unread:
        return
    with suppress(Unavailable):  # A struct that cannot be parsed is there, and is a gap.
        struct = scope.project.row_structs.code.struct(table.row_struct)
        if struct is None:
            _report_deleted(scope, table, outcome)
        elif not lies_in_module(struct.file, table.row_struct):
            _report_moved(scope, table, struct, outcome)


def _report_deleted(scope: Scope, table: Table, outcome: Outcome) -> None:
    """A struct of the engine or of an absent plugin is in no header either, so it takes more to call one deleted."""
    project, path = scope.project, table.row_struct
    former, folder = _former(scope, path), project.row_structs.code.module_folder(path)
    if not (former or (folder and is_module(project, folder) and not project.profile.skip_paths)):
        return
    # A plugin can leave the repository and still be installed with the engine.
    has_left = former and not folder and "/plugins/" in f"/{former.file.lower()}"
    name = path.rpartition(".")[2]
    message = (
        f"No header declares its row struct F{name} any more, so the game loads none of its rows. "
        f"{_remedy(project, table, name)}"
    )
    outcome.add(State.FAIL, "struct-deleted", message, (table.file, None), severity="Warning" if has_left else "Error")


def _remedy(project: Project, table: Table, name: str) -> str:
    """A rename that is undone leaves its redirect behind, which then leads away from the struct that is there."""
    structs = project.row_structs
    for redirect in project.redirects.all:
        old = redirect.old.object
        if (redirect.kind, redirect.new.object) == ("Struct", name) and structs.code.struct(f"F{old}"):
            return f"A StructRedirects line in config renames F{old}, which is declared, to F{name}. Delete that line."
    heir = structs.struct_for(lambda: table.fields).rpartition(".")[2]
    return (
        f"Restore the struct, or delete the table. If it was renamed{heir and f' to F{heir}'}, {ADD_REDIRECT} "
        f'+StructRedirects=(OldName="{name}",NewName="{heir or "NewName"}")'
    )


def _report_moved(scope: Scope, table: Table, struct: Struct, outcome: Outcome) -> None:
    """The engine looks for a struct only in the module that the table names."""
    folder = posixpath.dirname(struct.file)
    while folder and not is_module(scope.project, folder):
        folder = posixpath.dirname(folder)
    former = _former(scope, table.row_struct)
    if folder or (former and lies_in_module(former.file, table.row_struct)):
        path = f"/Script/{posixpath.basename(folder)}.{struct.name[1:]}" if folder else struct.path
        message = (
            f"Its row struct {struct.name} is now in another module, so the game loads none of its rows. "
            f'Move it back, or {ADD_REDIRECT} +StructRedirects=(OldName="{table.row_struct}",NewName="{path}")'
        )
        outcome.add(State.FAIL, "struct-moved", message, (struct.file, struct.line))


def _former(scope: Scope, path: str) -> Struct | None:
    with suppress(Unavailable):
        return scope.baseline.row_structs.code.struct(path) if scope.baseline else None
    return None
