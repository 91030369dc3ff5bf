"""The tables that a plain value could name a row of."""

from collections.abc import Collection, Sequence

from pytest_rowtether.memo import remembered
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.project.readable import row_holders
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.key_search import KeySearch
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import field_key
from pytest_rowtether.unreal.values import TableKind


def has_named_rows(table: Table) -> bool:
    """As opposed to a string table's keys, or the assets that a profile gathers into a table."""
    return table.kind in (TableKind.DATA, TableKind.CURVES)


def readable_leaves(project: Project, packages: Sequence[str]) -> list[Table]:
    """A composite stands for its parents. A table that cannot be read is left out: the review reports it."""
    return [table for table in row_holders(project, packages) if has_named_rows(table)]


class KnownTables:
    def __init__(self, tables: list[Table]) -> None:
        self.tables = tables
        self._search = KeySearch([table.keys() for table in tables])
        self._homes: dict[str, list[Table]] = {}
        """Many tables can have the same row names, and each of them asks about those."""

    def homes(self, keys: Collection[str]) -> dict[str, list[Table]]:
        """The tables that have each of some folded names."""
        found: dict[str, list[Table]] = {key: [] for key in keys if key not in self._homes}
        for number, positions in self._search.find(found):
            for key in arrays.values_at(self.tables[number].keys(), positions):
                found[key].append(self.tables[number])
        self._homes |= found
        return {key: tables for key in keys if (tables := self._homes[key])}


@remembered
def selected_tables(scope: Scope) -> KnownTables:
    return KnownTables(readable_leaves(scope.project, scope.selected))


@remembered
def all_tables(scope: Scope) -> KnownTables:
    """Also the table assets that the profile leaves out, since a name may mean one of their rows."""
    others = scope.project.survey().tables if Part.ASSETS in scope.parts else []
    if set(others) <= set(scope.selected):
        return selected_tables(scope)
    return KnownTables(readable_leaves(scope.project, [*scope.selected, *others]))


def share_a_struct(first: Table, second: Table) -> bool:
    """Whether code that reads rows of one could be given the other."""
    if first.row_struct and second.row_struct:
        return first.row_struct.lower() == second.row_struct.lower()
    return set(map(field_key, first.fields)) == set(map(field_key, second.fields))


def struct_name(table: Table) -> str:
    """As `Mention.in_struct` spells it."""
    return table.row_struct.rpartition(".")[2].lower()
