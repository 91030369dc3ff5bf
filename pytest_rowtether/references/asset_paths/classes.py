"""Looks in the headers for the C++ class that a path such as `/Script/Game.Boat` names."""

import posixpath

from pytest_rowtether.files.site import ancestors
from pytest_rowtether.files.tree import suffix
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.unreal.cpp.code import is_in_cpp


def is_declared(project: Project, path: str) -> bool | None:
    """After Core Redirects. None unless all of its module's code is at hand."""
    path = path.partition(":")[0].replace(".Default__", ".")
    module, _, name = path.rpartition("/")[2].partition(".")
    if not is_in_cpp(path) or name in ("", module):
        return None
    redirects, code = project.redirects, project.row_structs.code
    renamed = (each(path) for each in (redirects.class_, redirects.struct, redirects.enum, redirects.object))
    path = next((each for each in renamed if each != path), path)
    if code.declares(path):
        return True
    folder = code.module_folder(path)
    return False if folder and is_whole_module(project, folder) else None


def is_whole_module(project: Project, folder: str) -> bool:
    """Whether a folder is a module of which every header was read, so that what none declares is not there."""
    code = project.inventory.texts(Part.CODE)
    unseen = (*code.skipped, *(item.file for item in code.unread))
    hides_headers = any(folder in ancestors(path) and suffix(path) in ("", ".h") for path in unseen)
    return is_module(project, folder) and not hides_headers


def is_module(project: Project, folder: str) -> bool:
    return project.files.find(f"{folder}/{posixpath.basename(folder)}.Build.cs") is not None
