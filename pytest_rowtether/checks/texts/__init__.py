"""`texts`: texts that name a missing string table or key, and different texts under one key."""

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.checks.check import Check
from pytest_rowtether.checks.texts.conflicts import check_keys, keys_in
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.rules.judgement import Judgement
from pytest_rowtether.rules.outcome import Outcome, Outcomes
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.rules.verdicts import given, judge_distinct, report
from pytest_rowtether.tables.arrays import TRUE
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.cells.walk import narrowed
from pytest_rowtether.tables.table import Table
from pytest_rowtether.tables.text_keys import KEYED, text_fields, texts_in

_NAME_AN_ENTRY = ("FromStringTable", "LOCTABLE")


def _check_table(scope: Scope, table: Table, outcome: Outcome) -> None:
    judged = []
    for path, cells in (found for field in text_fields(table) for found in texts_in(table, field)):
        keyed = pc.starts_with(cells.trimmed(), KEYED)
        if keyed.true_count:  # They hold until the keys of all the tables are compared.
            judged.append((path, Judgement(cells, pa.repeat(TRUE, len(cells)), lambda *_: "", applies=keyed)))
        if keyed.false_count:
            named = pc.or_(
                pc.match_substring_regex(cells.trimmed(), r"(?s)^(?:LOCGEN.*)?LOCTABLE"), pc.is_null(cells.text())
            )
            if named.true_count:
                judged.append((path, _judge_entries(scope, given(narrowed(cells, named)), outcome)))
    report(outcome, "finds its text", judged)
    for field in outcome.fields_read:  # Here it is done on every core.
        keys_in(table, field, outcome.limit)


def _judge_entries(scope: Scope, cells: Cells, outcome: Outcome) -> Judgement:
    from pytest_rowtether.checks.texts.string_tables import string_tables_of

    return judge_distinct(cells, cells.text(), string_tables_of(scope).verdicts, outcome.notes)


def _check_project(scope: Scope, outcomes: Outcomes) -> None:
    config = scope.project.inventory.texts(Part.CONFIG).files
    check_keys(list(outcomes), is_translated=any("config/localization/" in file.lower() for file in config))
    if any(scope.project.inventory.code.files_with(name) for name in _NAME_AN_ENTRY):
        from pytest_rowtether.checks.texts.in_code import check_entries_in_code

        check_entries_in_code(scope, outcomes.of(), *_NAME_AN_ENTRY)


CHECK = Check(
    "texts",
    "Texts find their string tables, and do not share keys",
    _check_table,
    _check_project,
    needs=[Part.CODE, Part.CONFIG],
    idle="no selected table has a text with a key",
    revised_in="0.3.0",
    rank=90,
)
