"""`requiredRows`: names, or the entries of an enum, that must all be rows of a table."""

import re
from dataclasses import replace
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.profile.model import GameRule
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.results.fault import Fault
from pytest_rowtether.rules import wording
from pytest_rowtether.rules.outcome import Outcome
from pytest_rowtether.rules.remedies import fix_for_absent
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import TRUE
from pytest_rowtether.tables.fieldpath import Misfit
from pytest_rowtether.tables.table import ROW_NAME, Table
from pytest_rowtether.tables.text.row_names import row_name

_COUNTER = re.compile(r"(?i)(^|_)(count|num|last|end)$")
"""A last entry with such a name may count the others. It may also be a real one, so it is still required."""
_COUNTER_ADVICE = "If that entry only marks the enum's end, give it UMETA(Hidden)."


class Required(NamedTuple):
    name: str
    spellings: tuple[str, ...] = ()
    """Other names that its row may have."""
    advice: str = ""

    @property
    def row_keys(self) -> set[str]:
        return {arrays.fold_word(name) for name in (self.name, *self.spellings) if name}


def required_rows(rule: GameRule, project: Project) -> list[Required]:
    """Raises `Misfit` if there is no such enum, and `Unavailable` if it cannot be read."""
    given = rule.required_rows
    if isinstance(given, list):
        return [Required(name.strip()) for name in given]
    is_asset = given.startswith("/") and not given.startswith("/Script/")
    entries = _blueprint_entries(project, given) if is_asset else _cpp_entries(project, given)
    return [entry for entry in entries if entry.name.lower() != "none"]  # No row can have that name.


def _blueprint_entries(project: Project, path: str) -> list[Required]:
    from pytest_rowtether.unreal.assets.blueprint_assets import read_enum_asset
    from pytest_rowtether.unreal.assets.cursor import Undecodable
    from pytest_rowtether.unreal.assets.library import TypeLibrary
    from pytest_rowtether.unreal.assets.package import Package

    if project.file_of(project.resolve(path)) is None:
        raise Misfit(f"requiredRows names the enum {path}, which is not in the project.")
    try:
        package, data = project.type_asset(path)
        name, choices = read_enum_asset(Package.from_bytes(data, package), data, TypeLibrary().codec)
    except (Unavailable, Undecodable) as error:
        cause = error.as_damage() if isinstance(error, Undecodable) else error
        raise Unavailable(f"the enum {path} cannot be read: {cause}") from None
    return [Required(shown, (row_name(shown), stored, f"{name}::{stored}")) for stored, shown in choices.items()]


def _cpp_entries(project: Project, name: str) -> list[Required]:
    enum = project.row_structs.code.enum(name.removesuffix("::Type"))  # The engine knows it by its namespace.
    if enum is None:
        raise Misfit(
            f"requiredRows names the enum {name}, which no C++ header of the project declares as a UENUM. "
            f"For a row of that name, write a list: [{name}]."
        )
    return [
        Required(
            entry.name,
            (f"{enum.name}::{entry.name}", entry.display_name, row_name(entry.display_name)),
            _COUNTER_ADVICE if entry is enum.enumerators[-1] and _COUNTER.search(entry.name) else "",
        )
        for entry in enum.choices
        if not entry.is_hidden
    ]


def require_rows(rule: GameRule, scope: Scope, table: Table, outcome: Outcome) -> None:
    """Adds to what the rule's checks found. A missing row counts as one more row that fails."""
    try:
        required = required_rows(rule, scope.project)
    except (Misfit, Unavailable) as error:
        code = wording.MISFIT_REQUIRED_ROWS if isinstance(error, Misfit) else wording.UNKNOWN_REQUIRED_ROWS
        report = outcome.report if outcome.is_settled else outcome.spoil
        report(Fault(code, details={"cause": str(error)}))
        return
    is_required = pc.is_in(table.keys(), arrays.strings([key for each in required for key in each.row_keys]))
    if outcome.applies is None:
        outcome.settle(is_required, pa.repeat(TRUE, len(table)))
    else:  # A required row that no check applies to passes by being there.
        there = pc.and_not_kleene(is_required, pc.fill_null(outcome.applies, TRUE))
        outcome.settle(pc.or_kleene(outcome.applies, there), pc.or_kleene(outcome.holds, there))
    outcome.fields_read.add(ROW_NAME)
    present = set(pc.filter(table.keys(), is_required).to_pylist())
    missing = {arrays.fold_word(each.name): each for each in required if not each.row_keys & present}
    demand = "the profile" if isinstance(rule.required_rows, list) else rule.required_rows.rpartition("/")[2]
    for name, _, advice in missing.values():
        fix = fix_for_absent(scope, name, table, "" if rule.message else "Add it.")
        details, own = {"table": table.name, "demand": demand}, f"{rule.message} {advice}".strip()
        fault = Fault(
            wording.REQUIRED_ROW, table.file, None, name, ROW_NAME, name, details=details, fix=fix, rule_advice=own
        )
        outcome.report(fault)
    outcome.counts = replace(outcome.counts, fail=outcome.counts.fail + len(missing))
