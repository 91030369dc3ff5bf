"""Which declared field a stored one is: as the engine finds it, or as its author seems to have meant."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from pytest_rowtether.unreal.cpp.definitions import Definition
from pytest_rowtether.unreal.loading.conversions import Loads, conversion, innermost
from pytest_rowtether.unreal.loading.successors import are_alike, successors
from pytest_rowtether.unreal.redirects import Redirects
from pytest_rowtether.unreal.values import NUMBERS, PATHS, STRUCT_TYPE, WORDS, FieldType, Kind


def targets(stored: FieldType, definition: Definition, path: str, redirects: Redirects) -> Iterator[tuple[str, str]]:
    """Each stored member, and the field that the engine looks for on meeting it.

    One that is stored where the struct declares it is taken as it is. Any other gets at most one redirect.
    """
    declared = [name.lower() for name in definition.type.members]
    following = dict(pairwise(["", *declared]))
    expected = following.get("")
    for name, type in stored.members.items():
        saved = type.redirected_from or name
        target = saved if saved.lower() == expected else _redirected(definition, saved, path, redirects)
        expected = expected if name == STRUCT_TYPE else following.get(target.lower())
        yield name, target


def _redirected(definition: Definition, name: str, path: str, redirects: Redirects) -> str:
    """A redirect may name the base that declares the field. Any folder around a header may be its module's."""
    if not redirects.all:
        return name
    owners = (f"/Script/{folder}.{each.name[1:]}" for each in definition.owners for folder in each.file.split("/")[:-1])
    renamed = (redirects.field(owner, name) for owner in (path, *owners) if owner)
    return next((each for each in renamed if each != name), name)


def likely_heirs(order: list[str], stored: Mapping[str, FieldType], definition: Definition) -> dict[str, str]:
    """The new field that each lost one seems to have been renamed to. `order` is that of the stored fields."""
    declared = definition.type.members

    def fits(old: str, new: str) -> bool:
        if old not in stored:
            return False
        before, after = innermost(stored[old]), innermost(declared[new])
        if conversion(stored[old], declared[new]) is not Loads.YES:
            return False
        if after.kind is Kind.UNTYPED:  # One of the engine's structs, which only the header names.
            return after.name == ("InstancedStruct" if before.variants else before.name)
        if are_alike(old, new) and any({before.kind, after.kind} <= kinds for kinds in (NUMBERS, PATHS, WORDS)):
            return True
        return before.kind is after.kind and before.name in ("", after.name)

    return successors(order, list(declared), fits)
