"""Reports the stored enumerators that a C++ enum no longer has."""

from contextlib import suppress
from functools import partial
from operator import eq

from pytest_rowtether.checks.row_struct.stored_rows import StoredRows, rows_phrase
from pytest_rowtether.checks.row_struct.wording import ADD_REDIRECT
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.results.review import State
from pytest_rowtether.rules.outcome import Outcome
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables.asset_table import Asset
from pytest_rowtether.unreal.cpp.declarations import Enum
from pytest_rowtether.unreal.loading.cpp_fit import Fit
from pytest_rowtether.unreal.loading.places import label
from pytest_rowtether.unreal.loading.successors import are_alike, successors


def report_enumerators(scope: Scope, asset: Asset, fit: Fit, rows: StoredRows, outcome: Outcome) -> None:
    """`asset` and `rows` are as the file has them."""
    for place, type in fit.enums:
        held = list(dict.fromkeys(value for value in rows.distinct(place) if isinstance(value, str)))
        # A value that was already invalid when it was saved is stored as `None` or as the engine's own `_MAX`.
        valid = {name.lower() for name in (*type.choices.values(), "", "None")}
        lost = [name for name in held if name.lower() not in valid and not name.endswith("_MAX")]
        enum = _declared(scope.project, type.name) if lost else None
        heirs = _successors(enum, held, _declared(scope.baseline, type.name)) if enum else {}
        for name in lost:
            message = (
                f"{type.name} no longer has {name}, so {label(place)} loads as no valid choice in "
                f"{rows_phrase(rows.holding(place, partial(eq, name)))}. Pick another choice and save the table."
            )
            change = f'("{name}","{heirs.get(name, "NewName")}")'
            redirect = f'+EnumRedirects=(OldName="{type.name}",ValueChanges=({change}))'
            message += f" If it was renamed{f' to {heirs[name]}' if name in heirs else ''}, {ADD_REDIRECT} {redirect}"
            where = (enum.file, enum.line) if enum else (asset.table.file, None)
            outcome.add(State.FAIL, "enumerator-lost", message, where, None, label(place), name, about=name)


def _declared(project: Project | None, name: str) -> Enum | None:
    with suppress(Unavailable):
        return project.row_structs.code.enum(name) if project else None
    return None


def _successors(enum: Enum, held: list[str], former: Enum | None) -> dict[str, str]:
    """Without the former enum, only a likeness of names can tell."""
    present = [each.name for each in enum.enumerators]
    if former:
        return successors([each.name for each in former.enumerators], present, lambda old, new: True)
    return successors(held, present, are_alike)
