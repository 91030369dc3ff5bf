"""Judges the entries of string tables that C++ names, as in `FText::FromStringTable(Id, TEXT("Welcome"))`."""

from dataclasses import replace
from itertools import product

from pytest_rowtether.checks.texts.string_tables import string_tables_of
from pytest_rowtether.project.code.calls import Proof, calls_of
from pytest_rowtether.project.code.values import reaching
from pytest_rowtether.rules.outcome import Outcome
from pytest_rowtether.rules.subject import Scope


def check_entries_in_code(scope: Scope, outcome: Outcome, *names: str) -> None:
    """Only broken entries are counted: one that is right says nothing about the data."""
    code, seen = scope.project.inventory.code, set()
    for call in (call for name in names for call in calls_of(code, name)):
        for reach in reaching(code, call, *map(call.node.argument, (0, 1))):
            for id, key in product(*reach.values):
                proof, literal = min(id.proof, key.proof), key.literal
                if (
                    not (id.is_known and key.is_known and literal)
                    or proof < Proof.DOUBTFUL
                    or code.is_test(reach.origin)
                ):
                    continue
                state, reason, _ = string_tables_of(scope).verdict(id.text, key.text)
                if reason.kind and (literal.key, id.text, key.text) not in seen:
                    seen.add((literal.key, id.text, key.text))
                    name, line = literal.file.rpartition("/")[2], code.line(literal)
                    fault = reason.fault(state, reason.kind, "")
                    fault.details = {**fault.details, "field": f"A text at {name}:{line}"}
                    fault.severity = None if proof is Proof.SURE and len(reach.values[0]) == 1 else "Warning"
                    about = f"{name} {id.text} {key.text}"
                    outcome.report(
                        replace(fault, file=literal.file, line=line, field=None, value=key.text, about=about)
                    )
