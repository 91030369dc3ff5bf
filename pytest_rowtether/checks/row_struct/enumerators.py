"""The stored enumerators that a C++ enum no longer has."""

from collections.abc import Iterator
from functools import partial

from pytest_rowtether.checks.row_struct import wording
from pytest_rowtether.checks.row_struct.stored_rows import StoredRows
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.results.fault import Fault
from pytest_rowtether.tables.load_faults import is_lost_entry
from pytest_rowtether.unreal.loading.cpp_fit import Fit
from pytest_rowtether.unreal.loading.places import label
from pytest_rowtether.unreal.loading.successors import are_alike, successors
from pytest_rowtether.unreal.values import Value


def enumerator_faults(project: Project, fit: Fit, rows: StoredRows) -> Iterator[Fault]:
    for place, type in fit.enums:
        held = list(dict.fromkeys(name for value in rows.distinct(place) for name in _entries(value)))
        lost = [name for name in held if is_lost_entry(name, type)]
        enum = project.row_structs.readable_enum(type.name) if lost else None
        heirs = successors(held, [each.name for each in enum.enumerators], are_alike) if enum else {}
        for name in lost:
            holders = rows.holding(place, partial(_holds, name))
            formers = project.redirects.former_values(type.name, name)
            details = {"enum": type.name, "rows": holders, "count": len(holders), "formers": formers}
            file, line = (enum.file, enum.line) if enum else (None, None)
            fault = Fault(wording.ENUMERATOR_LOST, file, line, None, label(place), name, about=name, details=details)
            if "::" in name:
                fault.code, details["entry"] = wording.ENUMERATOR_LEFT_OUT, name.rpartition("::")[2]
            else:
                fault.fix = wording.enumerator_fix(heirs.get(name), formers)
            yield fault


def _entries(value: Value) -> list[str]:
    """An enum of flags stores them as `Wet | Hot`."""
    return [name.strip() for name in value.split("|")] if isinstance(value, str) else []


def _holds(name: str, value: Value) -> bool:
    return name in _entries(value)
