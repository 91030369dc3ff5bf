"""Which of a field's column rules holds where. A condition on the field's own collection is asked of each element."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import pyarrow as pa

from pytest_rowtether.memo import remembered
from pytest_rowtether.profile.model import ColumnRule, Expression, walk
from pytest_rowtether.rules.expressions import Trace, combine, evaluate_with, judge_test
from pytest_rowtether.rules.subject import Subject
from pytest_rowtether.tables.arrays import FALSE, TRUE, Array
from pytest_rowtether.tables.elements import ELEMENT, Elements
from pytest_rowtether.tables.fieldpath import prefixes, rest_after
from pytest_rowtether.tables.table import ROW_NAME, Table

_ON_COLLECTIONS = {"countMin", "countMax", "sumMin", "sumMax", "distinct"}
_ACROSS_ROWS = {"unique", "uniqueWith"}


class Branches(NamedTuple):
    units: Table
    """What the conditions were asked of: the rows, or the field's single values."""
    traces: Sequence[Trace]
    chosen: Sequence[Array]
    """For each column rule, whether each of the units meets its conditions."""


@remembered
def branches_of(subject: Subject) -> Branches:
    rules, units = subject.column_rules, subject.table
    test = partial(judge_test, subject.scope, subject.table)
    tests = (each for rule in rules for each, _ in walk(rule.conditions) if not each.is_group)
    if any(_shared_collection(subject, each) for each in tests):
        units = Elements(subject.table, subject.path, subject.cells, subject.values())
        test = partial(_for_each_value, subject)
    traces = [[evaluate_with(test, units, condition, False) for condition in rule.conditions] for rule in rules]
    chosen = [combine(some, len(units)) for some in traces]
    return Branches(units, [trace for some in traces for trace in some], chosen)


def values_under(rule: ColumnRule, subject: Subject) -> Array:
    """Whether a column rule holds for each of a field's values."""
    index = next((index for index, own in enumerate(subject.column_rules) if own is rule), None)
    if index is None or not rule.conditions:
        return pa.repeat(FALSE if index is None else TRUE, len(subject.values()))
    units, _, chosen = branches_of(subject)
    return chosen[index] if isinstance(units, Elements) else subject.values().spread(chosen[index])


def _for_each_value(subject: Subject, test: Expression, if_idle: bool) -> Trace:
    scope, elements = subject.scope, _shared_collection(subject, test)
    if elements is None:
        return judge_test(scope, subject.table, test, if_idle).spread(subject.values().rows(), test)
    relative = partial(_from_element, elements.each)
    trace = judge_test(scope, elements, test.with_paths(relative), if_idle)
    return trace.spread(scope.subject(elements, relative(subject.path)).values().rows(), test)


def _from_element(collection: str, path: str) -> str:
    rest = rest_after(collection, path)
    if rest is None:
        return path if path.lower().startswith(ROW_NAME) else f"{ROW_NAME}.{path}"
    return rest[1:] if rest.startswith(".") else ELEMENT + rest


def _shared_collection(subject: Subject, test: Expression) -> Elements | None:
    """The innermost collection on the subject's path whose single elements a test is about."""
    if test.operator in _ACROSS_ROWS:
        return None
    for prefix in reversed(prefixes(subject.path)):
        if all(rest_after(prefix, path) is None for path in test.paths):
            continue
        holder = subject.sibling(prefix)
        if holder.holds_elements(rest_after(prefix, subject.path) or "") and not _is_about_whole(holder, test):
            return holder.each()
    return None


def _is_about_whole(holder: Subject, test: Expression) -> bool:
    """`Drops countMin` and `Drops.Chance sumMax` are about all of `Drops`, and `Drops.Tags countMin` about each."""
    if rest_after(holder.path, test.field) == "":
        return test.operator == "present" or test.operator in _ON_COLLECTIONS
    if test.operator not in _ON_COLLECTIONS:
        return False
    return not holder.scope.subject(holder.each(), _from_element(holder.path, test.field)).is_collection
