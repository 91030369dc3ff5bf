"""The words of `cooking`."""

from pytest_rowtether.results.fault import Code

NEVER_COOKED = Code(
    "never-cooked",
    'names "{missing}", which DirectoriesToNeverCook keeps out of the packaged game.',
    "Move the asset, pick another, or take {folder} off that list in Config/DefaultGame.ini.",
)
NEEDS_NEVER_COOKED = NEVER_COOKED._replace(
    says='{table:short} needs "{missing}", which DirectoriesToNeverCook keeps out of the packaged game.'
)
NOT_COOKED = Code(
    "not-cooked",
    "{file:basename} names {table:short} by its path, and nothing has that table cooked. "
    "It loads in the editor, and will be missing from the packaged game.",
    'Add this under [{section}] in Config/DefaultGame.ini: +DirectoriesToAlwaysCook=(Path="{folder}")',
    "Warning",
)
LOADS_NEVER_COOKED = NEVER_COOKED._replace(
    says="{file:basename} names {table:short}, and DirectoriesToNeverCook keeps it out of the packaged game.",
    severity="Warning",
)

_BY_SETTING = "a setting in {ini} keeps out of a packaged game."
# A game may be written to do without them, and a rule of higher priority may have them cooked after all.
BANNED = Code(
    "maybe-never-cooked",
    'names "{missing}", which ' + _BY_SETTING,
    "If that build needs it, move the asset, or change DirectoriesToNeverCook or the NeverCook rule there.",
    "Warning",
)
NEEDS_BANNED = BANNED._replace(says='{table:short} needs "{missing}", which ' + _BY_SETTING)
LOADS_BANNED = BANNED._replace(says="{file:basename} names {table:short} by its path, which " + _BY_SETTING)

_UNTOLD = "Whether these tables are cooked was not checked, since "
ASSETS_UNREAD = _UNTOLD + "assets that may refer to them were not read"
DECIDED_IN_CODE = _UNTOLD + "the game's C++ adds to what is cooked"

IN_UNCOOKED_MAP = (
    "This cannot ship for now: the packaging settings leave that map out, and nothing cooked refers to it."
)
IN_DELETED_MAP = "This cannot ship: it is an actor of a map that is gone, so the file can be deleted."
IN_DROPPED_PROPERTY = (
    "This cannot ship: it stands in a property that the class no longer declares. Save the asset again to drop it."
)
