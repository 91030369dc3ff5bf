"""Operators on a value itself: is it there, is it unique, has it the right form."""

import pyarrow.compute as pc

from pytest_rowtether.profile.consistency import Takes
from pytest_rowtether.profile.model import Expression
from pytest_rowtether.rules.judgement import Judgement, Operator, Reason, unreadable
from pytest_rowtether.rules.subject import Subject
from pytest_rowtether.spelling import quoted
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import NO_TEXT, Array, text
from pytest_rowtether.tables.cells import scalars
from pytest_rowtether.tables.cells.equality import identities
from pytest_rowtether.unreal.values import Kind


def _present(subject: Subject, expression: Expression) -> Judgement:
    cells = subject.cells
    if subject.is_packed or cells.many:
        values = subject.parts() if subject.is_packed else cells
        has_some = arrays.marked(values.rows(), len(subject.table))
        holds = pc.and_kleene(has_some, values.all_in_row(pc.invert(scalars.is_empty(values))))
        return Judgement(subject.whole(), holds, lambda *_: f"has no {subject.path}, or an empty one.")
    empty = scalars.is_empty(cells)
    if subject.empty_values:
        empty = pc.or_kleene(empty, subject.names_nothing(cells))
    return Judgement(cells, pc.invert(empty), lambda *_: "is empty.")


def _identities(subject: Subject) -> Array:
    found = identities(subject.cells)
    return pc.if_else(subject.names_nothing(subject.cells), text(""), found) if subject.empty_values else found


def _unique(subject: Subject, expression: Expression) -> Judgement:
    others = [subject.sibling(path) for path in expression.values] if expression.operator == "uniqueWith" else []
    parts = [subject, *others]
    for part in parts:
        if part.cells.many:
            raise part.misfit(expression.operator, "one value for each row", "Within a row, use distinct.")
    columns = [_identities(part) for part in parts]
    keys = pc.binary_join_element_wise(*columns, text("\0")) if others else columns[0]
    empty = pc.equal(keys, text("\0" * len(others)))
    keys = pc.if_else(empty, NO_TEXT, keys) if empty.true_count else keys
    twice = arrays.repeated(keys)
    holders = _grouped(pc.filter(subject.table.names, twice), pc.filter(keys, twice)) if twice.true_count else {}

    def why(row: int, value: str) -> Reason:
        key = keys[row].as_py()
        rest = _other_rows(holders[key], subject.table.names[row].as_py())
        along = f", with the same {' and '.join(part.path for part in others)}," if others else ""
        # A compound value's key is only a serial number, which would make the finding's id depend on the rows' order.
        return Reason(f"is {quoted(value)}{along} here and in {rest}.", about="" if key.startswith("#") else key)

    def doubt(row: int) -> Reason | None:
        part = next(part for part, column in zip(parts, columns, strict=True) if not column[row].is_valid)
        if part is subject:
            return None
        return Reason(f"goes with {part.path}, which {unreadable(part.cells, row).phrase}", "unreadable")

    return Judgement(subject.cells, pc.or_kleene(empty, pc.invert(twice)), why, doubt)


def _grouped(names: Array, keys: Array) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for key, name in zip(keys.to_pylist(), names.to_pylist(), strict=True):
        groups.setdefault(key, []).append(name)
    return groups


def _other_rows(group: list[str], own: str) -> str:
    """Words the other rows of a group: three by name, and a count of the rest."""
    named = ", ".join(dict.fromkeys([name for name in group[:4] if name != own][:3]))
    if not named:  # Under `each`, the elements of one row share its name.
        return "another element of this row"
    return f"{named} and {len(group) - 4:,} more" if len(group) > 4 else named


def _matches(subject: Subject, expression: Expression) -> Judgement:
    cells = subject.values()
    if cells.kind in (Kind.BOOL, Kind.FLOAT, Kind.DOUBLE) or cells.type.is_plain_struct:
        raise subject.misfit("matches", "text, a name or an integer")
    holds = pc.match_substring_regex(scalars.words(cells), f"^(?:{expression.value})$")
    return Judgement(cells, holds, lambda _, value: f"is {quoted(value)}, which does not match {expression.value}.")


OPERATORS = [
    Operator("present", "is not empty", _present),
    Operator("unique", "is in no other row", _unique),
    Operator("uniqueWith", "is, together with the listed fields, in no other row", _unique, Takes.FIELDS),
    Operator("matches", "matches the regular expression as a whole", _matches, Takes.PATTERN),
]
