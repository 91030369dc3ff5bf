"""The words of `source-drift`."""

from pytest_rowtether.project.sources import Hash
from pytest_rowtether.results.fault import Code, Fix
from pytest_rowtether.results.review import State

_WOULD = "A reimport would "

ROW_ADDED = Code("row-added", _WOULD + "add this row, which the asset lacks{damage}.")
ROW_REMOVED = Code("row-removed", _WOULD + "delete this row, which the source lacks.")
CELL = Code("cell", _WOULD + "change {field} from {before} to {after}{damage}.")
FILLED_BY_KEY = CELL._replace(
    advice="In JSON the row's name also fills this field; rename the field, or set another Import Key Field."
)
CURVE_KEY = Code("cell", _WOULD + "change the value at {time} from {before} to {after}.")
RESOLVABLE = Code(
    "cell",
    _WOULD + "set {field} to {value:quoted}, where the asset holds None.",
    "Either that asset was added after the import, or the field was cleared in the editor.",
)
RESET = Code(
    "reset", _WOULD + "reset {field} from {held:quoted} to the struct's default, since the source gives no value."
)
UNREADABLE = Code(
    "unreadable",
    "{field} cannot be compared, since its value in the {side} cannot be read: {cause}.",
    state=State.NOT_EVALUABLE,
)
MAY_BE_DEFAULT = Code(
    "default",
    "{field} is empty in {rows:count row} of the source, and {held:quoted} in the asset. "
    "No file shows whether that is its C++ default.",
    "Write the value in, or reimport.",
    "Warning",
    State.NOT_EVALUABLE,
)

BY_HASH = {
    Hash.SAME: Fix("The asset was edited in the editor; make the same change in {file:basename} to keep it."),
    Hash.NOT_RECORDED: Fix(
        "No import is on record, so make the two agree or delete {file:basename} if it is not used."
    ),
    Hash.CHANGED: Fix(
        "{file:basename} is not the file that was imported; find out which is newer before you reimport."
    ),
}
SOURCE_IS_NEWER = Fix(
    "This change edits {file:basename} but not the asset, which is what ships; reimport it and commit the asset."
)
SOURCE_CELL_IS_NEWER = Fix(
    "This change makes that edit in {file:basename} but not in the asset, which is what ships. Make it there too: "
    "a reimport would undo the asset's own edits."
)
ASSET_IS_NEWER = Fix(
    "This change makes that edit in the table but not in this file. Make it here too, or export over it."
)
