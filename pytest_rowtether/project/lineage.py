"""The few things that a project's own files cannot tell it, and that reading its tables depends on."""

from pytest_rowtether.project.sources import Source
from pytest_rowtether.tables.asset_table import Asset


class Lineage:
    """This one knows nothing, as befits a project with no baseline. A comparison gives a `KnownLineage`.

    Its answers are plain data, so that a project never holds another.
    """

    def deletes(self, package: str) -> bool:
        """Whether a table is known to have been deleted, so that its rows are gone and not merely unknown."""
        return False

    def new_place_of(self, package: str) -> str | None:
        """The package that a deleted table lives on as, with no redirector to it."""
        return None

    def had_asset(self, package: str) -> bool:
        """Whether an asset is known to have been in the repository, so that it is not merely kept elsewhere."""
        return False

    def edits_file(self, file: str) -> bool:
        return False

    def former_source(self, asset: Asset) -> str | None:
        """The file that was an asset's source, and may have been edited past recognition."""
        return None

    def former_struct(self, package: str) -> str:
        """The row struct that the columns of a table with no asset used to fit."""
        return ""

    def imported_source(self, asset: Asset) -> Source | None:
        """The very text that an asset imported."""
        return None
