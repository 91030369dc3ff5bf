"""The words of `import`. The readers of text say most of what goes wrong, in their remarks."""

from pytest_rowtether.results.fault import Code, Fault
from pytest_rowtether.tables.table import Remark

CONFLICT = Code(
    "conflict",
    "The file holds the markers of an unresolved merge conflict, so none of its rows were read.",
    "Choose which lines to keep, and delete the markers.",
)
FORMER_DEFAULT = Code(
    "unreadable-cell",
    "{says} The asset has the enum's first entry there.",
    "If that entry was renamed, write its new name. Else correct the cell, and reimport.",
    "Warning",
)
_STILL_LOST = " The asset was imported from this file, and lacks that data."


def code_of(kind: str, is_lost: bool, is_in_asset: bool = False) -> Code:
    return Code(kind, "{says}" + _STILL_LOST * is_in_asset, "{advice}", "Error" if is_lost else "Warning")


def fault_of(remark: Remark, file: str, is_lost: bool, is_in_asset: bool = False) -> Fault:
    code = code_of(remark.kind, is_lost, is_in_asset)
    details = {"says": remark.says, "advice": remark.advice}
    return Fault(code, file, remark.line, remark.row, remark.field, remark.value, details=details)
