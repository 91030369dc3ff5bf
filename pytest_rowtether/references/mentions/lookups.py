"""Certain uses: *Get Data Table Row* with both pins typed in, row handles in config, and lookups in C++."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.facts.spots import Spot
from pytest_rowtether.memo import remembered
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.project.mounts import Absent
from pytest_rowtether.references import known_tables
from pytest_rowtether.references.mentions.mention import Mention
from pytest_rowtether.results.use import Origin
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables.arrays import fold_word
from pytest_rowtether.tables.cells import scalars
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.encoding import without_utf16
from pytest_rowtether.unreal.paths import field_key

if TYPE_CHECKING:
    from pytest_rowtether.references.code_lookups import Need

_TO_BE_REPLACED = re.compile(
    r"[-\d]*|(?:no|not)[ _].*|(?:default|invalid|unknown|empty|null|unset)[\w ]*", re.IGNORECASE
)
"""Defaults such as `"No ID"`, which are there to be overridden."""


class CodeLookup(NamedTuple):
    mention: Mention
    tables: list[Table]
    """The one that the code names, or else those of its row struct."""
    is_found: bool | None
    """None if it is not, and a table that could not be read may have that struct."""
    need: "Need"


def node_lookups(scope: Scope) -> Iterator[Mention]:
    """From the assets' headers. A node that could not be decoded has no `in_table`."""
    for (file, _), header in scope.project.survey().notable.items() if Part.ASSETS in scope.parts else ():
        for node, table, row in header.row_lookups:
            yield Mention(row, Spot("RowName"), Origin.PIN, file, f"{node}.RowName", in_table=table)


def config_lookups(scope: Scope) -> Iterator[Mention]:
    """The row handles among the settings."""
    for file, data in scope.project.inventory.texts(Part.CONFIG).files.items() if Part.CONFIG in scope.parts else ():
        if b"RowName" in without_utf16(data):
            from pytest_rowtether.references.mentions.in_config import mentions_in_config

            yield from (
                each
                for each in mentions_in_config(file, data)
                if each.in_table and each.value.lower() not in ("", "none")
            )


def lookups_in_code(scope: Scope) -> Iterator[CodeLookup]:
    """Those in a selected table, or of a row struct that some selected table has.

    A function that looks for one name in several tables is content with any of them.
    """
    from pytest_rowtether.references.code_lookups import Need
    from pytest_rowtether.references.mentions.in_code import looked_up

    code, groups = scope.project.inventory.code, dict[object, list[CodeLookup]]()
    for lookup in looked_up(code):
        mention = lookup.mention
        is_placeholder = lookup.need is Need.DOUBTFUL and bool(_TO_BE_REPLACED.fullmatch(mention.value))
        tables = [] if is_placeholder else _tables_of(scope, mention)
        if tables and all(_is_keyed_by(table, lookup.key_field) for table in tables):
            origin = lookup.origin if lookup.need is Need.CERTAIN or lookup.is_passed_on else None
            found = CodeLookup(mention, tables, _is_found(scope, mention, tables), lookup.need)
            groups.setdefault((lookup.literal, mention.value, origin), []).append(found)
    for group in groups.values():
        tables = list(dict.fromkeys(table for each in group for table in each.tables))
        yield next((each for each in group if each.is_found is not False), group[0]._replace(tables=tables))


def _tables_of(scope: Scope, mention: Mention) -> list[Table]:
    if table := selected_table(scope, mention.in_table):
        return [table]
    return [
        each
        for each in known_tables.selected_tables(scope).tables
        if known_tables.struct_name(each) == mention.in_struct != ""
    ]


@remembered
def _is_keyed_by(table: Table, name: str) -> bool:
    """Whether a field repeats the rows' names. With no name, the rows' own are meant."""
    field = table.find_field(name) if name else None
    values = scalars.words(table.cells(field)).to_pylist() if field else []
    return not name or [fold_word(each or "") for each in values] == table.keys().to_pylist()


def selected_table(scope: Scope, package: str) -> Table | None:
    with suppress(Unavailable):
        if package and (package := scope.project.resolve(package)) in scope.selected:
            return scope.project.table(package)
    return None


def _is_found(scope: Scope, mention: Mention, tables: list[Table]) -> bool | None:
    key = fold_word(mention.value)
    if selected_table(scope, mention.in_table):
        return bool(known_tables.KnownTables(tables).homes([key]))
    for known in known_tables.selected_tables, known_tables.all_tables:
        if any(_may_be_read_as(home, tables[0]) for home in known(scope).homes([key]).get(key, ())):
            return True
    return None if _has_unread_tables(scope) else False


def _has_unread_tables(scope: Scope) -> bool:
    project = scope.project
    if scope.profile.table_paths is None and any(item.may_be_table for item in project.survey().unread):
        return True
    return any(not isinstance(error, Absent) for error in project.unavailable.values())


def _may_be_read_as(table: Table, other: Table) -> bool:
    """`FindRow` also accepts a table whose struct derives from the one asked for, and so has all its fields."""
    if not table.row_struct or known_tables.struct_name(table) == known_tables.struct_name(other):
        return True
    return bool(other.fields) and set(map(field_key, other.fields)) <= set(map(field_key, table.fields))
