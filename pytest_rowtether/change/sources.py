"""Whether a change edits a table's asset, its text source, or both."""

from contextlib import suppress
from typing import NamedTuple

from pytest_rowtether.change.change import Change
from pytest_rowtether.change.table_edit import TableEdit
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.memo import remembered
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.sources import Hash, Source, hash_state
from pytest_rowtether.tables.diff import difference
from pytest_rowtether.tables.table import Table
from pytest_rowtether.tables.text.conflicts import HasConflictMarkers


@remembered
def source_changed_alone(change: Change, package: str) -> Source | None:
    """A table's source, if the change makes it import otherwise and leaves the asset as it was."""
    earlier, project = change.before, change.after
    with suppress(Unavailable):
        if project.declared_text(package):
            return None
        asset, old_asset = project.asset(package), earlier.asset(package)
        if asset is None or old_asset is None or asset.digest != old_asset.digest:
            return None
        source, old_source = project.source_of(asset), earlier.source_of(old_asset)
        if source is None or source == old_source or hash_state(source.data, asset) is Hash.SAME:
            return None
        if _is_conflicted(project, package, source):  # There is no import to preview.
            return None
        return None if old_source and _import_alike(project, package, old_source, source) else source
    return None


class PairEdit(NamedTuple):
    """What a change did to an asset, and to what its source would import. None is nothing."""

    asset: TableEdit | None
    source: TableEdit | None


def edit_of_pair(change: Change, package: str) -> PairEdit | None:
    """None unless the table has a source on both sides, and that is not the very file that it imported."""
    with suppress(Unavailable):
        asset, edit = change.after.asset(package), change.edit_of(package)
        source = asset and change.after.source_of(asset)
        if asset and source and hash_state(source.data, asset) is not Hash.SAME:
            old_source = change.before.source_behind(edit.old if edit else change.before.table(package))
            if old_source:
                old, new = (change.after.imported(package, each) for each in (old_source, source))
                return PairEdit(edit, None if old is new else TableEdit(package, old, new))
    return None


def _import_alike(project: Project, package: str, old_source: Source, source: Source) -> bool:
    """Whether two texts import the same, as they do after requoting, reordering or new line ends."""
    if old_source.data == source.data:
        return True
    try:
        old, new = project.imported(package, old_source), project.imported(package, source)
    except Unavailable:
        return False
    found = difference(old, new)
    differs = len(found.added) or len(found.removed) or found.columns or found.added_fields or found.removed_fields
    return not differs and _losses(new) <= _losses(old)


def _is_conflicted(project: Project, package: str, source: Source) -> bool:
    try:
        project.imported(package, source)
    except Unavailable as error:
        return isinstance(error, HasConflictMarkers)
    return False


def _losses(table: Table) -> set[tuple[str, str | None, str | None]]:
    return {(remark.kind, remark.row, remark.field) for remark in table.remarks if remark.loses_data}
