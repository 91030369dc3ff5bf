"""The words of `asset-handles`."""

from pytest_rowtether.results.fault import Code
from pytest_rowtether.results.review import State

_POINTS = "{file:basename} points at the row {row_name:quoted} "
_RESTORE_TABLE = "Restore it, or open the asset and pick another row."

MISSING_ROW = Code(
    "missing-row",
    _POINTS + "of {target:short}, which has no such row.",
    "Restore the row, or open the asset and pick another.",
)
ROW_OF_ABSENT_TABLE = Code("missing-row", _POINTS + "in {target:short}, and there is no table {table}.", _RESTORE_TABLE)
ROW_OF_DELETED_TABLE = Code(
    "missing-row", _POINTS + "in {target:short}, and this change deletes that table.", _RESTORE_TABLE
)
UNREAD_ROW = Code(
    "unread-row", _POINTS + "of {target:short}, which is unavailable: {cause}.", state=State.NOT_EVALUABLE
)

_HOLDS = '{file:basename} uses the table "{target:short}", '
_CLEAR = "Restore the table, or clear the reference in the editor and save."

# Only a change shows that this is no leftover which the game has long done without.
ABSENT_TABLE = Code("absent-table", _HOLDS + "but there is no {missing}.", _CLEAR, "Warning")
DELETED_TABLE = Code("absent-table", _HOLDS + "which this change deletes.", _CLEAR, "Error")
DELETED_DATA_ASSET = Code(
    "absent-data-asset",
    "{file:basename} refers to {missing:short}, a data asset of {target:short}, which this change deletes.",
    "Restore the data asset, or clear the reference in the editor and save.",
)

NEW_AND_SKIPPED = "it is a new table under skipPaths; move it, narrow skipPaths, or list the table itself there"
TOO_OLD = "it was saved before Unreal 4.15, so its header does not list its row handles; save it again"
OUTSIDE = "Handles into tables outside the repository were not checked"
