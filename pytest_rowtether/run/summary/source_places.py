"""Finds the line of the source that a designer edits to mend a finding in a table asset."""

from collections.abc import Iterable
from contextlib import suppress

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.results.review import Finding
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.table import Table


def place_in_sources(project: Project, findings: Iterable[Finding]) -> None:
    """Sets `source` and `source_line`, where the asset has a source and that has the finding's row."""
    by_file: dict[str | None, list[Finding]] = {}
    for finding in findings:
        if finding.row and finding.line is None:
            by_file.setdefault(finding.file, []).append(finding)
    for table in list(project.loaded.values()):
        if table.file in by_file:
            with suppress(Unavailable):  # The checks on sources report that.
                _place(project, table, by_file[table.file])


def _place(project: Project, table: Table, findings: list[Finding]) -> None:
    if source := project.source_behind(table):
        written = project.imported(table.package, source)
        rows = arrays.look_up(arrays.fold(arrays.strings([each.row for each in findings])), written.keys()).to_pylist()
        places = iter(written.places([row for row in rows if row is not None]))
        for finding, row in zip(findings, rows, strict=True):
            if row is not None:
                finding.source, finding.source_line = next(places)
