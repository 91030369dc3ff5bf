"""The words for a row that is named by value and is not there."""

import posixpath

from pytest_rowtether.references.mentions.evidence import Sign
from pytest_rowtether.references.mentions.mention import Mention
from pytest_rowtether.results.fault import Code, Fix
from pytest_rowtether.results.review import State
from pytest_rowtether.results.use import Origin

_MISSING = "missing-row"

NO_SUCH_ROW = Code(_MISSING, "{place} asks for {value:quoted}, which is no row of {tables:list 3}.")
DOUBTFUL_ROW = Code(
    _MISSING, "{place} may ask for {value:quoted}, which is no row of {tables:list 3}.", severity="Warning"
)
OPTIONAL_ROW = Code(
    _MISSING,
    "{place} asks for {value:quoted}, which is no row of {tables:list 3}, so the code's fallback is used.",
    severity="Warning",
)
BY_NEED = {"CERTAIN": NO_SUCH_ROW, "DOUBTFUL": DOUBTFUL_ROW, "OPTIONAL": OPTIONAL_ROW}
"""By the name of a lookup's `Need`."""
NO_LONGER_A_ROW = Code(
    _MISSING,
    "{place} names {value:quoted}, which is no row, where it used to name the row {former:quoted} of {table}.",
    severity="Warning",
)
WRONG_STRUCT = Code(
    "wrong-row-struct",
    "{place} reads {table} as {value}, and gets nothing, since its rows are {struct}.",
    "Ask for {struct}, or read another table.",
)
NO_SUCH_TABLE = Code(
    _MISSING,
    "{place} asks {package:short} for the row {value:quoted}.",
    "There is no table {package}. Restore it, or pick another in the node.",
)
UNKNOWN_ROW = Code(
    "unknown-row",
    "{place} asks for {value:quoted}, which no table that could be read has.",
    state=State.NOT_EVALUABLE,
)
STRAY = Code(
    _MISSING,
    "{place} is {value:quoted}, which is no {key}, unlike the column's other values.",
    severity="Warning",
)

_REMOVED = "{place} names {value:quoted}, which was a row of {table}."
_BECAUSE = _REMOVED + " The value is taken to mean the row because "
REMOVED_ROW = {
    None: Code(_MISSING, _REMOVED),
    Sign.NEIGHBOURS: Code(_MISSING, _BECAUSE + "other values at the same place are rows of that table."),
    Sign.LABEL: Code(_MISSING, _BECAUSE + "it stands in {label}."),
    Sign.NAME: Code(_MISSING, _BECAUSE + "the name is unlikely to stand there by chance."),
}
"""By what makes the use likely. A certain use needs no sign."""

REMOVED_KEY = Code(
    _MISSING,
    "{place} names {value:quoted}, which was a {key}, as the column's other values are.",
    "This change removes it there. Restore it, or stop using it.",
)
DELETED_TABLE = Fix("This change deletes that table. Restore it, or stop using the row.")
HOW_TO_DECLARE = "To make this an Error, add to the profile's rules: {rule}"
OUTSIDE = "Get Data Table Row nodes on {package}, which is outside the repository, were not checked."


def place_of(mention: Mention) -> str:
    """`Rewards[0].Item`, `Shop.cpp:12` or `Chest.Contents in BP_Chest.uasset`."""
    file = posixpath.basename(mention.file)
    if mention.origin is Origin.CELL:
        return mention.field
    return f"{file}:{mention.line}" if mention.line else f"{mention.field} in {file}"
