"""Finds the asset paths in a table's cells."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import pyarrow.compute as pc

from pytest_rowtether.memo import remembered
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.rules.verdicts import given
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.cells import scalars
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.cells.walk import can_hold, narrowed, walk
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import field_key, object_path, package_of
from pytest_rowtether.unreal.values import HANDLE_TABLES, PATHS, STRUCT_TYPE, Kind

_STRINGS = (Kind.STRING, Kind.NAME, Kind.UNTYPED)
_KINDS = frozenset({*PATHS, *_STRINGS})
_STEP = r"""[^\s/.,:'"*?%{}<>|()\\]+"""
PATH = rf"(?:/{_STEP}){{2,}}(?:\.{_STEP}(?:[.:]{_STEP})*)?"
_REFERENCE = rf"""^(?:[\w/.]+'"?{PATH}"?'|{PATH})$"""
_HOLDS_PATH = r"""(?:^|[\s(,='"])/\w+/"""
_PLAIN_HANDLE = r"^\(DataTable=[^,]*,RowName=[^,]*\)$"
_FILE_SUFFIX = re.compile(r"\.(?!uasset$|umap$)[a-z][a-z0-9]{1,4}$")
_HANDLE_MEMBERS = {name.lower() for name in HANDLE_TABLES.values()}


class Paths(NamedTuple):
    field: str
    """A field path."""
    cells: Cells
    paths: Array
    """The object path in each cell: `None` for no path, and null where it is unknown."""


def path_in_string(project: Project, text: str) -> str:
    """The object path that a plain string is, or `None`. It may as well be a folder, a prefix, a file or a URL."""
    if not re.match(_REFERENCE, text):
        return "None"
    path = object_path(text)
    package = package_of(path)
    if text.endswith("'") or f"{package}.{package.rpartition('/')[2]}".lower() in text.lower():
        return path
    stem = project.mounts.stem(package)
    is_other = stem is None or package.endswith(("_", "-")) or _FILE_SUFFIX.search(text) or project.files.exists(stem)
    return "None" if is_other else path


@remembered
def paths_in(table: Table, project: Project, *, with_handles: bool = False) -> list[Paths]:
    """The table of a row handle is left out unless it is asked for, since it is checked with its row."""
    return [
        found
        for name, type in table.fields.items()
        if can_hold(type, _KINDS)
        for found in _in_column(project, table, name, with_handles)
    ]


def _in_column(project: Project, table: Table, name: str, with_handles: bool) -> Iterator[Paths]:
    column = table.cells(name)
    if column.kind in _STRINGS and not column.type.variants:
        if not column.may_hold("/"):
            return
        # Splitting a long column of handles, only to leave them out, takes far longer.
        if not with_handles and column.may_hold("("):
            column = narrowed(column, pc.invert(pc.match_substring_regex(column.raw, _PLAIN_HANDLE)))
    for field, cells in walk(column, name, _KINDS, _HOLDS_PATH):
        if not with_handles and _is_table_of_handle(field, cells):
            continue
        if cells.kind in PATHS:
            cells = given(cells)
            yield Paths(field, cells, arrays.map_distinct(scalars.words(cells), object_path))
        elif cells.may_hold("/") and not field.endswith(STRUCT_TYPE):
            cells = narrowed(cells, pc.match_substring_regex(cells.trimmed(), _REFERENCE))
            yield Paths(field, cells, arrays.map_distinct(cells.trimmed(), lambda text: path_in_string(project, text)))


def _is_table_of_handle(field: str, cells: Cells) -> bool:
    if field_key(field.rpartition(".")[2]) not in _HANDLE_MEMBERS:
        return False
    while cells.parent and not cells.step:
        cells = cells.parent
    return cells.parent is not None and scalars.are_handles(cells.parent)
