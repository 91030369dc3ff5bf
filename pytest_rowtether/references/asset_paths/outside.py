"""Tells content that is meant to lie outside the repository, such as the engine's, from content that is missing."""

import json
import posixpath
from collections.abc import Iterable
from contextlib import suppress

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.paths import ASSET_SUFFIXES
from pytest_rowtether.files.site import descriptors
from pytest_rowtether.files.tree import join
from pytest_rowtether.memo import remembered
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.rules.subject import Scope

ENGINE_MOUNTS = frozenset({"engine", "script", "temp", "memory", "config", "verse"})


def mount_of(package: str) -> str:
    return package.split("/")[1]


@remembered
def listed_plugins(project: Project) -> set[str]:
    """The plugins that the descriptors of the game and its plugins ask for, in lower case."""
    found: set[str] = set()
    for folder in {project.mounts.game or "", *project.mounts.plugins.values()}:
        for name in descriptors(project.files, folder):
            with suppress(Unavailable, ValueError, RecursionError):  # Then only the spelling of a mount decides.
                match json.loads(project.files.read(join(folder, name))):
                    case {"Plugins": list(plugins)}:
                        found |= {str(each.get("Name")).lower() for each in plugins if isinstance(each, dict)}
    return found


def meant_instead(project: Project, package: str) -> str | None:
    """The same package under a mount that has such an asset, or whose name is one slip of the keys away."""
    from rapidfuzz.distance import OSA

    mount = mount_of(package)
    others = {name: f"/{name}{package[len(mount) + 1 :]}" for name in (*project.mounts.folders, "Engine", "Script")}
    for other in others.values():
        if project.mounts.find(other, ASSET_SUFFIXES):
            return other
    return next((other for name, other in others.items() if OSA.distance(name.lower(), mount.lower()) == 1), None)


def kept_out(scope: Scope, files: Iterable[str]) -> set[str]:
    """Those of some files that Git ignores. Raises Unavailable if that cannot be told.

    A team that ignores all its content, and adds tables and art by force, tells nothing by ignoring a file.
    """
    project = scope.project
    tables = set(filter(None, map(project.file_of, scope.selected)))
    ignored = project.files.ignored([*files, *tables])
    if not tables or not tables <= ignored:
        return ignored
    folders = set(map(posixpath.dirname, tables))
    art = [file for file, _ in project.inventory.content().assets if posixpath.dirname(file) not in folders]
    return set() if art and len(project.files.ignored(art)) == len(art) else ignored


def outermost_absent_folder(project: Project, package: str) -> str:
    """The package's highest folder that the project lacks, such as that of a bought pack, or else its own."""
    steps = package.split("/")
    for depth in range(3, len(steps)):
        stem = project.mounts.stem("/".join(steps[:depth]))
        if stem is None or not project.files.exists(stem):
            return "/".join(steps[: depth if stem else 2])
    return "/".join(steps[:-1])
