"""Tells a mount that is misspelt or was renamed from one that belongs to the engine or to an absent plugin."""

import json
from contextlib import suppress

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.paths import ASSET_SUFFIXES
from pytest_rowtether.files.site import descriptors
from pytest_rowtether.files.tree import join
from pytest_rowtether.project.catalog import Project

ENGINE_MOUNTS = frozenset({"engine", "script", "temp", "memory", "config", "verse"})


def mount_of(package: str) -> str:
    return package.split("/")[1]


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
