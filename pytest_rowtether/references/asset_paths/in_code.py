"""Finds the paths that C++ holds, and tells by types which of them it loads as tables."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pytest_rowtether.facts.cpp.nodes import Form
from pytest_rowtether.project.code.calls import Proof
from pytest_rowtether.project.code.index import CodeIndex, Site, stored_with_code
from pytest_rowtether.project.code.places import Place, strings_in, uses_of_constant
from pytest_rowtether.project.code.values import reaching
from pytest_rowtether.project.code.variables import type_of

_TABLE_CLASS = r"U(?:Composite)?(?:Data|Curve|String)Table"
_PATH_ARGUMENTS = {"LoadObject": 1, "StaticLoadObject": 2, "FObjectFinder": 0, "FObjectFinderOptional": 0}
_LOADS_A_TABLE = rf"(?:LoadObject|FObjectFinder\w*)\s*[<(]\s*(?:class\s+)?{_TABLE_CLASS}\b".encode()
_NOT_LOADING = re.compile(
    r"FindRow|GetRow|GetAllRows|ForeachRow|UE_C?LOG\w*|Printf|Format|\w*(?:Create|Exists?|Test|Debug)(?![a-z])\w*"
)
"""Calls that take a path as a label, make the asset, or expect that it may be absent."""


class LoadedText(NamedTuple):
    text: str
    file: str
    start: int
    """Of the literal that it ends in."""
    line: int


@stored_with_code
def loaded_as_tables(code: CodeIndex) -> list[LoadedText]:
    """Each text that reaches a call such as `LoadObject<UDataTable>`."""
    found = []
    for file in code.files_matching(_LOADS_A_TABLE):
        for call in (Site(file, function, node) for function in code.facts(file).functions for node in function.calls):
            if call.node.name in _PATH_ARGUMENTS and _names_table_class(call):
                for reach in reaching(code, call, call.node.argument(_PATH_ARGUMENTS[call.node.name])):
                    for value in reach.values[0] if not code.is_test(reach.origin) else ():
                        if value.literal and value.is_known and value.proof is Proof.SURE:
                            found.append(LoadedText(value.text, *value.literal.key, code.line(value.literal)))
    return found


def whole_strings(code: CodeIndex, file: str, wanted: re.Pattern[str]) -> Iterator[tuple[Site, bool]]:
    """The literals with a match that may be loaded as they stand, each with whether its type is a table's."""
    for place in strings_in(code, file):
        if wanted.search(place.site.node.text) and may_load(code, place):
            uses = list(uses_of_constant(code, place))
            if not uses or (uses := [use for use in uses if may_load(code, use)]):
                yield place.site, any(_is_typed_as_table(code, each) for each in (place, *uses))


def may_load(code: CodeIndex, place: Place) -> bool:
    site, context = place
    return not (context.is_operand or _NOT_LOADING.fullmatch(context.call.name) or code.is_test(site))


def _is_typed_as_table(code: CodeIndex, place: Place) -> bool:
    site, context = place
    if context.call and not context.variable:
        types = type_of(code, site.at(context.call.receiver)) if context.call.name in ("Add", "Emplace") else []
        return _names_table_class(site.at(context.call)) or any(re.fullmatch(_TABLE_CLASS, each) for each in types)
    types = context.declaration.type.split() or type_of(
        code, site.at(site.node._replace(form=Form.NAME, text=context.variable))
    )
    return any(re.fullmatch(_TABLE_CLASS, each) for each in types)


def _names_table_class(call: Site) -> bool:
    """In its template, or as in `StaticLoadObject(UDataTable::StaticClass(), ...)`."""
    names = (*call.node.type.split(), *call.node.argument(0).scope)
    return any(re.fullmatch(_TABLE_CLASS, name) for name in names)
