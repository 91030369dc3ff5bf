"""Finds the maps that are filled from a table under its rows' names, and the searches of them.

    for (auto& Pair : Table->GetRowMap())
        Cache.Add(Pair.Key, reinterpret_cast<FItemRow*>(Pair.Value));

After this, `Cache.Find(Id)` is as good as `FindRow<FItemRow>(Id)`.
"""

from collections.abc import Iterator

from pytest_rowtether.facts.cpp.nodes import NOTHING, Form, Node
from pytest_rowtether.project.code import variables
from pytest_rowtether.project.code.calls import Proof
from pytest_rowtether.project.code.index import CodeIndex, Site

_LISTS_ROWS = ("GetRowMap", "GetRowNames", "ForeachRow")
_NAMES_THE_STRUCT = ("FindRow", "ForeachRow", "reinterpret_cast", "static_cast")
_ADDS = ("Add", "Emplace", "FindOrAdd")
_SEARCHES = ("Find", "FindRef", "FindChecked", "[]")


def searches_of_row_maps(code: CodeIndex) -> Iterator[tuple[Site, str, Proof]]:
    """Each search, with the row struct. It is doubtful if the map gets other keys too."""
    maps: dict[tuple[str, int], tuple[Site, dict[tuple[str, int], str]]] = {}
    for file in dict.fromkeys(file for word in _LISTS_ROWS for file in code.files_with(word)):
        for call in (Site(file, function, node) for function in code.facts(file).functions for node in function.calls):
            if _adds_key(call) and (struct := _struct_of_key(code, call)):
                for declared in variables.declarations(code, call.at(call.node.receiver))[:1]:
                    maps.setdefault(declared.key, (declared, {}))[1][call.key] = struct
    for declared, fillers in maps.values():
        uses = [use for use in variables.uses_as_target(code, declared) if use.node.form is Form.CALL]
        has_other_keys = any((_adds_key(use) or use.node.name == "Append") and use.key not in fillers for use in uses)
        for use in uses:
            if use.node.name in _SEARCHES and not _adds_key(use):
                for struct in dict.fromkeys(fillers.values()):
                    yield use, struct, Proof.DOUBTFUL if has_other_keys else Proof.SURE


def _adds_key(call: Site) -> bool:
    if call.node.text == "[]":
        return any(each.parts[0].start == call.node.start for each in call.function.assignments)
    return call.node.name in _ADDS and (len(call.node.arguments) == 2 or call.node.name == "FindOrAdd")


def _struct_of_key(code: CodeIndex, add: Site) -> str:
    """Nothing unless the key is a row's name. The struct is the last that the code reads a row as, up to here."""
    if not (listing := _listing_of(code, add.at(add.node.argument(0)))):
        return ""
    end = max(each.start for each in add.node.walk())
    calls = [listing, *(each for each in add.function.calls if listing.start < each.start <= end)]
    structs = [word for each in calls if each.name in _NAMES_THE_STRUCT for word in each.type.split() if word[0] == "F"]
    return structs[-1] if structs else "".join(variables.type_of(code, add.at(add.node.receiver))[1:][-1:])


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
