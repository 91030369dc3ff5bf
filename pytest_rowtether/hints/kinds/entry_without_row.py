"""A new entry of an enum that gets no row, in a table whose rows mirror that enum."""

from collections.abc import Iterator
from contextlib import suppress

import pyarrow.compute as pc

from pytest_rowtether.change.change import Change
from pytest_rowtether.change.enums import edited_enums
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.hints.edited import reviewed_tables
from pytest_rowtether.hints.kind import HintKind
from pytest_rowtether.hints.slip import Slip
from pytest_rowtether.hints.unfinished import has_scratch_name, is_scratch
from pytest_rowtether.profile.model import GameRule
from pytest_rowtether.rules.required_rows import Required, required_rows
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.fieldpath import Misfit
from pytest_rowtether.tables.table import ROW_NAME, Table

_NO_ROW = (
    "{enum:short} gains {rows}, with no row here. {support:number} of its {entries:number} other entries have one."
)

_ENOUGH = 3


def _find(change: Change) -> Iterator[Slip]:
    for enum in dict.fromkeys(edited_enums(change)):
        rule = GameRule.model_construct(required_rows=enum)
        with suppress(Misfit, Unavailable):  # It is new, or cannot be read.
            known = {key for entry in required_rows(rule, change.before) for key in entry.row_keys}
            entries = [entry for entry in required_rows(rule, change.after) if not entry.advice]
            # A Blueprint entry that is shown under a new name keeps its stored one.
            if added := [entry for entry in entries if not entry.row_keys <= known]:
                older = [entry for entry in entries if entry not in added]
                for table in reviewed_tables(change):
                    yield from _in_table(table, enum, older, added)


def _in_table(table: Table, enum: str, older: list[Required], added: list[Required]) -> Iterator[Slip]:
    keys = arrays.strings(key for entry in (*older, *added) for key in entry.row_keys)
    present = set(pc.filter(table.keys(), pc.is_in(table.keys(), keys)).to_pylist())
    kept = sum(bool(entry.row_keys & present) for entry in older)
    missing = [entry.name for entry in added if not (entry.row_keys & present or has_scratch_name(table, entry.name))]
    is_mirror = kept >= _ENOUGH and kept * 5 >= len(older) * 4 and len(present) * 3 >= len(table) * 2
    if is_mirror and missing and not is_scratch(table):
        details = {"enum": enum, "entries": len(older)}
        yield Slip(_NO_ROW, table, missing, ROW_NAME, support=kept, details=details, rule={"requiredRows": enum})


KIND = HintKind("entry-without-row", worth=0.9, in_change=_find)
