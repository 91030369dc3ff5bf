"""Operators that ask whether a field equals a literal, or another field of its row."""

import re
from dataclasses import replace
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.memo import remembered
from pytest_rowtether.operators.operands import compare_numbers, other_doubt, shown_at
from pytest_rowtether.profile.consistency import Takes
from pytest_rowtether.profile.model import Expression
from pytest_rowtether.rules.judgement import Judgement, Operator
from pytest_rowtether.rules.pairing import beside
from pytest_rowtether.rules.subject import Subject
from pytest_rowtether.spelling import did_you_mean, quoted
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import FALSE, Array, text
from pytest_rowtether.tables.cells import scalars
from pytest_rowtether.tables.cells.causes import SPREADSHEET_ERROR
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.fieldpath import Misfit
from pytest_rowtether.unreal.paths import object_path
from pytest_rowtether.unreal.values import NUMBERS, PATHS, Kind

_NUMBER = re.compile(scalars.NUMBER)
_LIKE_A_NUMBER = r"(?i)^[+-]?(\.?[0-9]|#|nan$|inf$)"


def _equals(subject: Subject, cells: Cells, word: str, operator: str) -> tuple[Array, str]:
    """Whether each value equals a literal, and what it was read as. With no types, the literal decides that."""
    word, kind = word.strip(), cells.kind
    truth = scalars.TRUTHS.get(word.lower())
    is_number = len(word) < 100 and bool(_NUMBER.fullmatch(word))
    if cells.type.is_plain_struct:
        raise subject.misfit(operator, "a single value", "Name one of its members.")
    if (kind is Kind.BOOL and truth is None) or (kind in NUMBERS and not is_number):
        raise Misfit(f"{subject.table.name}.{subject.path} is of type {cells.type}, so it is never {quoted(word)}.")
    if kind is Kind.BOOL or (kind is Kind.UNTYPED and word.lower() in ("true", "false")):
        return _equals_truth(cells, truth), "bool"
    if kind in NUMBERS:
        return compare_numbers(pc.equal, cells, word), "number"
    if subject.empty_values and word.lower() in ("", "none"):
        return subject.names_nothing(cells), ""
    if kind is Kind.UNTYPED and word.startswith("("):  # Prose, since a list is never compared whole.
        return pc.equal(arrays.fold(cells.text()), text(arrays.fold_word(word))), ""
    same = pc.equal(scalars.folded(cells), text(_literal(subject, cells, word)))
    if kind is not Kind.UNTYPED or (truth is None and not is_number):
        return same, ""
    as_truths = _equals_truth(cells, truth)
    if is_number:
        return _equals_untyped_number(cells, word, as_truths, same), "number"
    holds_bools = pc.is_in(scalars.folded(cells), value_set=arrays.strings(["true", "false"])).true_count
    return (as_truths, "bool") if holds_bools else (pc.coalesce(as_truths, same), "")


def _equals_truth(cells: Cells, truth: bool | None) -> Array:
    return pc.equal(scalars.truths(cells), pa.scalar(truth, pa.bool_()))


def _equals_untyped_number(cells: Cells, number: str, as_truths: Array, as_words: Array) -> Array:
    """Compares text with a number. A word is unknown if most cells are numbers, and else differs. `12x` is unknown."""
    read = pc.coalesce(compare_numbers(pc.equal, cells, number), as_truths)
    word_count = pc.and_(pc.is_null(read), pc.not_equal(cells.text(), text(""))).true_count
    if word_count <= len(read) - read.null_count:
        return read
    return pc.if_else(pc.match_substring_regex(cells.text(), _LIKE_A_NUMBER), read, pc.coalesce(read, as_words))


def _literal(subject: Subject, cells: Cells, word: str) -> str:
    if cells.kind in (Kind.ENUM, Kind.UNTYPED):
        word = re.sub(scalars.ENUM_PREFIX, "", word)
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
    same_words = pc.equal(_readable_words(cells), _readable_words(other))
    if not kinds <= {*NUMBERS, Kind.UNTYPED}:
        return same_words
    same_numbers = compare_numbers(pc.equal, cells, other)
    return pc.coalesce(same_numbers, same_words) if kinds == {Kind.UNTYPED} else same_numbers


@remembered
def _readable_words(cells: Cells) -> Array:
    """The values as they are compared, with a spreadsheet's error in untyped text, such as `#REF!`, as unknown."""
    words = scalars.folded(cells)
    if cells.kind is not Kind.UNTYPED or not cells.may_hold("#"):
        return words
    return arrays.only_where(words, pc.invert(pc.match_substring_regex(cells.text(), f"^{SPREADSHEET_ERROR}$")))


def _equality(subject: Subject, expression: Expression) -> Judgement:
    wanted = expression.operator == "eq"
    ask = _same_as_field if expression.other_field else _same_as_value
    same = ask(subject, expression, "must" if wanted else "must not")
    return replace(same, holds=same.holds if wanted else pc.invert(same.holds), one_suffices=wanted)


def _same_as_field(subject: Subject, expression: Expression, must: str) -> Judgement:
    cells, field = subject.values(), expression.other_field
    other = beside(subject, expression, cells)
    if cells.type.is_plain_struct or other.type.is_plain_struct:
        raise subject.misfit(expression.operator, "single values on both sides")

    def why(position: int, value: str) -> str:
        return f"is {quoted(value)}, and {must} equal {field}, which is {quoted(shown_at(other, position))}."

    same = _equal_fields(cells, other)
    return Judgement(cells, same, why, other_doubt(cells, other, field, _readable_words, ""))


def _same_as_value(subject: Subject, expression: Expression, must: str) -> Judgement:
    cells, literal = subject.values(), str(expression.value)

    def why(_: int, value: str) -> str:
        return f"is {quoted(value)}, and {must} be {quoted(literal)}."

    if literal.strip().lower() in ("", "none") and (subject.column_rules or subject.is_collection):
        return Judgement(*_is_none(subject), why)
    if literal.startswith("(") and subject.cells.kind is Kind.UNTYPED:
        cells = subject.cells
    same, reads_as = _equals(subject, cells, literal, expression.operator)
    return Judgement(cells, same, why, reads_as=reads_as)


def _is_none(subject: Subject) -> tuple[Cells, Array]:
    """Whether each value is None. So is a collection with no elements, which text cannot tell from an empty name."""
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

    def why(_: int, value: str) -> str:
        return f"is {quoted(value)}, which is not one of: {listed}."

    return Judgement(cells, holds, why, reads_as=results[0][1])


OPERATORS = [
    Operator("eq", "equals the value; in a collection, some element does", _equality, Takes.TEXT, True),
    Operator("neq", "differs from the value; in a collection, every element does", _equality, Takes.TEXT, True),
]
ONE_OF = Operator("oneOf", "is one of the values", _one_of, Takes.LIST)
