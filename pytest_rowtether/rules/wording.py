"""The words for the faults that any rule or check can have. An operator words its own."""

from pytest_rowtether.results.fault import Code
from pytest_rowtether.results.review import State

_UNKNOWN = State.NOT_EVALUABLE

UNAVAILABLE = Code("unavailable", "{table:short} is unavailable: {cause}.", state=_UNKNOWN)
UNREAD_INPUT = Code("source", "{table} cannot be checked, since {cause}.", state=_UNKNOWN)
MISFIT = Code("misfit", "{cause}", state=_UNKNOWN)
MAX_RECORDS = Code(
    "max-records",
    "Only the first {limit:number} of {rows:number} rows were reviewed.",
    "Raise maxRecords, or leave it out.",
    state=_UNKNOWN,
)
UNMATCHED = Code("unmatched", "{glob} matches no selected table.", "Correct it, or remove the rule.", "Error")

REQUIRED_ROW = Code("required-row", "{table} has no row {row:quoted}, which {demand} requires.")
MISFIT_REQUIRED_ROWS = Code("required-rows", "{cause}", state=_UNKNOWN)
UNKNOWN_REQUIRED_ROWS = Code("required-rows", "The required rows are not known, since {cause}.", state=_UNKNOWN)

# What follows the name of a field whose reference is broken.
EMPTY_REFERENCE = "is empty."
NO_TABLE = "names the row {missing:quoted} but no table."
DELETED_TABLE = "names {missing:quoted} in {target:short}, and this change deletes that table."
ABSENT_TABLE = "names {missing:quoted} in {package}, and the project has no such table."
MISSING_ROW = "names {missing:quoted}, which is no {places}."
