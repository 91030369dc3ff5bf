"""Finds the maps that are filled from a table under its rows' names, and the searches of them.

    for (auto& Pair : Table->GetRowMap())
        Cache.Add(Pair.Key, reinterpret_cast<FItemRow*>(Pair.Value));

After this, `Cache.Find(Id)` is as good as `FindRow<FItemRow>(Id)`.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pytest_rowtether.facts.cpp.nodes import NOTHING, Form, Node
from pytest_rowtether.project.code import variables
from pytest_rowtether.project.code.index import CodeIndex, Site
from pytest_rowtether.project.code.values import Value, reaching

_LISTS_ROWS = ("GetRowMap", "GetRowNames", "ForeachRow")
_NAMES_THE_STRUCT = ("FindRow", "ForeachRow", "reinterpret_cast", "static_cast")
_ADDS = ("Add", "Emplace", "FindOrAdd")
_SEARCHES = ("Find", "FindRef", "FindChecked", "[]")


class Search(NamedTuple):
    """A call that is given the name of a row."""

    call: Site
    struct: str = ""
    """Empty if the call's template gives it."""
    key_field: str = ""
    """The field of the rows that a map has as its keys, if it does not have their names."""
    other_keys: Sequence[Value] = ()
    """What else the game adds to the map."""


def searches_of_row_maps(code: CodeIndex) -> Iterator[Search]:
    maps: dict[tuple[str, int], tuple[Site, dict[tuple[str, int], tuple[str, str]]]] = {}
    for file in dict.fromkeys(file for word in (*_LISTS_ROWS, "GetAllRows") for file in code.files_with(word)):
        for call in (Site(file, function, node) for function in code.facts(file).functions for node in function.calls):
            if _adds_key(call) and (source := _by_name(code, call) or _by_field(code, call)):
                for declared in variables.declarations(code, call.at(call.node.receiver))[:1]:
                    maps.setdefault(declared.key, (declared, {}))[1][call.key] = source
    for declared, fillers in maps.values():
        uses = [use for use in variables.uses_as_target(code, declared) if use.node.form is Form.CALL]
        adds = (use for use in uses if (_adds_key(use) or use.node.name == "Append") and use.key not in fillers)
        reaches = (reach for add in adds for reach in reaching(code, add, add.node.argument(0)))
        others = [value for reach in reaches if not code.is_test(reach.origin) for value in reach.values[0]]
        for use in uses:
            if use.node.name in _SEARCHES and not _adds_key(use):
                yield from (Search(use, *source, others) for source in dict.fromkeys(fillers.values()))


def _adds_key(call: Site) -> bool:
    if call.node.text == "[]":
        return any(each.parts[0].start == call.node.start for each in call.function.assignments)
    return call.node.name in _ADDS and (len(call.node.arguments) == 2 or call.node.name == "FindOrAdd")


def _by_name(code: CodeIndex, add: Site) -> tuple[str, str] | None:
    """If the key is a row's name: the last struct that the code reads a row as, up to here, and no field."""
    if not (listing := _listing_of(code, add.at(add.node.argument(0)))):
        return None
    end = max(each.start for each in add.node.walk())
    calls = [listing, *(each for each in add.function.calls if listing.start < each.start <= end)]
    structs = [word for each in calls if each.name in _NAMES_THE_STRUCT for word in each.type.split() if word[0] == "F"]
    structs = structs or variables.type_of(code, add.at(add.node.receiver))[1:]
    return (structs[-1], "") if structs else None


def _by_field(code: CodeIndex, add: Site) -> tuple[str, str] | None:
    """As in `Cache.Add(Row->ItemId, Row)`, in a function that goes through a table."""
    key, function = add.node.argument(0), add.function.outer or add.function
    if key.form is Form.MEMBER and any(each.name in (*_LISTS_ROWS, "GetAllRows") for each in function.calls):
        return next(((struct, key.text) for struct in variables.type_of(code, add.at(key.receiver))), None)
    return None


def _listing_of(code: CodeIndex, key: Site, depth: int = 0) -> Node:
    """The call that lists a table's rows, if the key is one of their names."""
    node = key.node
    if node.form is Form.CALL and node.name in _LISTS_ROWS:
        return node
    if depth > 4:
        return NOTHING
    if node.form in (Form.MEMBER, Form.CALL) and node.name in ("Key", "[]", "CreateConstIterator", "CreateIterator"):
        return _listing_of(code, key.at(node.receiver), depth + 1)
    for declared in variables.declarations(code, key) if node.form is Form.NAME else ():
        function = declared.function
        if function.outer and function.parameters[:1] == (declared.node,):
            takers = (each for each in function.outer.calls if each.name == "ForeachRow")
            return next((each for each in takers if each.argument(1).start == function.start), NOTHING)
        for source in (declared.at(declared.node.parts[0]), *variables.writes_to(code, declared).values):
            if found := _listing_of(code, source, depth + 1):
                return found
    return NOTHING
