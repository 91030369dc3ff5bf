"""The columns that no rule declares, and that the built-in checks take for references because of their values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from dataclasses import field as declared

import pyarrow.compute as pc

from pytest_rowtether.investigation.window import Window, in_element
from pytest_rowtether.references.cells import is_within
from pytest_rowtether.references.guessing.columns import GuessedColumn, judged_columns
from pytest_rowtether.results.review import Data, Relation
from pytest_rowtether.results.use import Certainty, Use
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.table import Table


@dataclass(slots=True)
class LikelyReferences(Data):
    total: int = 0
    broken: int = 0
    fields: list[Relation] = declared(default_factory=list)
    references: list[Use] = declared(default_factory=list)


def find_likely_references(
    scope: Scope, holders: Sequence[Table], field: str, broken_only: bool, window: Window
) -> LikelyReferences:
    found, picked, tables = LikelyReferences(), [], set(holders)
    for reference in judged_columns(scope):
        column, target, filled, strays = reference.column, reference.target, reference.filled, reference.strays
        if column.table in tables and (not field or is_within(column.path, field.partition("[")[0])):
            positions = in_element(column.cells, arrays.where(strays if broken_only else filled), field)
            total, broken = len(positions), pc.take(strays, positions).true_count
            if total:
                picked.append((reference, positions))
                found.fields.append(Relation(column.table.path, column.path, target.path, False, True, total, broken))
                found.total, found.broken = found.total + total, found.broken + broken
    found.references = [use for each in window.across(picked) for use in _as_uses(*each)]
    return found


def _as_uses(reference: GuessedColumn, positions: Array) -> Iterator[Use]:
    mentions = reference.column.mentions(positions.to_pylist())
    for mention, broken in zip(mentions, pc.take(reference.strays, positions).to_pylist(), strict=True):
        yield mention.as_use(reference.target.path, Certainty.LIKELY, broken=broken)
