"""Who is left pointing at a row that is not there."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import cache

from pytest_rowtether.comparison.results import Consumer
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.review.results import Finding
from pytest_rowtether.unreal.paths import package_of


class Consumers:
    def __init__(self, project: Project, findings: Sequence[Finding]) -> None:
        self._found: dict[tuple[str, str], dict[Hashable, Consumer]] = {}
        holders = cache(lambda target: _holders(project, target))
        for finding in findings:
            if finding.kind == "missing-row" and finding.target and finding.value:
                owner = None if finding.row is None else finding.table_path
                consumer = Consumer(owner, finding.row, finding.field, finding.file, finding.line)
                for package in holders(finding.target):
                    by_place = self._found.setdefault((package, finding.value.lower()), {})
                    by_place[finding.file, finding.row, finding.field] = consumer

    def of(self, package: str, row: str) -> list[Consumer]:
        return list(self._found.get((package.lower(), row.lower()), {}).values())


def _holders(project: Project, target: str) -> set[str]:
    """A reference into a composite counts for each of its parents, past and present."""
    packages = {package_of(target)}
    for side in filter(None, (project, project.earlier)):
        with suppress(Unavailable):
            packages |= {project.resolve(leaf.package) for leaf in side.table(target).leaves()}
    return {package.lower() for package in packages}
