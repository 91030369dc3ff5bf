"""The rows that C++ looks up by a name which can be followed to a literal.

A lookup is a call such as `FindRow<FItemRow>(Id)`, or a search of a map that is filled from a table.
"""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from pytest_rowtether.memo import remembered
from pytest_rowtether.project.code.calls import Proof, calls_of
from pytest_rowtether.project.code.index import CodeIndex, Site
from pytest_rowtether.project.code.values import Value, reaching
from pytest_rowtether.project.code.variables import type_of
from pytest_rowtether.references.code_lookups import guards
from pytest_rowtether.references.code_lookups.row_maps import searches_of_row_maps
from pytest_rowtether.unreal.paths import object_path, package_of

LOOKUPS = ("FindRow", "FindRowUnchecked", "FindCurve", "FindRichCurve", "FindSimpleCurve")
_MAKES_A_TABLE = rb"CreateTableFrom|NewObject\s*<\s*UDataTable"


class Need(Enum):
    """What follows if the row is missing."""

    CERTAIN = auto()
    DOUBTFUL = auto()
    """The lookup may never be made with that name, as with a default that the editor can override."""
    OPTIONAL = auto()
    """The code expects it, and has a fallback."""


class Lookup(NamedTuple):
    value: Value
    literal: Site
    origin: Site
    """The outermost call that the name is given to."""
    struct: str
    """In C++, as `FItemRow`. It may be empty if there is a table."""
    table: str
    """The package of the table, if the code says which it is."""
    need: Need


@remembered
def code_lookups(code: CodeIndex) -> list[Lookup]:
    """Outside tests, and less the rows that the game may add as it runs."""
    found: dict[object, Lookup] = {}
    for call, struct, proof in _searches(code):
        table = _table_of(code, call) if call.node.name in LOOKUPS else ""
        for reach in reaching(code, call, call.node.argument(0)):
            for value in reach.values[0]:
                if lookup := _lookup(code, call, value.weakened(proof), struct or reach.template, table):
                    found.setdefault(
                        (lookup.literal.key, lookup.origin.key, call.key, value.text, lookup.struct), lookup
                    )
    return list(found.values())


def typed_lookups(code: CodeIndex) -> Iterator[tuple[Site, str]]:
    """Each `FindRow` whose table the code names, whatever its row, with the table's package."""
    for call in calls_of(code, "FindRow"):
        if not call.function.templates and not code.is_test(call) and (table := _table_of(code, call)):
            yield call, table


def _searches(code: CodeIndex) -> Iterator[tuple[Site, str, Proof]]:
    """With the row struct, unless the call's template gives it."""
    for name in LOOKUPS:
        yield from ((call, "", Proof.SURE) for call in calls_of(code, name) if call.node.receiver)
    yield from searches_of_row_maps(code)


def _lookup(code: CodeIndex, call: Site, value: Value, struct: str, table: str) -> Lookup | None:
    steps, literal = (*value.through, call), value.literal
    if not (literal and value.is_known and (struct or table)) or value.proof < Proof.DOUBTFUL:
        return None
    if value.text.lower() in ("", "none") or any(map(code.is_test, (literal, *steps))):
        return None
    if any(guards.singles_out(step, value.text) for step in steps):
        return None
    added = _added_rows(code, call, value.text, struct)
    if added is Proof.SURE:
        return None
    if guards.has_fallback(steps):
        need = Need.OPTIONAL
    elif added or value.proof is Proof.DOUBTFUL or any(map(guards.may_be_passed_over, steps[1:])):
        need = Need.DOUBTFUL
    else:
        need = Need.CERTAIN
    return Lookup(value, literal, steps[0], struct, table, need)


def _table_of(code: CodeIndex, call: Site) -> str:
    reaches = reaching(code, call, call.node.receiver, follows_callers=False)
    tables = {(value.text, value.proof) for reach in reaches for value in reach.values[0]}
    match list(tables):
        case [(str(path), Proof.SURE)] if path.isprintable() and object_path(path).startswith("/"):
            return package_of(object_path(path))
    return ""


def _added_rows(code: CodeIndex, lookup: Site, name: str, struct: str) -> Proof:
    """How sure it is that the game adds the row as it runs. A file that builds a table may look in that one."""
    proofs = [Proof.SURE if lookup.file in _files_that_build_tables(code) else Proof.NONE]
    for call, value, structs in _additions(code):
        if value.could_be(name) and (value.is_known or call.file == lookup.file):
            proofs.append(Proof.SURE)
        elif value.could_be(name) and struct in structs and not code.is_editor_tool(call.file):
            proofs.append(Proof.DOUBTFUL)
    return max(proofs)


@remembered
def _files_that_build_tables(code: CodeIndex) -> set[str]:
    return {file for file in code.files_matching(_MAKES_A_TABLE) if not code.facts(file).tests}


@remembered
def _additions(code: CodeIndex) -> list[tuple[Site, Value, list[str]]]:
    """Each name that reaches a table's `AddRow`, with the type of the row. A widget's takes no name and row."""
    found = []
    for call in calls_of(code, "AddRow"):
        receivers = type_of(code, call.at(call.node.receiver))
        is_of_table = not receivers or any(each.endswith("Table") for each in receivers)
        if is_of_table and len(call.node.arguments) > 1 and not code.is_test(call):
            structs = type_of(code, call.at(call.node.argument(1)))
            reaches = reaching(code, call, call.node.argument(0))
            found += [(call, value, structs) for reach in reaches for value in reach.values[0]]
    return found
