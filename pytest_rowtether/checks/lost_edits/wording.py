"""What the check says of an edit that a merge dropped."""

from pytest_rowtether.results.fault import Code
from pytest_rowtether.results.review import State

TRAILER = "Rowtether-Drop"

_ACCEPT = f"add this line to a commit message: {TRAILER}: {{acceptance}}"
_ADVICE = "To get it back, run `rowtether merge {arguments}`, and {then}. If the loss is meant, " + _ACCEPT

LOST_VALUE = Code("lost-edit", "{author} set {field} to {lost} in {commit}, and {merge} put back {old}.", _ADVICE)
LOST_FIELD = Code("lost-edit", "{author} set {field} to {lost} in {commit}, and {merge} left it out.", _ADVICE)
LOST_ROW = Code("lost-edit", "{author} added the row in {commit}, and {merge} left it out. It held {lost}.", _ADVICE)
FIELD_IS_BACK = Code("lost-edit", "{author} deleted {field} in {commit}, and {merge} brought it back.", _ADVICE)
ROW_IS_BACK = Code("lost-edit", "{author} deleted the row in {commit}, and {merge} brought it back.", _ADVICE)
UNREAD = Code(
    "unread-version",
    "Whether {merge} kept the edits of {commit} to {file:basename} is unknown. A version cannot be read: {cause}.",
    "If you have compared the versions yourself, " + _ACCEPT,
    state=State.NOT_EVALUABLE,
)

MERGE, PENDING_MERGE = "the merge {id}", "this merge"
THEN_FOR_ASSET, THEN_FOR_TEXT = "import the file that it writes", "copy the file that it writes over this one"

NO_HISTORY = "Merges were not checked for lost edits, since the baseline is no commit of this repository."
SHALLOW = "Merges were not checked for lost edits, since this clone is shallow. Run `git fetch --unshallow`."
GIT_FAILED = "Merges were not checked for lost edits, since Git cannot read their history: {cause}"
ACCEPTED = "The edits of {commit} to {table:short} that a merge dropped are accepted as lost."
