"""The project as a rename sees it: every table, whatever the profile selects, and each as its source has it."""

from collections.abc import Mapping
from functools import partial

from pytest_rowtether.checks.source_pairs import Pairing, pairing
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.project.discovery import all_tables
from pytest_rowtether.project.sources import Source
from pytest_rowtether.references.known_tables import readable_leaves
from pytest_rowtether.rules.hops import follow
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.run.engine import Progress
from pytest_rowtether.workspace import Workspace


class Scopes:
    def __init__(self, workspace: Workspace, progress: Progress) -> None:
        self._workspace = workspace
        own = workspace.scope(progress)
        project = own.project
        project.survey(partial(progress, "Scanning assets"))
        packages = list(dict.fromkeys([*own.selected, *all_tables(project)]))
        self.pairs: dict[str, Pairing] = {}
        """By package: each asset that has a source, beside what importing that would make."""
        self.unread_sources: list[str] = []
        for table in readable_leaves(project, packages):
            try:
                if pair := pairing(own, table):
                    self.pairs[table.package] = pair
            except Unavailable as error:
                self.unread_sources.append(f"{table.name}: {error}.")
        # A source that lies in a content folder is no table of its own, or each of its rows would have a namesake.
        sources = {pair.written.file for pair in self.pairs.values()}
        self._packages = [each for each in packages if project.file_of(each) not in sources]
        self.read_as_sources = sorted(set(packages).difference(self._packages))
        self.stored = self._scope({})
        """With each asset as it is."""

    def as_imported(self) -> Scope:
        """With each asset of `pairs` as importing its source would make it."""
        sources = {
            package: each for package, pair in self.pairs.items() if (each := pair.project.source_of(pair.asset))
        }
        return self._scope(sources) if sources else self.stored

    def has_drifted(self, package: str) -> bool:
        """Whether an asset's rows differ from those of its source."""
        found = self.pairs[package].difference if package in self.pairs else None
        return bool(found and (len(found.added) or len(found.removed) or found.columns))

    def _scope(self, previews: Mapping[str, Source]) -> Scope:
        workspace = self._workspace
        project = workspace.project(previews)
        return Scope(project, workspace.profile, workspace.extensions.operators, self._packages, follow=follow)
