"""What the fields of a table are, and which operators fit each."""

from collections import Counter
from dataclasses import dataclass

import pyarrow.compute as pc

from pytest_rowtether.investigation.window import EVERYTHING, Window
from pytest_rowtether.profile.consistency import Takes
from pytest_rowtether.profile.model import Expression
from pytest_rowtether.results.review import Data
from pytest_rowtether.rules.field_paths import field_paths, is_map, sample_of
from pytest_rowtether.rules.judgement import Judgement, Operator
from pytest_rowtether.rules.subject import Scope, Subject
from pytest_rowtether.spelling import shorten
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.cells import compound, scalars
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.cells.decoding import decode
from pytest_rowtether.tables.fieldpath import Misfit
from pytest_rowtether.tables.table import ROW_NAME, Table
from pytest_rowtether.unreal.paths import object_path
from pytest_rowtether.unreal.values import Kind

_EXAMPLES, _LOOKED_AT = 3, 200
_LOOKS = {bool: "bool", int: "number", float: "number", dict: "struct", list: "list"}


@dataclass(slots=True)
class FieldInfo(Data):
    path: str
    type: str
    """`untyped` for text with no asset."""
    element_type: str | None
    many: bool
    """Whether a row can hold several values here."""
    looks_like: str | None
    """For untyped text: what most cells are, such as `number` or `list of struct`."""
    choices: list[str]
    """An enum's, if its asset or header is in the project."""
    examples: list[str]
    targets: list[str]
    """The destinations that column rules declare."""
    operators: list[str]


@dataclass(slots=True)
class Inspection(Data):
    table_path: str
    file: str
    rows: int
    parents: list[str]
    """Of a composite."""
    total: int
    fields: list[FieldInfo]
    """`$row` comes first."""
    truncated: bool
    """Whether there are paths beyond the limits of depth and number."""
    gap: str | None
    """Why the table may have fields that no file shows."""


def inspect_table(scope: Scope, table: Table, window: Window = EVERYTHING) -> Inspection:
    sample = sample_of(table)
    paths, truncated = field_paths(sample)
    fields = [_describe(scope.subject(sample, path)) for path in window.of([ROW_NAME, *paths])]
    parents = [parent.path for parent in table.parents or []]
    return Inspection(table.path, table.file, len(table), parents, len(paths) + 1, fields, truncated, table.gap or None)


def _describe(subject: Subject) -> FieldInfo:
    cells, values = subject.cells, subject.values()
    examples = pc.drop_null(scalars.words(values.subset(_telling(values)[:_EXAMPLES]))).to_pylist()
    return FieldInfo(
        subject.path,
        str(cells.type),
        str(cells.type.element) if cells.type.element else None,
        subject.is_collection,
        _looks_like(cells) if cells.kind is Kind.UNTYPED else None,
        list(dict.fromkeys(values.type.choices.values())),
        [shorten(example, 60) for example in examples],
        [object_path(target) for rule in subject.column_rules for target in rule.targets],
        [name for name, operator in subject.scope.operators.items() if _fits(operator, subject)],
    )


def _telling(cells: Cells) -> arrays.Array:
    """The positions of the first few different values that are neither empty nor unknown."""
    filled = pc.filter(cells.raw, pc.invert(scalars.is_empty(cells)))
    return arrays.look_up(pc.unique(filled)[:_LOOKED_AT], cells.raw)


def _looks_like(cells: Cells) -> str:
    if is_map(cells):
        return "map of {} to {}".format(*map(_looks_like, compound.entries(cells)))
    if compound.is_collection(cells):
        return f"list of {_looks_like(compound.each(cells))}".removesuffix(" of empty")
    if scalars.are_handles(cells):
        return "row handle"
    looks = Counter(
        _LOOKS.get(type(value), "asset path" if str(value).startswith("/") else "text")
        for value in decode(cells.subset(_telling(cells)))
    )
    return max(looks, key=looks.__getitem__, default="empty")


def _fits(operator: Operator, subject: Subject) -> bool:
    """The operator itself is asked, so an extension's is listed as truly as a built-in one."""
    choice = next(iter(subject.values().type.choices.values()), "1")
    values = {
        Takes.NOTHING: "",
        Takes.CONSUMERS: "",
        Takes.TEMPLATE: "",
        Takes.FIELDS: ROW_NAME,
        Takes.TABLE: subject.table.path,
    }
    value = choice if operator.takes in (Takes.TEXT, Takes.LIST) else values.get(operator.takes, "1")
    trial = Expression.model_construct(
        field=subject.path, operator=operator.name, value=[value] if operator.takes is Takes.LIST else value
    )
    try:
        judgement = operator.judge(subject, trial)
    except Misfit:
        return False
    return subject.values().kind is not Kind.UNTYPED or _can_read(judgement)


def _can_read(judgement: Judgement) -> bool:
    """Text with no types is refused by few operators, but `min` can make nothing of a column of names."""
    filled = pc.fill_null(pc.invert(scalars.is_empty(judgement.cells)), arrays.TRUE)
    unknown = arrays.where(pc.and_(filled, pc.is_null(judgement.holds)))
    return len(unknown) * 2 <= filled.true_count or judgement.reason(unknown[0].as_py(), "", None).kind != "unreadable"
