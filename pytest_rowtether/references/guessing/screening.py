"""Picks the fields that may be references from a few cells of each, so that the others need not be read."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pytest_rowtether.references import words
from pytest_rowtether.references.guessing.targets import Targets
from pytest_rowtether.references.sampling import sample_cells
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables.arrays import fold_word
from pytest_rowtether.tables.cells.walk import can_hold
from pytest_rowtether.tables.summaries import summary
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import field_key
from pytest_rowtether.unreal.values import WORDS, Kind

_KINDS = {*WORDS, Kind.INT, Kind.ENUM, Kind.TAG, Kind.UNTYPED}
_LONGEST_CELL = 1000
_ITEM = re.compile(r'(?:([^(),="]+)=)?(?:"((?:[^"\\]|\\.)*+)"|([^(),="]+)(?=[,)]))')
"""A value in a struct or list, after its member's name if it has one."""
_PACKING = re.compile("[|;,+:=*]")


class _Glance(NamedTuple):
    labels: set[str]
    """The names of the field and of its members."""
    values: set[str]
    """Whatever could be a row's name, folded."""


def promising_fields(scope: Scope, tables: Sequence[Table], targets: Targets) -> dict[Table, list[str]]:
    """Those that hold some target's key, or that are named like an id or after another table."""
    glances = {(table, field): each for table in tables for field, each in glance_at(scope, table).items()}
    targets.look_for({value for glance in glances.values() for value in glance.values})
    found: dict[Table, list[str]] = {}
    for (table, field), (labels, values) in glances.items():
        named = (target.table for label in labels for word in words.words_of(label) for target in targets.about(word))
        if targets.holding(values) or any(map(words.says_link, labels)) or any(other is not table for other in named):
            found.setdefault(table, []).append(field)
    return found


def glance_at(scope: Scope, table: Table) -> dict[str, _Glance]:
    return {field: _glance(scope, table, field) for field in table.fields}


def _glance(scope: Scope, table: Table, field: str) -> _Glance:
    """It leaves out what a row handle or a column rule covers."""
    type, key, declared = table.fields[field], field_key(field), scope.declared(table.package)
    if key in declared or type.is_handle or not can_hold(type, _KINDS):
        return _Glance(set(), set())
    ruled = frozenset(path.rpartition(".")[2] for path in declared if path.startswith(f"{key}."))
    return _glance_at_cells(table, field, ruled)


@summary
def _glance_at_cells(table: Table, field: str, ruled: frozenset[str]) -> _Glance:
    found, covered = _Glance(set(), set()), set(ruled)
    for cell in sample_cells(table, field):
        items = _ITEM.findall(cell[:_LONGEST_CELL]) if cell.startswith("(") else [("", cell[:_LONGEST_CELL], "")]
        if "DataTable=" in cell:
            covered |= {"datatable", "rowname"}
        for member, quoted, bare in items:
            if (value := fold_word(quoted or bare).strip()) not in words.NO_ROW and field_key(member) not in covered:
                found.labels.update((field, member))
                found.values.update((value,) if value.isalnum() else (value, *map(str.strip, _PACKING.split(value))))
    found.values.update(map(fold_word, found.labels - {field, ""}))  # The keys of a map from JSON look like members.
    return found
