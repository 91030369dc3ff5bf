"""What only the baseline shows of an import: where the row names were, and which cells could be read."""

from contextlib import suppress

from pytest_rowtether.change.change import Change
from pytest_rowtether.checks.imports.cell_faults import cell_faults
from pytest_rowtether.checks.imports.wording import FORMER_DEFAULT, code_of, fault_of
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.rules.outcome import Outcome, Outcomes
from pytest_rowtether.tables.table import Table
from pytest_rowtether.tables.text.key_column import are_rows_of, moved_key


def on_change(change: Change, outcomes: Outcomes) -> None:
    for outcome in outcomes:
        table = outcome.table
        if table and table.exact:
            _judge_cells_by_baseline(change, table, outcome)
        if table is None or table.exact or any(remark.kind == "layout" for remark in table.remarks):
            continue
        if (edit := change.edit_of(table.package)) and (column := _moved_key_column(edit.old, table)):
            outcome.report(fault_of(moved_key(column, line=1), table.file, is_lost=True))
            outcome.settle_rows(applies=True)


def _judge_cells_by_baseline(change: Change, table: Table, outcome: Outcome) -> None:
    """A cell that the baseline's types took was not lost by the import, as when an enum's first entry is renamed.

    One that a new import is the first to fail at was lost, however it looks.
    """
    unreadable = (fault for fault in outcome.faults if fault.kind == "unreadable-cell")
    if not (lost := [each for each in unreadable if each.code.severity == "Error" or each.code is FORMER_DEFAULT]):
        return
    with suppress(Unavailable):
        old, new = change.before.asset(table.package), change.after.asset(table.package)
        source = old and change.before.source_of(old)
        faults = cell_faults(change.before.imported(table.package, source)) if source else []
        unread = {(each.field, each.value) for each in faults}
        is_same_import = old and new and old.stored.source_md5 == new.stored.source_md5
        for fault in (each for each in lost if (each.field, each.value) not in unread):
            if not is_same_import:
                fault.code = code_of(fault.kind, is_lost=True, is_in_asset=True)
            elif source == change.after.source_behind(table) and fault.code is not FORMER_DEFAULT:
                fault.code = code_of(fault.kind, is_lost=False)


def _moved_key_column(old: Table, new: Table) -> str | None:
    """If a field merely repeats the old names, the rows were renamed. Here another field has gone too."""
    if old.exact or are_rows_of(new.names, old):
        return None
    if not any(are_rows_of(old.cells(field).raw, new) for field in old.fields if not new.find_field(field)):
        return None
    return next((field for field in new.fields if are_rows_of(new.cells(field).raw, old)), None)
