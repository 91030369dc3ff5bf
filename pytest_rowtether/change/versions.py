"""Tables as earlier commits had them."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.git import Git, GitError
from pytest_rowtether.files.revision import Revision
from pytest_rowtether.files.site import Site
from pytest_rowtether.files.tree import Files, suffix
from pytest_rowtether.memo import once, remembered
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.sources import Source
from pytest_rowtether.tables.asset_table import Asset
from pytest_rowtether.tables.table import Table


class Versions:
    """Each version is read with today's structs and enums, so two versions differ only where the table was edited."""

    def __init__(self, git: Git, project: Project) -> None:
        self.git = git
        # A project records what is read through it, and a review's record must not depend on history.
        self.today = Project(project.site, project.loader, project.profile, fetch_lfs=project.fetch_lfs)
        self.types_read: set[str] = set()
        """The packages of the Blueprint structs and enums that were asked for, in lower case."""
        self.memo: dict[Any, Any] = {}

    def files_at(self, commit: str) -> Files:
        """Raises Unavailable if this clone lacks the commit."""

        def open_revision() -> Files:
            try:
                return Revision(self.git, commit)
            except GitError as error:
                raise Unavailable(str(error)) from None

        return once(self.memo, commit, open_revision)

    def table_in(self, files: Files, package: str, places: Sequence[str]) -> Table | None:
        """A table from the first of the files `places` that holds it. None if there is no such file."""
        failures = []
        for file in filter(None, map(files.find, places)):
            try:
                return once(self.memo, (files, package, file), partial(self._table, files, package, file))
            except Unavailable as error:  # It may be a redirector to the next.
                failures.append(error)
        if failures:
            raise failures[0]
        return None

    def asset_in(self, files: Files, package: str, file: str) -> Asset:
        today, types = self.today, partial(self._type_asset, files)
        return today.row_structs.loaded(today.loader.asset(package, file, files.read(file), types, today.redirects))

    def _table(self, files: Files, package: str, file: str) -> Table:
        if suffix(file) == ".uasset":
            return self.asset_in(files, package, file).table
        return self.today.imported(package, Source(file, files.read(file)))

    def _type_asset(self, files: Files, path: str) -> tuple[str, bytes]:
        self.types_read.add(self.today.resolve(path).lower())
        try:
            return self.today.type_asset(path)
        except Unavailable:  # It has since been moved or deleted, or a merge has left it conflicted.
            return self._project_in(files).type_asset(path)

    @remembered
    def _project_in(self, files: Files) -> Project:
        return Project(Site(files, self.today.site.folder, None), self.today.loader)
