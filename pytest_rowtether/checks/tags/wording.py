"""What the check says of a gameplay tag. Each reason continues `names the tag "Boat.Fast", which`."""

from pytest_rowtether.results.fault import Fix
from pytest_rowtether.rules.judgement import Reason

UNDECLARED = Reason(
    "nothing declares.", "undeclared-tag", fix=Fix("Add it under Gameplay Tags in Project Settings, or pick another.")
)
FOREIGN = Reason(
    "the project does not declare.",
    "unknown-tag",
    fix=Fix("Add it, unless the engine or a plugin does."),
    severity="Warning",
)
WITHDRAWN = Reason(
    "this change no longer declares.", "undeclared-tag", fix=Fix("Restore it, or add it to GameplayTagRedirects.")
)
IN_UNREAD_FILE = Reason(
    "is not among the tags that could be read: {source} may declare it, and {cause}.", "tags-unavailable"
)
IN_UNREAD_TABLE = Reason(
    "is not among the tags that could be read: the tag table {source:short} is unavailable: {cause}.",
    "tags-unavailable",
)
IN_SKIPPED_FILE = Reason(
    "is not among the tags that were read: {source} may declare it, and skipPaths leaves that out.", "tags-unavailable"
)
UNFOLLOWED = Reason(
    "is not among the tags that could be read: {source} declares tags whose names cannot be worked out.",
    "tags-unavailable",
)
PERHAPS_BUILT = Reason(
    "this change no longer declares, unless it is among those that C++ builds as the game runs.", "tags-unavailable"
)

SWITCH_IMPORT_ON = Fix("Config lists it, but ImportTagsFromConfig is False. Set that to True.")
MOVE_THE_FILE = Fix("It is listed in a file that the engine does not read. Move that file into Config/Tags.")
LIST_THE_TABLE = Fix("It is in a tag table that the engine does not read. Add that table to GameplayTagTableList.")

BUILT_BY_CODE = "These tags were not checked, since C++ builds tags like them"
OF_THE_ENGINE = "These tags were not checked, since the engine's plugins may declare them"


def about_tag(reason: Reason, written: str, tag: str, guess: str | None = None) -> Reason:
    """`tag` is what the redirects make of the one that is `written`, and `guess` a declared one that is like it."""
    named = "names the tag {written:quoted}, which " + ("is redirected to {missing:quoted}, which " * (tag != written))
    fix = reason.fix
    return reason._replace(
        phrase=named + reason.phrase,
        about=written.lower(),
        missing=tag,
        details={**(reason.details or {}), "written": written, "missing": tag},
        fix=Fix(fix.advice + ' Did you mean "{replacement}"?', replacement=guess) if fix and guess else fix,
    )
