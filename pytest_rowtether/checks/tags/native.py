"""Finds the gameplay tags that C++ declares, with the engine's macros or through a game's own macros and functions."""

from collections.abc import Iterator
from typing import NamedTuple

from pytest_rowtether.project.code.calls import calls_of
from pytest_rowtether.project.code.index import CodeIndex, stored_with_code
from pytest_rowtether.project.code.places import strings_in
from pytest_rowtether.project.code.values import HOLE, Value, values_given

_TAG_ARGUMENTS = {
    "AddNativeGameplayTag": 0,
    "UE_DEFINE_GAMEPLAY_TAG": 1,
    "UE_DEFINE_GAMEPLAY_TAG_COMMENT": 1,
    "UE_DEFINE_GAMEPLAY_TAG_STATIC": 1,
    "FNativeGameplayTag": 2,
}


class NativeTags(NamedTuple):
    tags: set[str]
    patterns: list[Value]
    """Of tags that are put together as the game runs, such as `UI.Slot.` and a number."""
    unfollowed: list[tuple[str, int]]
    """The file and line of each declaration of whose tags nothing is known."""


@stored_with_code
def native_tags(code: CodeIndex) -> NativeTags:
    found = NativeTags(set(), [], [])
    for name, position in _TAG_ARGUMENTS.items():
        for reach, value in values_given(code, name, position):
            if value.is_known:
                found.tags.add(value.text)
            elif value.text.strip(HOLE + "."):
                found.patterns.append(Value(value.text))
            elif reach.origin.node.arguments and not code.is_test(reach.origin):
                found.unfollowed.append((reach.origin.file, code.line(reach.origin)))
    for file in {file for file, _ in found.unfollowed}:
        found.tags.update(_listed_in(code, file))
    return found


@stored_with_code
def adds_tag_tables(code: CodeIndex) -> bool:
    return any(calls_of(code, "PopulateTreeFromDataTable"))


@stored_with_code
def adds_tag_folders(code: CodeIndex) -> bool:
    return any(calls_of(code, "AddTagIniSearchPath"))


def _listed_in(code: CodeIndex, file: str) -> Iterator[str]:
    """A declaration that cannot be followed mostly loops over a list of structs in its own file."""
    for site, context in strings_in(code, file):
        if not context.is_operand and not context.call.name.startswith(("Request", "UE_LOG", "Printf")):
            yield site.node.text
