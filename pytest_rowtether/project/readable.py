"""The tables that can be read, for callers that pass over the rest."""

from collections.abc import Iterable

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.tables.table import Table


def table_if_readable(project: Project, package: str) -> Table | None:
    try:
        return project.table(package)
    except Unavailable:
        return None


def readable_tables(project: Project, packages: Iterable[str]) -> list[Table]:
    return [table for package in packages if (table := table_if_readable(project, package))]


def row_holders(project: Project, packages: Iterable[str]) -> list[Table]:
    """The tables that hold the rows of some others: a composite gives way to its parents."""
    return list(dict.fromkeys(leaf for table in readable_tables(project, packages) for leaf in table.leaves()))
