"""With no asset, only the baseline shows which column of a file used to hold the row names."""

from pytest_rowtether.change.change import Change
from pytest_rowtether.checks.imports.wording import fault_of
from pytest_rowtether.rules.outcome import Outcomes
from pytest_rowtether.tables.table import Table
from pytest_rowtether.tables.text.key_column import are_rows_of, moved_key


def on_change(change: Change, outcomes: Outcomes) -> None:
    for outcome in outcomes:
        table = outcome.table
        if table is None or table.exact or any(remark.kind == "layout" for remark in table.remarks):
            continue
        if (edit := change.edit_of(table.package)) and (column := _moved_key_column(edit.old, table)):
            outcome.report(fault_of(moved_key(column, line=1), table.file, is_lost=True))
            outcome.settle_rows(applies=True)


def _moved_key_column(old: Table, new: Table) -> str | None:
    """If a field merely repeats the old names, the rows were renamed. Here another field has gone too."""
    if old.exact or are_rows_of(new.names, old):
        return None
    if not any(are_rows_of(old.cells(field).raw, new) for field in old.fields if not new.find_field(field)):
        return None
    return next((field for field in new.fields if are_rows_of(new.cells(field).raw, old)), None)
