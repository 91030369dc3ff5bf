"""Finds the columns whose values are rows of one table, although no rule declares it.

A few values of every column are looked up among all row names in one pass. Only a column that passes is read whole.
"""

import re
from collections import Counter
from typing import NamedTuple

import pyarrow.compute as pc

from pytest_rowtether.memo import remembered
from pytest_rowtether.references import known_tables, words
from pytest_rowtether.references.mentions import evidence
from pytest_rowtether.references.mentions.in_tables import Column, columns_in, may_hold_names
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array, fold_word
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import field_key
from pytest_rowtether.unreal.values import Kind

_ROWS_TO_SAMPLE = 256
_CELLS_TO_SAMPLE = 8
_LONGEST_SAMPLE = 1000
_VALUES_TO_TRY = 64
_ITEM = re.compile(r'(?:([^(),="]+)=)?(?:"((?:[^"\\]|\\.)*+)"|([^(),="]+)(?=[,)]))')
_ROWS_PER_STRAY = 3
"""With fewer, the column more likely holds free text of which some happens to be rows."""


class Reference(NamedTuple):
    column: Column
    target: Table
    filled: Array
    """Whether each value names anything."""
    strays: Array
    """Whether each value is filled and is no row."""
    is_sure: bool = True


@remembered
def inferred_references(scope: Scope) -> list[Reference]:
    tables = known_tables.selected_tables(scope)
    samples = {(table, field): _sample(scope, table, field) for table in tables.tables for field in table.fields}
    rows = tables.homes({value for sample in samples.values() for values in sample for value in values}).keys()
    promising = [
        place for place, sample in samples.items() if any(2 * len(each & rows) >= len(each) for each in sample)
    ]
    columns = [column for place in promising for column in columns_in(scope, *place) if not column.repeats_row_names]
    tried = {
        column: sorted(column.sample - words.NO_ROW)[:: len(column.sample) // _VALUES_TO_TRY + 1] for column in columns
    }
    homes = tables.homes(set().union(*tried.values()))
    targets = {column: _best_target(column, values, homes) for column, values in tried.items()}
    found = [_compare(column, target) for column, target in targets.items() if target]
    unknown = [set(pc.unique(pc.filter(each.column.keys, each.strays)).to_pylist()) for each in found]
    homes = tables.homes(set().union(*unknown))
    return [_confirm(each, keys, homes) for each, keys in zip(found, unknown, strict=True)]


def _sample(scope: Scope, table: Table, field: str) -> list[set[str]]:
    """Some folded values of a field, or of each of its members, unless a handle or a column rule covers them."""
    type, key, declared = table.fields[field], field_key(field), scope.declared(table.package)
    if key in declared or (type.kind is Kind.INT and not words.says_id(field)) or not may_hold_names(table, field):
        return []
    cells = table.cells(field).raw
    if words.is_integer(cells[0].as_py()) and not words.says_id(field):
        return []
    covered = {"datatable"} | {path.rpartition(".")[2] for path in declared if path.startswith(f"{key}.")}
    by_member: dict[str, set[str]] = {}
    for cell in pc.unique(cells[:_ROWS_TO_SAMPLE])[:_CELLS_TO_SAMPLE].to_pylist():
        items = _ITEM.findall(cell[:_LONGEST_SAMPLE]) if cell.startswith("(") else [("", cell.strip(), "")]
        for member, quoted, bare in items:
            by_member.setdefault(member, set()).add(fold_word(quoted or bare))
    if len(by_member) > 1 and len(by_member.get("", ())) == 1:
        del by_member[""]  # One bare value among named members comes from a malformed cell.
    if "DataTable" in by_member:
        covered.add("rowname")
    samples = (
        {value for value in values - words.NO_ROW if not words.is_integer(value) or words.says_id(member or field)}
        for member, values in by_member.items()
        if field_key(member) not in covered
    )
    return list(filter(None, samples))


def _best_target(column: Column, values: list[str], homes: dict[str, list[Table]]) -> Table | None:
    votes = Counter(table for value in values for table in homes.get(value, ()))
    most = max(votes.values(), default=0)
    if not most or 2 * most <= len(values):
        return None
    folder = column.table.package.rpartition("/")[0]

    def rank(table: Table) -> tuple[int, bool, bool]:
        return (
            evidence.topicality(column.spot, table),
            table.package.startswith(folder + "/"),
            table is not column.table,
        )

    target = max((table for table, count in votes.items() if count == most), key=rank)
    if any(rank(table)[0] > rank(target)[0] for table in votes):
        return None  # Its name says one table, and its values another.
    rows = {value for value in values if target in homes.get(value, ())}
    neighbours, topic = evidence.Neighbours(len(values), rows, len(target)), evidence.topicality(column.spot, target)
    return target if evidence.is_reference(column.spot, neighbours, topic > 0) else None


def _compare(column: Column, target: Table) -> Reference:
    keys = column.keys
    filled = pc.and_not(pc.is_valid(keys), pc.is_in(keys, arrays.strings(sorted(words.NO_ROW))))
    return Reference(column, target, filled, pc.and_(filled, pc.is_null(arrays.look_up(keys, target.keys()))))


def _confirm(reference: Reference, unknown: set[str], homes: dict[str, list[Table]]) -> Reference:
    """Rows of other tables with the same struct are no strays, since games split one list among several tables."""
    column, target, filled, *_ = reference
    keys = [key for key in unknown if not any(known_tables.are_alike(target, home) for home in homes.get(key, ()))]
    strays = pc.is_in(column.keys, arrays.strings(keys))
    rows = len(pc.unique(pc.filter(column.keys, pc.and_not(filled, strays))))
    return reference._replace(strays=strays, is_sure=len(keys) * _ROWS_PER_STRAY <= rows)
