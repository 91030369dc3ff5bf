"""Tells people where to look in the assets that are left for the editor."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.facts.asset_values.handles import read_handles
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.results.use import Origin, Use
from pytest_rowtether.tables.arrays import fold_word


def with_properties(project: Project, uses: Iterable[Use]) -> Iterator[Use]:
    """A handle that an asset's header lists becomes one use for each object and property that holds it."""
    for use in uses:
        fields = _fields_of(project, use) if use.origin is Origin.ASSET_HANDLE else []
        yield from [replace(use, field=field) for field in fields] or [use]


def _fields_of(project: Project, use: Use) -> list[str]:
    target = project.resolve(use.target or "")
    with suppress(Unavailable):
        return [
            field
            for field, table, row in project.asset_fact(
                read_handles, (use.file, project.mounts.package_of(use.file) or "")
            )
            if fold_word(row) == fold_word(use.target_row) and (not table or project.resolve(table) == target)
        ]
    return []
