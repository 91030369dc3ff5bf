"""Which project and profile a path stands for."""

import posixpath
import re
from dataclasses import dataclass
from pathlib import Path

from pytest_rowtether.errors import Unavailable, UsageError
from pytest_rowtether.files.folder import Folder
from pytest_rowtether.files.git import Git, repository_root
from pytest_rowtether.files.names import is_profile_name
from pytest_rowtether.files.tree import Entry, Files, join

_DESCRIPTOR = re.compile(r".+\.(uproject|uplugin)", re.IGNORECASE)
_GENERATED = {"binaries", "build", "deriveddatacache", "intermediate", "node_modules", "saved", "venv"}
_SEARCH_DEPTH = 4


@dataclass(frozen=True)
class Site:
    files: Files
    folder: str
    """The project's folder, from the root of `files`."""
    profile_file: str | None


def is_authored(folder: str) -> bool:
    """Whether a folder holds people's work rather than a tool's output."""
    name = posixpath.basename(folder).lower()
    return not name.startswith(".") and name not in _GENERATED


def open_site(path: Path, root: Path | None = None, *, with_profile: bool = True) -> Site:
    return find_site(*open_folder(path, root), with_profile=with_profile)


def open_folder(path: Path, root: Path | None = None) -> tuple[Folder, str]:
    """The tree that bounds a path on disk, and the path within it."""
    if not path.exists():
        raise UsageError(f"{path} does not exist")
    # A file may be a link, which the tree has to see as one.
    path = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
    start = path if path.is_dir() else path.parent
    repository = repository_root(start)
    if root is None:
        projects = (folder for folder in (start, *start.parents) if _holds_descriptor(folder))
        root = repository or next(projects, start)
    root = root.resolve()
    if not path.is_relative_to(root):
        raise UsageError(f"{path} is not inside the root {root}")
    return Folder(root, Git(repository) if repository else None), join(path.relative_to(root).as_posix())


def _holds_descriptor(folder: Path) -> bool:
    return any(_DESCRIPTOR.fullmatch(file.name) for file in folder.glob("*.[uU]*"))


def find_site(files: Files, path: str, *, with_profile: bool = True) -> Site:
    """`path` is a profile or a folder. A folder that is no project stands for the one project below it."""
    try:
        if file := files.find(path):
            folder = posixpath.dirname(file)
            if with_profile and not _DESCRIPTOR.fullmatch(file):
                return Site(files, project_of(files, folder), file)
        else:
            folder = files.find(path, Entry.FOLDER) or path
        project = project_of(files, folder)
        if not (descriptors(files, project) or profiles_in(files, folder) or "Content" in files.names(folder)):
            project = _only_project_below(files, folder)
        profiles = (profiles_in(files, folder) or profiles_in(files, project)) if with_profile else []
    except Unavailable as error:
        raise UsageError(f"{path or '.'} cannot be used: {error}") from None
    if len(profiles) > 1:
        raise UsageError(f"There are several profiles here; name one of them: {', '.join(profiles)}")
    return Site(files, project, profiles[0] if profiles else None)


def descriptors(files: Files, folder: str) -> list[str]:
    return [name for name in files.names(folder) if _DESCRIPTOR.fullmatch(name)]


def profiles_in(files: Files, folder: str) -> list[str]:
    return [join(folder, name) for name in files.names(folder) if is_profile_name(name)]


def ancestors(folder: str) -> list[str]:
    """The folder itself, then each one above it."""
    return [folder, *ancestors(posixpath.dirname(folder))] if folder else [""]


def project_of(files: Files, folder: str) -> str:
    return next((above for above in ancestors(folder) if descriptors(files, above)), folder)


def projects_below(files: Files, folder: str) -> list[str]:
    """The outermost folders that hold a project or plugin descriptor."""
    found: list[str] = []

    def enter(below: str) -> bool:
        if not is_authored(below) or below.removeprefix(folder).strip("/").count("/") >= _SEARCH_DEPTH:
            return False
        if descriptors(files, below):
            found.append(below)
        return below not in found

    for _ in files.walk(folder, enter):
        pass
    return found


def _only_project_below(files: Files, folder: str) -> str:
    projects = projects_below(files, folder)
    if len(projects) > 1:
        raise UsageError(f"There are several projects here; name one of them: {', '.join(projects[:10])}")
    return projects[0] if projects else folder
