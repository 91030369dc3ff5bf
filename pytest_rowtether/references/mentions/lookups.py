"""Certain uses: *Get Data Table Row* with both pins typed in, and `FindRow<FItemRow>("axe")`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pytest_rowtether.facts.spots import Spot
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.project.mounts import Absent
from pytest_rowtether.references import known_tables
from pytest_rowtether.references.mentions.mention import Mention
from pytest_rowtether.results.use import Origin
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables.arrays import fold_word
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.cpp.encoding import without_utf16
from pytest_rowtether.unreal.paths import field_key

_TYPED_LOOKUP = re.compile(rb'FindRow\s*<[\w\s:]{1,200}>\s*\([\w\s({*]{0,80}"')
_MAKES_ROWS = re.compile(rb"\bAddRow\s*\(|CreateTableFrom|NewObject\s*<\s*UDataTable")


class StructLookup(NamedTuple):
    mention: Mention
    tables: list[Table]
    """Those of its row struct."""
    is_found: bool | None
    """None if it is not, and a table that could not be read may have that struct."""


def node_lookups(scope: Scope) -> Iterator[Mention]:
    """From the assets' headers. A node that could not be decoded has no `in_table`."""
    for (file, _), header in scope.project.survey().headers.items() if Part.ASSETS in scope.parts else ():
        for node, table, row in header.row_lookups:
            yield Mention(row, Spot("RowName"), Origin.PIN, file, f"{node}.RowName", in_table=table)


def struct_lookups(scope: Scope) -> Iterator[StructLookup]:
    """Those of a row struct that some selected table has."""
    mentions = list(_code_lookups(scope))
    if not mentions:
        return
    by_struct: dict[str, list[Table]] = {}
    for table in known_tables.selected_tables(scope).tables:
        by_struct.setdefault(known_tables.struct_name(table), []).append(table)
    mentions = [mention for mention in mentions if mention.in_struct in by_struct]
    homes = known_tables.selected_tables(scope).homes({fold_word(mention.value) for mention in mentions})

    def is_found(mention: Mention) -> bool:
        own = by_struct[mention.in_struct][0]
        return any(_may_be_read_as(home, own) for home in homes.get(fold_word(mention.value), ()))

    if missing := {fold_word(mention.value) for mention in mentions if not is_found(mention)}:
        homes |= known_tables.all_tables(scope).homes(missing)
        added = _added_by_code(scope)
        mentions = [mention for mention in mentions if is_found(mention) or fold_word(mention.value) not in added]
    otherwise = None if missing and _has_unread_tables(scope) else False
    for mention in mentions:
        yield StructLookup(mention, by_struct[mention.in_struct], is_found(mention) or otherwise)


def _has_unread_tables(scope: Scope) -> bool:
    project = scope.project
    if scope.profile.table_paths is None and any(item.may_be_table for item in project.survey().unread):
        return True
    return any(not isinstance(error, Absent) for error in project.unavailable.values())


def _code_lookups(scope: Scope) -> Iterator[Mention]:
    """A file that builds a table of its own may look up rows that no asset has."""
    for file, data in scope.project.inventory.texts(Part.CODE).files.items() if Part.CODE in scope.parts else ():
        if _TYPED_LOOKUP.search(without_utf16(data)) and not _MAKES_ROWS.search(data):
            from pytest_rowtether.references.mentions.in_text import code_mentions

            yield from (each for each in code_mentions(file, data) if _is_lookup(each))


def _added_by_code(scope: Scope) -> set[str]:
    """The folded names that any file gives to `AddRow`."""
    from pytest_rowtether.unreal.literals import read_literals

    files = scope.project.inventory.texts(Part.CODE).files.values()
    literals = (each for data in files if b"AddRow" in without_utf16(data) for each in read_literals(data))
    return {fold_word(each.text) for each in literals if (each.call, each.argument) == ("AddRow", 0)}


def _is_lookup(mention: Mention) -> bool:
    return bool(mention.in_struct) and not mention.spot.is_foreign and mention.value.lower() not in ("", "none")


def _may_be_read_as(table: Table, other: Table) -> bool:
    """`FindRow` also accepts a table whose struct derives from the one asked for, and so has all its fields."""
    if not table.row_struct or known_tables.struct_name(table) == known_tables.struct_name(other):
        return True
    return bool(other.fields) and set(map(field_key, other.fields)) <= set(map(field_key, table.fields))
