"""The rows that C++ looks up by a name which can be followed to a literal.

A lookup is a call such as `FindRow<FItemRow>(Id)`, or a search of a map that is filled from a table.
"""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from pytest_rowtether.memo import remembered
from pytest_rowtether.project.code.calls import Proof, calls_of, definitions
from pytest_rowtether.project.code.index import CodeIndex, Site, stored_with_code
from pytest_rowtether.project.code.values import UNKNOWN, Value, reaching
from pytest_rowtether.project.code.variables import type_of, with_bases
from pytest_rowtether.references.code_lookups import guards
from pytest_rowtether.references.code_lookups.row_maps import Search, searches_of_row_maps
from pytest_rowtether.unreal.paths import object_path, package_of

LOOKUPS = ("FindRow", "FindRowUnchecked", "FindCurve", "FindRichCurve", "FindSimpleCurve")
_FILL_A_TABLE = (
    "CreateTableFromCSVString",
    "CreateTableFromJSONString",
    "CreateTableFromOtherTable",
    "CreateTableFromRawData",
)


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
    key_field: str
    """As in `Search`. The name is a row's only if that field repeats the rows' names."""
    table: str
    """The package of the table, if the code says which it is."""
    need: Need


class TypedLookup(NamedTuple):
    file: str
    line: int
    struct: str
    table: str
    """Its package."""


def code_lookups(code: CodeIndex) -> list[Lookup]:
    """Outside tests, and less the rows that the game may add as it runs."""
    found: dict[object, Lookup] = {}
    for search in _searches(code):
        call = search.call
        table = _table_of(code, call) if call.node.name in LOOKUPS else ""
        for reach in reaching(code, call, call.node.argument(0)):
            for value in reach.values[0]:
                if lookup := _lookup(code, search._replace(struct=search.struct or reach.template), value, table):
                    found.setdefault(
                        (lookup.literal.key, lookup.origin.key, call.key, value.text, lookup.struct), lookup
                    )
    return list(found.values())


@stored_with_code
def typed_lookups(code: CodeIndex) -> list[TypedLookup]:
    """Each `FindRow` whose table the code names, whatever its row."""
    calls = (call for call in calls_of(code, "FindRow") if not call.function.templates and not code.is_test(call))
    return [
        TypedLookup(call.file, code.line(call), call.node.type.rpartition(" ")[2], table)
        for call in calls
        if (table := _table_of(code, call))
    ]


def _searches(code: CodeIndex) -> Iterator[Search]:
    """A game's class may have a `FindRow` of its own, which is then a function like any other."""
    for name in LOOKUPS:
        yield from (
            Search(call) for call in calls_of(code, name) if call.node.receiver and _may_be_on_table(code, call)
        )
    yield from searches_of_row_maps(code)


def _may_be_on_table(code: CodeIndex, call: Site) -> bool:
    classes = (
        type_of(code, call.at(call.node.receiver))
        if call.node.name == "AddRow" or definitions(code, call.node.name)
        else []
    )
    return not classes or any(base.endswith("Table") for each in classes for base in with_bases(code, each))


def _lookup(code: CodeIndex, search: Search, value: Value, table: str) -> Lookup | None:
    call, struct = search.call, search.struct
    steps, literal = (*value.through, call), value.literal
    if not (literal and value.is_known and (struct or table)) or value.proof < Proof.DOUBTFUL:
        return None
    if value.text.lower() in ("", "none") or any(map(code.is_test, (literal, *steps))):
        return None
    if any(guards.singles_out(step, value.text) for step in steps):
        return None
    added = _added_rows(code, search, value.text)
    if added is Proof.SURE:
        return None
    if guards.has_fallback(code, steps):
        need = Need.OPTIONAL
    elif added or value.proof is Proof.DOUBTFUL or any(map(guards.may_be_passed_over, steps[1:])):
        need = Need.DOUBTFUL
    else:
        need = Need.CERTAIN
    return Lookup(value, literal, steps[0], struct, search.key_field, table, need)


def _table_of(code: CodeIndex, call: Site) -> str:
    reaches = reaching(code, call, call.node.receiver, follows_callers=False)
    tables = {(value.text, value.proof) for reach in reaches for value in reach.values[0]}
    match list(tables):
        case [(str(path), Proof.SURE)] if path.isprintable() and object_path(path).startswith("/"):
            return package_of(object_path(path))
    return ""


def _added_rows(code: CodeIndex, search: Search, name: str) -> Proof:
    """How sure it is that the game adds the row as it runs, or looks in a table that it has built."""
    call = search.call
    proofs = [Proof.SURE if key.is_known else Proof.DOUBTFUL for key in search.other_keys if key.could_be(name)]
    for site, value, structs in (each for each in _additions(code) if each[1].could_be(name)):
        if value.is_known or site.function is call.function:
            proofs.append(Proof.SURE)
        elif site.file == call.file or (search.struct in structs and not code.is_editor_tool(site.file)):
            proofs.append(Proof.DOUBTFUL)
    return max(proofs, default=Proof.NONE)


@remembered
def _additions(code: CodeIndex) -> list[tuple[Site, Value, list[str]]]:
    """Each name that code gives a new row, with the type of that row."""
    fills = (call for name in _FILL_A_TABLE for call in calls_of(code, name) if not code.is_test(call))
    found = [(call, UNKNOWN, list[str]()) for call in fills]
    for call in calls_of(code, "AddRow"):
        if len(call.node.arguments) > 1 and _may_be_on_table(code, call) and not code.is_test(call):
            structs = type_of(code, call.at(call.node.argument(1)))
            reaches = reaching(code, call, call.node.argument(0))
            found += [(call, value, structs) for reach in reaches for value in reach.values[0]]
    return found
