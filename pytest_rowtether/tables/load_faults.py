"""What goes wrong when the engine loads a table asset, and what keeps its values from being read."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pytest_rowtether.tables.cells.decoding import show
from pytest_rowtether.tables.table import Remark, Table
from pytest_rowtether.unreal.values import FieldType, Pairs, Value

if TYPE_CHECKING:
    from pytest_rowtether.unreal.assets import StoredTable

_NO_ROW_STRUCT = Remark(
    "no-row-struct",
    "The table has lost its row struct, so the game loads none of its values.",
    "Restore the table from a version that has one, or make it again.",
    loses_data=True,
)


def stored_faults(stored: "StoredTable") -> Iterator[Remark]:
    """One that `loses_data` is an Error. Any other says why some values cannot be read."""
    if stored.row_struct_unset:
        yield _NO_ROW_STRUCT
        return
    if stored.parents is not None:  # A composite's own rows are never loaded.
        return
    for clause in stored.missing_types:
        yield Remark("missing-type", f"Some of its values cannot be read, since {clause}.")
    if stored.may_hold_deleted_entries:
        for field, type in stored.row_type.members.items():
            if not _has_choices(type):
                continue
            for row, value in zip(stored.row_names, stored.column(field), strict=True):
                yield from _deleted_entries(value, type, row, field)


def skipped_parent(parent: Table, row_struct: str) -> Remark:
    theirs, own = (path.rpartition(".")[2] for path in (parent.row_struct, row_struct))
    if theirs.lower() == own.lower():
        theirs, own = parent.row_struct, row_struct
    says = f"Its parent {parent.name} has the row struct {theirs}, not {own}, so the game leaves out all of that "
    says += "table's rows."
    return Remark(
        "skipped-parent", says, "Remove the parent, or give both the same struct.", True, value=parent.package
    )


def is_lost_entry(value: str, type: FieldType) -> bool:
    """One that was no choice when it was saved is stored as `None`, or as the `_MAX` that every enum ends with."""
    valid = (*type.choices.values(), "", "None")
    return value not in valid and value.lower() not in map(str.lower, valid) and not value.endswith("_MAX")


def _has_choices(type: FieldType) -> bool:
    parts = (*type.members.values(), *type.variants.values(), type.element, type.key)
    return bool(type.choices) or any(map(_has_choices, filter(None, parts)))


def _deleted_entries(value: Value, type: FieldType | None, row: str, field: str) -> Iterator[Remark]:
    if type is None:
        return
    if isinstance(value, dict):
        members = type.variant(value).members
        for name, member in value.items():
            yield from _deleted_entries(member, members.get(name), row, f"{field}.{name}")
    elif isinstance(value, list):
        for index, element in enumerate(value):
            yield from _deleted_entries(element, type.element, row, f"{field}[{index}]")
    elif isinstance(value, Pairs):
        for key, item in value.entries:
            yield from _deleted_entries(key, type.key, row, f"{field}.Key")
            yield from _deleted_entries(item, type.element, row, f"{field}[{show(key)}]")
    elif type.choices and isinstance(value, str) and is_lost_entry(value, type):
        says = f"It holds {value}, an entry that the enum {type.name} no longer has, so the game loads no valid choice."
        advice = "Pick another entry and save the table, or restore the enum."
        yield Remark("deleted-enum-entry", says, advice, True, row, field, value)
