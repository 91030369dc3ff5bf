"""Operators that compare a field with a value, or with another field of its row."""

import re
from collections.abc import Callable
from decimal import Decimal, InvalidOperation
from functools import reduce
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.profile.consistency import Takes
from pytest_rowtether.profile.model import Expression
from pytest_rowtether.review.judgement import Judgement, Operator, Reason, quoted, shown_values, unreadable
from pytest_rowtether.review.subject import Subject
from pytest_rowtether.spelling import did_you_mean
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import FALSE, Array, text
from pytest_rowtether.tables.cells import scalars
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.cells.decoding import EXACT_INTEGERS
from pytest_rowtether.tables.fieldpath import Misfit
from pytest_rowtether.unreal.paths import object_path
from pytest_rowtether.unreal.values import NUMBERS, PATHS, Kind

_NUMBER = re.compile(scalars.NUMBER)
_ZERO, _LARGE = pa.scalar(0.0, pa.float64()), pa.scalar(float(EXACT_INTEGERS), pa.float64())
_LIKE_A_NUMBER = r"(?i)^[+-]?(\.?[0-9]|#|nan$|inf$)"
_ENUM_PREFIX = re.compile(r"^[A-Za-z_]\w*::")


def numeric(subject: Subject, operator: str) -> Cells:
    values = subject.values()
    if values.kind not in (*NUMBERS, Kind.UNTYPED):
        raise subject.misfit(operator, "a number")
    return values


def _beside(subject: Subject, expression: Expression, cells: Cells) -> Cells:
    """The other field's value for each of the cells."""
    other = subject.sibling(expression.other_field)
    values = other.values()
    if not other.is_collection:
        return values if cells.rows() is None else values.subset(cells.rows())
    if (rows := cells.rows()) is None or not rows.equals(values.rows()):
        raise other.misfit("otherField", "one value for each row, or a member of the same elements")
    return values


def _against_number(compare: Callable[[Any, Any], Array], cells: Cells, bound: "str | Cells") -> Array:
    """32-bit floats compare at their own precision, and integers too large for a double as they are written."""
    left = scalars.numbers(cells)
    right = scalars.numbers(bound) if isinstance(bound, Cells) else pa.scalar(float(bound), pa.float64())
    kinds = {cells.kind, bound.kind if isinstance(bound, Cells) else cells.kind}
    if Kind.FLOAT in kinds:
        return compare(scalars.to_single(left), scalars.to_single(right))
    result = compare(left, right)
    if Kind.DOUBLE in kinds or (isinstance(bound, str) and abs(float(bound)) < EXACT_INTEGERS):
        return result

    def exactly(at: Array) -> Array:
        others = bound.text().take(at).to_pylist() if isinstance(bound, Cells) else [bound] * len(at)
        pairs = zip(cells.text().take(at).to_pylist(), others, strict=True)
        return compare(pa.array([_sign(*pair) for pair in pairs], pa.float64()), _ZERO)

    return arrays.patch(result, pc.and_(pc.equal(left, right), pc.greater_equal(pc.abs(left), _LARGE)), exactly)


def _sign(left: str, right: str) -> float | None:
    try:
        return float(Decimal(left).compare(Decimal(right)))
    except InvalidOperation:
        return None


def _other_doubt(
    cells: Cells, other: Cells, name: str, read: Callable[[Cells], Array], reads_as: str
) -> Callable[[int], Reason | None]:
    def doubt(position: int) -> Reason | None:
        if read(other)[position].is_valid or not read(cells)[position].is_valid:
            return None
        return Reason(f"is compared with {name}, which {unreadable(other, position, reads_as).phrase}", "unreadable")

    return doubt


def _bound(
    name: str, summary: str, compare: Callable[[Any, Any], Array], fault: str, *, one_suffices: bool = False
) -> Operator:
    def judge(subject: Subject, expression: Expression) -> Judgement:
        cells = numeric(subject, name)
        if not expression.other_field:
            limit = str(expression.value).strip()
            holds = _against_number(compare, cells, limit)
            return Judgement(
                cells, holds, lambda _, value: f"is {value}, {fault} {limit}.", None, "number", one_suffices
            )
        numeric(subject.sibling(expression.other_field), name)
        other = _beside(subject, expression, cells)

        def why(position: int, value: str) -> str:
            return (
                f"is {value}, {fault} {shown_values(other, arrays.integers([position]))[0]} ({expression.other_field})."
            )

        doubt = _other_doubt(cells, other, expression.other_field, scalars.numbers, "number")
        return Judgement(cells, _against_number(compare, cells, other), why, doubt, "number", one_suffices)

    return Operator(name, summary, judge, Takes.NUMBER, takes_other_field=True)


def _equals(subject: Subject, cells: Cells, word: str, operator: str) -> tuple[Array, str]:
    """Whether each value equals a literal, and what it was read as. With no types, the literal decides that."""
    word, kind = word.strip(), cells.kind
    truth, number = scalars.TRUTHS.get(word.lower()), len(word) < 100 and _NUMBER.fullmatch(word)
    if kind is Kind.STRUCT and not cells.type.is_handle:
        raise subject.misfit(operator, "a single value", "Name one of its members.")
    if (kind is Kind.BOOL and truth is None) or (kind in NUMBERS and not number):
        raise Misfit(f"{subject.table.name}.{subject.path} is of type {cells.type}, so it is never {quoted(word)}.")
    if kind is Kind.BOOL or (kind is Kind.UNTYPED and word.lower() in ("true", "false")):
        return pc.equal(scalars.truths(cells), pa.scalar(truth, pa.bool_())), "bool"
    if kind in NUMBERS:
        return _against_number(pc.equal, cells, word), "number"
    if subject.empty_values and word.lower() in ("", "none"):
        return subject.names_nothing(cells), ""
    if kind is Kind.UNTYPED and word.startswith("("):  # Prose, since a list is never compared whole.
        return pc.equal(arrays.fold(cells.text()), text(arrays.fold_word(word))), ""
    same = pc.equal(scalars.folded(cells), text(_literal(subject, cells, word)))
    if kind is not Kind.UNTYPED or (truth is None and not number):
        return same, ""
    read = pc.equal(scalars.truths(cells), pa.scalar(truth, pa.bool_()))
    if not number:
        is_bools = pc.is_in(scalars.folded(cells), value_set=arrays.strings(["true", "false"])).true_count
        return (read, "bool") if is_bools else (pc.coalesce(read, same), "")
    # A word is a mistake among numbers, and just another name among names. `12x` is a mistake anywhere.
    read = pc.coalesce(_against_number(pc.equal, cells, word), read)
    odd = pc.and_(read.is_null(), pc.not_equal(cells.text(), text(""))).true_count
    if odd <= len(read) - read.null_count:
        return read, "number"
    return pc.if_else(pc.match_substring_regex(cells.text(), _LIKE_A_NUMBER), read, pc.coalesce(read, same)), "number"


def _literal(subject: Subject, cells: Cells, word: str) -> str:
    if cells.kind in (Kind.ENUM, Kind.UNTYPED):
        word = _ENUM_PREFIX.sub("", word)
    if cells.kind in PATHS or (cells.kind is Kind.UNTYPED and re.match(r"/Game/|[\w/.]+'/", word)):
        word = object_path(word)
    if choices := cells.type.choices:
        word = choices.get(word, word)
        if word.lower() not in map(str.lower, choices.values()):
            hint = did_you_mean(word, choices.values())
            raise Misfit(f"{subject.table.name}.{subject.path} has no choice {quoted(word)}.{hint}")
    folded = arrays.fold_word(word)
    return "" if folded == "none" and cells.kind not in (Kind.STRING, Kind.TEXT) else folded


def _equal_fields(cells: Cells, other: Cells) -> Array:
    kinds = {cells.kind, other.kind}
    if Kind.BOOL in kinds:
        return pc.equal(scalars.truths(cells), scalars.truths(other))
    same_words = pc.equal(scalars.folded(cells), scalars.folded(other))
    if not kinds <= {*NUMBERS, Kind.UNTYPED}:
        return same_words
    same_numbers = _against_number(pc.equal, cells, other)
    return pc.coalesce(same_numbers, same_words) if kinds == {Kind.UNTYPED} else same_numbers


def _equality(subject: Subject, expression: Expression) -> Judgement:
    wanted = expression.operator == "eq"
    must = "must" if wanted else "must not"
    cells, reads_as, doubt = subject.values(), "", None
    if expression.other_field:
        other = _beside(subject, expression, cells)
        if any(side.kind is Kind.STRUCT and not side.type.is_handle for side in (cells, other)):
            raise subject.misfit(expression.operator, "single values on both sides")
        same = _equal_fields(cells, other)
        doubt = _other_doubt(cells, other, expression.other_field, scalars.words, "")
    elif str(expression.value).strip().lower() in ("", "none") and (subject.column_rules or subject.is_collection):
        cells, same = _is_none(subject)
    else:
        if str(expression.value).startswith("(") and subject.cells.kind is Kind.UNTYPED:
            cells = subject.cells
        same, reads_as = _equals(subject, cells, str(expression.value), expression.operator)

    def why(position: int, value: str) -> str:
        if not expression.other_field:
            return f"is {quoted(value)}, and {must} be {quoted(str(expression.value))}."
        theirs = quoted(shown_values(other, arrays.integers([position]))[0])
        return f"is {quoted(value)}, and {must} equal {expression.other_field}, which is {theirs}."

    return Judgement(cells, same if wanted else pc.invert(same), why, doubt, reads_as, one_suffices=wanted)


def _is_none(subject: Subject) -> tuple[Cells, Array]:
    """A collection with no elements is None too, since text cannot tell it from an empty name."""
    cells = subject.values()
    empty = subject.names_nothing(cells)
    if not subject.is_collection:
        return cells, empty
    filled = arrays.marked(cells.rows(), cells.row_count)
    return subject.whole(), pc.or_kleene(pc.invert(filled), cells.any_in_row(empty))


def _one_of(subject: Subject, expression: Expression) -> Judgement:
    cells, choices = subject.values(), expression.values
    results = [_equals(subject, cells, choice, "oneOf") for choice in choices]
    holds = reduce(pc.or_kleene, (same for same, _ in results), pa.repeat(FALSE, len(cells)))
    listed = quoted(", ".join(choices))[1:-1]
    return Judgement(
        cells, holds, lambda _, value: f"is {quoted(value)}, which is not one of: {listed}.", reads_as=results[0][1]
    )


OPERATORS = [
    Operator("eq", "equals the value; in a collection, some element does", _equality, Takes.TEXT, True),
    Operator("neq", "differs from the value; in a collection, every element does", _equality, Takes.TEXT, True),
    _bound("gt", "is greater than the value", pc.greater, "not above", one_suffices=True),
    _bound("lt", "is less than the value", pc.less, "not below", one_suffices=True),
    _bound("min", "is at least the value", pc.greater_equal, "below the minimum of"),
    _bound("max", "is at most the value", pc.less_equal, "above the maximum of"),
    Operator("oneOf", "is one of the values", _one_of, Takes.LIST),
]
