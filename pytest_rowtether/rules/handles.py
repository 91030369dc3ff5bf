"""Finds the row handles of a table, at any depth."""

import re
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether import limits
from pytest_rowtether.memo import remembered
from pytest_rowtether.rules.links import Links, handle_links, links_of
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.cells import compound, scalars
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.cells.walk import narrowed
from pytest_rowtether.tables.fieldpath import Misfit
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import field_key
from pytest_rowtether.unreal.syntax import UNKNOWN, write_cell
from pytest_rowtether.unreal.values import LATER_CPP_DEFAULT, FieldType, Kind

_HANDLE_MEMBER = r'(?i)[(,]\s*"?(rowname|datatable|curvetable)"?\s*='

Found = tuple[str, Cells]
"""A field path, and the handles at it."""


def _may_hold_handles(type: FieldType) -> bool:
    if type.is_handle or type.kind is Kind.UNTYPED or (type.kind is Kind.STRUCT and not type.members):
        return True
    return any(map(_may_hold_handles, filter(None, (*type.members.values(), type.element, type.key))))


@remembered
def _handles_in(table: Table, field: str) -> list[Found]:
    return list(_search(table.cells(field), field, 0)) if _may_hold_handles(table.fields[field]) else []


def _search(cells: Cells, path: str, depth: int) -> Iterator[Found]:
    type = cells.type
    if not len(cells) or not _may_hold_handles(type) or depth > limits.NESTING:
        return
    if cells.may_hold(UNKNOWN):  # A field that is newer than the asset holds nothing that a row gave it.
        cells = narrowed(cells, pc.not_equal(cells.raw, arrays.text(write_cell(LATER_CPP_DEFAULT))))
    if not len(cells):
        return
    if type.is_handle:
        yield path, cells
    elif type.kind is Kind.ARRAY:
        yield from _search(compound.elements(cells), path, depth + 1)
    elif type.kind is Kind.MAP:
        for part, name in zip(compound.entries(cells), ("Key", "Value"), strict=True):
            yield from _search(part, f"{path}.{name}", depth + 1)
    elif type.members:
        for name, member in type.members.items():
            if _may_hold_handles(member):
                yield from _search(compound.member(cells, name), f"{path}.{name}", depth + 1)
    elif cells.may_hold("=" + UNKNOWN):
        yield from _search_untyped(cells, path, depth)


def _search_untyped(cells: Cells, path: str, depth: int) -> Iterator[Found]:
    """Finds handles in text with no types. One that cannot be read is included, so that it is reported."""
    opened = pc.starts_with(cells.trimmed(), "(")
    suspect = pc.is_null(cells.text()) if cells.exact else pa.repeat(arrays.FALSE, len(cells))
    if opened.true_count:
        suspect = pc.or_(suspect, pc.and_(opened, pc.match_substring_regex(cells.raw, _HANDLE_MEMBER)))
    if not suspect.true_count:
        return
    if depth == 0 and not cells.exact:
        yield from _strays(cells, opened, suspect, path)
    cells = cells.subset(arrays.where(suspect))
    handles = pc.or_(scalars.holds_handle(cells), cells.items().unsplit)
    if handles.true_count:
        yield path, cells.subset(arrays.where(handles)) if handles.false_count else cells
    if handles.false_count:
        yield from _search_items(cells.subset(arrays.where(pc.invert(handles))), path, depth)


def _strays(cells: Cells, opened: Array, suspect: Array, path: str) -> Iterator[Found]:
    """The cells with no parentheses in a column that is mostly handles. They were meant as handles too."""
    strays = pc.and_not(pc.invert(opened), pc.is_in(pc.ascii_lower(cells.trimmed()), scalars.EMPTY_NAMES))
    if 0 < strays.true_count <= suspect.true_count and scalars.are_handles(cells):
        yield path, cells.subset(arrays.where(strays))


def _search_items(cells: Cells, path: str, depth: int) -> Iterator[Found]:
    items = cells.items()
    codes, names = items.names()
    values = compound.elements(cells)
    suspects = pc.match_substring_regex(values.raw, _HANDLE_MEMBER)
    for code in pc.unique(pc.filter(codes, suspects)).to_pylist():
        picks = arrays.where(pc.and_(suspects, pc.equal(codes, arrays.integer(code))))
        below = values.subset(picks)
        if name := names[code]:
            below = cells.child(below.raw, below.type, f".{name}", pc.take(items.owners, picks), many=True)
        yield from _search(below, f"{path}.{name}" if name else path, depth + 1)


@remembered
def _taken_care_of(scope: Scope, table: Table) -> tuple[set[str], list[str]]:
    """The fields that are under a column rule in every row: their keys, and patterns for those within maps."""
    # In text, a map's values are found under their keys or as plain elements, so `.Value` stands for either.
    declared = scope.declared(table.package)
    keys = {key.removesuffix(".rowname") for key, rules in declared.items() if not rules[0].conditions}
    patterns = [re.escape(key).replace(r"\.value", r"(\.[^.]+)?") for key in keys if ".value" in key]
    return keys, patterns


def _is_declared(scope: Scope, table: Table, path: str) -> bool:
    keys, patterns = _taken_care_of(scope, table)
    return field_key(path) in keys or any(re.fullmatch(pattern, field_key(path)) for pattern in patterns)


@remembered
def undeclared_handles(scope: Scope, table: Table) -> list[Links]:
    """The handles that no column rule takes care of."""
    fields = (name for name in table.fields if not _is_declared(scope, table, name))
    found = (item for name in fields for item in _handles_in(table, name))
    return [handle_links(scope, table, path, cells) for path, cells in found if not _is_declared(scope, table, path)]


@remembered
def all_links(scope: Scope, table: Table) -> tuple[list[Links], bool]:
    """Every declared and observed reference of a table, and whether that is known to be all."""
    found, complete = list(undeclared_handles(scope, table)), not table.gap
    for path in scope.declared_paths(table):
        try:
            found.append(links_of(scope.subject(table, path)))
        except Misfit:
            complete = False
    return found, complete
