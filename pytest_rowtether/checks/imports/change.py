"""What only the baseline shows of an import: where the row names were, and which cells could be read."""

from contextlib import suppress

from pytest_rowtether.change.change import Change
from pytest_rowtether.checks.imports.cell_faults import cell_faults
from pytest_rowtether.checks.imports.wording import code_of, fault_of
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.rules.outcome import Outcome, Outcomes
from pytest_rowtether.tables.table import Table
from pytest_rowtether.tables.text.key_column import are_rows_of, moved_key


def on_change(change: Change, outcomes: Outcomes) -> None:
    for outcome in outcomes:
        table = outcome.table
        if table and table.exact:
            _excuse_cells_that_were_read(change, table, outcome)
        if table is None or table.exact or any(remark.kind == "layout" for remark in table.remarks):
            continue
        if (edit := change.edit_of(table.package)) and (column := _moved_key_column(edit.old, table)):
            outcome.report(fault_of(moved_key(column, line=1), table.file, is_lost=True))
            outcome.settle_rows(applies=True)


def _excuse_cells_that_were_read(change: Change, table: Table, outcome: Outcome) -> None:
    """A cell that the baseline's types took was not lost by the import, as when an enum's first entry is renamed."""
    lost = [fault for fault in outcome.faults if fault.kind == "unreadable-cell" and fault.code.severity == "Error"]
    if not lost:
        return
    with suppress(Unavailable):
        old, new = change.before.asset(table.package), change.after.asset(table.package)
        source = change.after.source_behind(table)
        is_same_import = old and new and old.stored.source_md5 == new.stored.source_md5
        if old and is_same_import and source and source == change.before.source_of(old):
            unread = {(each.row, each.field) for each in cell_faults(change.before.imported(table.package, source))}
            for fault in lost:
                if (fault.row, fault.field) not in unread:
                    fault.code = code_of(fault.kind, is_lost=False)


def _moved_key_column(old: Table, new: Table) -> str | None:
    """If a field merely repeats the old names, the rows were renamed. Here another field has gone too."""
    if old.exact or are_rows_of(new.names, old):
        return None
    if not any(are_rows_of(old.cells(field).raw, new) for field in old.fields if not new.find_field(field)):
        return None
    return next((field for field in new.fields if are_rows_of(new.cells(field).raw, old)), None)
