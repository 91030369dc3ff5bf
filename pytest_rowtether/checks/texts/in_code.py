"""Judges the entries of string tables that C++ names, as in `FText::FromStringTable(Id, TEXT("Welcome"))`."""

from dataclasses import replace
from itertools import product
from typing import NamedTuple

from pytest_rowtether.checks.texts.string_tables import string_tables_of
from pytest_rowtether.project.code.calls import Proof, calls_of
from pytest_rowtether.project.code.index import CodeIndex, stored_with_code
from pytest_rowtether.project.code.values import reaching
from pytest_rowtether.rules.outcome import Outcome
from pytest_rowtether.rules.subject import Scope


def check_entries_in_code(scope: Scope, outcome: Outcome, *names: str) -> None:
    """Only broken entries are counted: one that is right says nothing about the data."""
    for id, key, file, line, is_sure in _entries_named(scope.project.inventory.code, *names):
        state, reason, _ = string_tables_of(scope).verdict(id, key)
        if reason.kind:
            name, fault = file.rpartition("/")[2], reason.fault(state, reason.kind, "")
            fault.details = {**fault.details, "field": f"A text at {name}:{line}"}
            fault.severity = None if is_sure else "Warning"
            outcome.report(replace(fault, file=file, line=line, field=None, value=key, about=f"{name} {id} {key}"))


class _Entry(NamedTuple):
    id: str
    key: str
    file: str
    line: int
    is_sure: bool


@stored_with_code
def _entries_named(code: CodeIndex, *names: str) -> list[_Entry]:
    found: dict[object, _Entry] = {}
    for call in (call for name in names for call in calls_of(code, name)):
        for reach in reaching(code, call, *map(call.node.argument, (0, 1))):
            for id, key in product(*reach.values):
                proof, literal = min(id.proof, key.proof), key.literal
                if (
                    id.is_known
                    and key.is_known
                    and literal
                    and proof >= Proof.DOUBTFUL
                    and not code.is_test(reach.origin)
                ):
                    is_sure = proof is Proof.SURE and len(reach.values[0]) == 1
                    entry = _Entry(id.text, key.text, literal.file, code.line(literal), is_sure)
                    found.setdefault((literal.key, id.text, key.text), entry)
    return list(found.values())
