"""What the check says of texts and their string tables."""

from pytest_rowtether.results.fault import Code, Fix
from pytest_rowtether.rules.judgement import Reason

_OF_TABLE = "is a text of the string table {id:quoted}, which "

MISSING_KEY = Reason(
    "names the key {key:quoted}, which the string table {id:short} lacks.",
    "missing-key",
    fix=Fix("Add it, or pick another."),
)
MISSING_KEY_WITH_GUESS = 'Add it, or pick another. Did you mean "{replacement}"?'
MISSING_ASSET = "is a text of a string table that is missing: it "
"""What `asset-paths` says of the path follows."""
NO_STRING_TABLE = Reason("is a text of {name}, which is a {sort} and no string table.", "missing-string-table")
UNREGISTERED = Reason(
    _OF_TABLE + "no code of the project registers.",
    "unknown-string-table",
    fix=Fix("Pick another text, unless a plugin registers it."),
    severity="Warning",
)
NO_LONGER_REGISTERED = Code(
    "missing-string-table",
    "{field} " + _OF_TABLE + "this change no longer registers.",
    "Restore it, or pick another text.",
)
UNAVAILABLE = Reason(_OF_TABLE + "is unavailable: {cause}.", "string-table-unavailable")
IN_UNREAD_CODE = UNAVAILABLE._replace(phrase=_OF_TABLE + "is unavailable: {source} may register it, and {cause}.")
IN_SKIPPED_CODE = IN_UNREAD_CODE._replace(phrase=_OF_TABLE + "{source} may register, and skipPaths leaves that out.")
UNREAD_CSV = UNAVAILABLE._replace(phrase=_OF_TABLE + "is unavailable: {source} cannot be read: {cause}.")
NO_COLUMN = Reason(
    _OF_TABLE + "is empty, since {source} has no {column} column.",
    "missing-string-table",
    fix=Fix("Name its columns Key and SourceString."),
)
UNCHECKED = "Texts from these string tables were not checked, since no file of the project shows their keys"

_SHARED = "{field} is {value:quoted}, under the same key {key:quoted} as {other:quoted} in the row {other_row}"
SHARED_KEY = Code("shared-key", _SHARED + ".", "A key has only one translation, so give one of them a new key.")
KEY_OF_OTHER_TABLE = SHARED_KEY._replace(says=_SHARED + " of {other_table}.", severity="Warning")
"""Two tables may be variants of which the game uses one."""
