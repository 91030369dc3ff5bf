"""What differs between the baseline and the candidate. Each part is worked out once, when it is first asked for."""

from contextlib import suppress
from typing import Any

from pytest_rowtether.change.lineage import KnownLineage
from pytest_rowtether.change.moves import Moves
from pytest_rowtether.change.table_edit import TableEdit
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.memo import remembered
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.rules.subject import Scope


class Change:
    """Other modules of this folder add their parts as `@remembered` functions of it."""

    def __init__(self, before: Project, scope: Scope) -> None:
        self.before, self.after = before, scope.project
        self.scope = scope
        """The candidate's."""
        self.memo: dict[Any, Any] = {}
        before.mounts.expect_absent(self.after.loaded.keys() - before.loaded.keys())

    def deletes(self, package: str) -> bool:
        """Whether the baseline has a table that the candidate has not."""
        return self.after.is_removed(package)

    def moves(self) -> Moves:
        """The deleted tables that live on elsewhere, with no redirector."""
        lineage = self.after.lineage
        return lineage.moves if isinstance(lineage, KnownLineage) else {}

    @remembered
    def edit_of(self, package: str) -> TableEdit | None:
        """By the candidate's package. None if the table is the same, is new, or cannot be read on either side."""
        with suppress(Unavailable):
            return self.edit_from(self._origins().get(package, package), package)
        return None

    def edits(self) -> list[TableEdit]:
        """Of the tables that the baseline's review read, those that were changed or deleted."""
        return list(filter(None, map(self.edit_of, self._origins())))

    @remembered
    def _origins(self) -> dict[str, str]:
        """The baseline's packages, by those that they lead to in the candidate."""
        return {self.after.resolve(package): package for package in sorted(self.before.loaded)}

    @remembered
    def edit_from(self, origin: str, package: str) -> TableEdit | None:
        """`origin` is the baseline's package. Raises Unavailable."""
        old = self.before.table(origin)
        new = None if self.deletes(package) else self.after.table(package)
        return None if old is new else TableEdit(package, old, new)
