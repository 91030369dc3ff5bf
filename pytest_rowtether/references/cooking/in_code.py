"""The paths that C++ names. The cooker takes only what is loaded as it starts, as by a class's constructor."""

import re
from typing import NamedTuple

from pytest_rowtether.facts.cpp.nodes import NOTHING, Function
from pytest_rowtether.memo import remembered
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.code.calls import callers
from pytest_rowtether.project.code.index import CodeIndex, stored_with_code
from pytest_rowtether.project.code.places import Place, strings_in, uses_of_constant
from pytest_rowtether.references.asset_paths.in_code import loaded_as_tables, may_load

_PACKAGE = re.compile(r"""(?:^|['"])(?!/Script/)((?:/[^\s/.'"]+){2,})(?:[.'"]|$)""")
_LOADS = re.compile(r"Load|Finder")
_SOFT_PATH = re.compile(r"[FT]Soft(?:Object|Class)(?:Path|Ptr)")
_RUN_AT_START = ("StartupModule", "StartInitialLoading", "PostInitProperties")
_MOST_CALLERS_DEEP = 4


class PathInCode(NamedTuple):
    package: str
    file: str
    line: int
    is_loaded_at_start: bool
    """Whether it may be."""
    is_for_game: bool
    """Whether the packaged game may load it, which is not so in a test or an editor tool."""


@remembered
def alters_cook(project: Project) -> bool:
    """Whether the game's code may add to what is cooked."""
    hooks = ("ModifyCook", "GetModifyCookDelegate", "GetCookModificationDelegate", "GetPackageCookRule")
    return any(map(project.inventory.code.files_with, hooks))


def paths_in_code(project: Project) -> list[PathInCode]:
    return _paths_under(project.inventory.code, list(project.mounts.own))


@stored_with_code
def _paths_under(code: CodeIndex, mounts: list[str]) -> list[PathInCode]:
    found = []
    files = code.files_matching(b"|".join(b"/%s/" % re.escape(name.encode()) for name in mounts))
    joined: dict[tuple[str, int], list[str]] = {}  # The paths that end in a literal, as in `Folder + "DT_Boats"`.
    for text, file, start, _ in loaded_as_tables(code) if files else ():
        joined.setdefault((file, start), []).append(text)
    for file in dict.fromkeys([*files, *(file for file, _ in joined)]):
        for place in strings_in(code, file):
            site = place.site
            for path in filter(None, map(_PACKAGE.search, joined.get(site.key, [site.node.text]))):
                uses = [place, *uses_of_constant(code, place)]
                is_loaded = site.key in joined or may_load(code, place)
                is_early = any(_may_load_at_start(code, each) for each in uses)
                found.append(
                    PathInCode(path[1], file, code.line(site), is_early, is_loaded and not code.is_editor_tool(file))
                )
    return found


def _may_load_at_start(code: CodeIndex, place: Place) -> bool:
    """A constructor that only keeps a path, as in `Table = FSoftObjectPath("/Game/DT")`, loads nothing."""
    site, context = place
    nodes = (*site.function.calls, *site.function.declarations)
    loaders = [found[0] for node in nodes for found in _LOADS.finditer(f"{node.name} {node.type}")]
    is_kept = context.call is NOTHING or _SOFT_PATH.fullmatch(context.call.name)
    if "Finder" in loaders:  # The engine allows these only under a constructor.
        return True
    return bool(loaders or not is_kept) and _runs_at_start(code, site.file, site.function, _MOST_CALLERS_DEEP)


@remembered
def _runs_at_start(code: CodeIndex, file: str, function: Function, depth: int) -> bool:
    if function.outer:
        return _runs_at_start(code, file, function.outer, depth)
    if function.name in _RUN_AT_START or function.scope[-1:] == (function.name,):
        return True
    sites = (each.site for each in callers(code, file, function)) if depth and function.name else ()
    return any(_runs_at_start(code, site.file, site.function, depth - 1) for site in sites)
