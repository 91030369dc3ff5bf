"""Which tables a project has."""

from dataclasses import dataclass

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.investigation.window import EVERYTHING, Window
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.discovery import all_tables, loose_tables, select_tables
from pytest_rowtether.results.review import Data
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import object_path, short_name


@dataclass(slots=True)
class ListedTable(Data):
    table_path: str
    name: str
    file: str | None
    """None if the profile names a table that is not there."""
    selected: bool


@dataclass(slots=True)
class TableListing(Data):
    total: int
    tables: list[ListedTable]
    unidentified: list[str]
    """Files that may be tables but cannot be read, such as Git LFS pointers."""
    text_candidates: list[str]
    """With no profile: text files outside the content folders that look like tables, and so have no path yet."""


def open_table(scope: Scope, path: str) -> Table:
    """Raises `Unavailable` with a message that can stand alone."""
    try:
        return scope.project.table(path)
    except Unavailable as error:
        raise Unavailable(f"{short_name(path)} is unavailable: {error}.") from None


def list_tables(scope: Scope, contains: str = "", window: Window = EVERYTHING) -> TableListing:
    """Assets are known by their headers. `contains` is a part of the path, in any case."""
    project, selected = scope.project, {package.lower() for package in scope.selected}
    known = {package.lower(): package for package in (*all_tables(project), *scope.selected)}
    found = [package for key, package in sorted(known.items()) if contains.lower() in object_path(key)]
    tables = [
        ListedTable(object_path(package), short_name(package), project.file_of(package), package.lower() in selected)
        for package in window.of(found)
    ]
    unread = [each for each in select_tables(project, None).unidentified if each.package.lower() not in selected]
    return TableListing(len(found), tables, [each.file for each in unread], pathless_tables(project))


def pathless_tables(project: Project) -> list[str]:
    """With no profile: the text files outside the content folders that look like tables."""
    loose = [] if project.site.profile_file else loose_tables(project, project.text_files())
    return [file for file in loose if not project.mounts.package_of(file)]
