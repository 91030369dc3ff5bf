"""A table as lines of text. Its file may lie anywhere, since Git hands a textconv a temporary copy."""

import json
import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.extensions import Extensions
from pytest_rowtether.files.folder import Folder
from pytest_rowtether.files.site import Site, descriptors, open_folder, project_of, projects_below
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.loader import Loader, digest
from pytest_rowtether.tables.asset_table import asset_table
from pytest_rowtether.tables.table import Table
from pytest_rowtether.workspace import Workspace

_GIT_PREFIX = len("XXXXXX_")  # Older versions of Git put this in front of a temporary copy's name.
_as_json = json.JSONEncoder(ensure_ascii=False).encode


@dataclass(frozen=True)
class Dump:
    rows: dict[str, dict[str, Any]]
    notes: list[str]
    """What the rows do not show. They never name the file, so that two copies of it give the same text."""

    def lines(self) -> Iterator[str]:
        """One value a line, each with its row's name, so that a diff is small and needs no context."""
        yield from (f"# {note}" for note in self.notes)
        for name, values in self.rows.items():
            lines: list[str] = []
            _add_lines(lines, name, values)
            yield from lines


def _add_lines(lines: list[str], path: str, value: Any) -> None:
    kind = type(value)
    if kind is int or kind is float:  # The encoder is slow to start for anything but a string.
        lines.append(f"{path} = {value!r}")
    elif kind is bool:
        lines.append(f"{path} = {'true' if value else 'false'}")
    elif kind is dict and value and "$unknown" not in value:
        for name, member in value.items():
            _add_lines(lines, f"{path}.{name}", member)
    elif kind is list and value:
        for index, element in enumerate(value):
            _add_lines(lines, f"{path}[{index}]", element)
    else:
        lines.append(f"{path} = {_as_json(value)}")


def dump_table(name: str, project: Path, extensions: Extensions) -> Dump:
    """A table of a project, by its path or its short name."""
    workspace = Workspace.open(project, extensions=extensions)
    path = name if name.startswith("/") else workspace.find_table(name)
    return Dump(workspace.project().table(path).rows(verbatim=True), [])


def dump_file(file: Path, extensions: Extensions, *, download: bool = True) -> Dump:
    """Dumps a file, with the types of the project whose `Content` holds it, or else of the current folder."""
    file, loader = file.resolve(), Loader(extensions.formats)
    content = next((folder for folder in file.parents if folder.name.lower() == "content"), None)
    files, inside = open_folder(content.parent if content else Path())
    data = Folder(file.parent, files.git).read(file.name, download=download)
    if file.suffix.lower() not in (".uasset", ".umap"):
        table = loader.text(f"/Game/{file.stem}", file.name, data, "", digest(data), None, None)
        return Dump(table.rows(verbatim=True), [f"{remark.says} {remark.advice}".strip() for remark in table.remarks])
    folder = project_of(files, inside)
    folders = [folder] if content or descriptors(files, folder) else projects_below(files, folder) or [folder]
    projects = [Project(Site(files, each, None), loader) for each in folders]
    own = file.relative_to(files.root).as_posix() if file.is_relative_to(files.root) else ""
    homes = (home for find in (_holding, _namesakes) for project in projects for home in find(project, own, file.name))
    project, package = next(homes, (projects[0], f"/Game/{file.stem}"))
    return _dump_asset(project, package, file.name, data)


def _holding(project: Project, own: str, name: str) -> Iterator[tuple[Project, str]]:
    if package := project.mounts.package_of(own):
        yield project, package


def _namesakes(project: Project, own: str, name: str) -> Iterator[tuple[Project, str]]:
    """The packages of the file's name. A copy needs its package, since a handle to its own rows stores none."""
    for content in project.mounts.own.values():
        for file in project.files.walk(content):
            if posixpath.basename(file) in (name, name[_GIT_PREFIX:]):
                yield from _holding(project, file, name)


def _dump_asset(project: Project, package: str, name: str, data: bytes) -> Dump:
    from pytest_rowtether.unreal.assets.data_assets import is_plain_data, read_data_assets

    if is_plain_data(data, package):
        stored = read_data_assets([(package, data)], project.type_asset, project.redirects)
        table = asset_table(stored, package, name)
    else:
        table, stored, _ = project.asset_from(package, name, data)
    if stored.parents is None:
        notes = [f"Some values may be missing, since {clause}." for clause in stored.missing_types]
        return Dump(table.rows(verbatim=True), [f"namespace {stored.namespace}"] if stored.namespace else notes)
    composite = project.loader.composite(table, [_parent(project, parent) for parent in stored.parents])
    return Dump(composite.rows(verbatim=True), [f"parent {parent}" for parent in stored.parents])


def _parent(project: Project, path: str) -> Table:
    try:
        return project.table(path)
    except Unavailable as error:
        raise Unavailable(f"its parent {path} is unavailable: {error}") from None
