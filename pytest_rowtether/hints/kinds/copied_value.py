"""A value that another row has too, in a column where each row has its own. A copied row leaves these."""

from collections import defaultdict
from collections.abc import Iterator

import pyarrow.compute as pc

from pytest_rowtether.habits.columns import Column, Content
from pytest_rowtether.habits.habit import is_unique
from pytest_rowtether.habits.naming import long_words, named_after_rows, words_at
from pytest_rowtether.hints.edited import EditedColumn
from pytest_rowtether.hints.kind import HintKind
from pytest_rowtether.hints.slip import Slip, slip_at
from pytest_rowtether.references import words
from pytest_rowtether.references.guessing.targets import id_fields
from pytest_rowtether.tables import arrays

_NAMED_FOR_OTHER = (
    "{rows} has the {field} of {others}, {value:quoted}. In {kept:count row}, it is named after the row itself."
)
_REPEATED = "{rows} has the same {field} as {others}, {value:quoted}, while {support:count row} each have their own."

_ENOUGH = 3
"""Rows with a value of their own, for each copy."""
_FEW_COPIES = 3
_RARELY = 20
"""The habit survives an old repeat in one of so many rows."""
_SENTENCE = 20
_TITLES = (("name",), ("title",), ("display", "name"))


def _find(edited: EditedColumn) -> Iterator[Slip]:
    column = edited.column
    is_identity = _is_identity(column)
    is_word = column.content in (Content.TEXT, Content.TAG, Content.ASSET)
    # Many rows may well refer to one, as by a LootTableId.
    is_reference = words.says_id(column.member) and column.member != "RowName"
    if column.is_in_list or not (is_identity or (is_word and not is_reference)):
        return
    habit = is_unique(column)
    copies = _copies(edited, pc.invert(habit.holds)) if habit.broken <= habit.kept + 2 * _FEW_COPIES else {}
    is_habit = habit.kept >= max(_ENOUGH * len(copies), _RARELY * (habit.broken - 2 * len(copies)))
    for at, other in copies.items():
        own, theirs = map(long_words, column.row_names([at, other]))
        # What several rows share is more likely meant for them all, so it takes more to doubt it.
        needed = _ENOUGH * _ENOUGH if list(copies.values()).count(other) > 1 else 1
        if (kept := _named_for_other(column, at, own, theirs)) >= needed:
            yield slip_at(column, [at], _NAMED_FOR_OTHER, support=kept + _ENOUGH, others=[other], kept=kept)
            continue
        is_variant = bool(own and theirs) and (own <= theirs or theirs <= own)  # as PlasmaPistol is of Pistol
        is_work = column.content is Content.ASSET or _is_sentence(column.shown(at))
        if is_habit and (is_identity or (is_work and not is_variant)):
            yield slip_at(column, [at], _REPEATED, support=habit.kept, habit=habit, others=[other])


def _is_identity(column: Column) -> bool:
    """Whether it holds the rows' own ids or names."""
    return column.path in id_fields(column.table) or words.words_of(column.member) in _TITLES


def _is_sentence(text: str) -> bool:
    return len(text.encode()) >= _SENTENCE and (" " in text or not text.isascii())


def _copies(edited: EditedColumn, is_repeated: arrays.Array) -> dict[int, int]:
    """For each fresh value that repeats another, the position of the original. None at all if there are many."""
    column, fresh = edited.column, edited.fresh_among(is_repeated)
    if len(fresh) > 2 * _FEW_COPIES:
        return {}
    positions = arrays.positions_of(pc.is_in(column.keys, pc.take(column.keys, fresh)))
    holders, fresh_positions = defaultdict(list), set(fresh.to_pylist())
    for at, key in zip(positions, arrays.values_at(column.keys, positions), strict=True):
        holders[key].append(at)
    found: dict[int, int] = {}
    for same in holders.values():
        # The original is the one that was there before, or that is named after its row, or else the first.
        ranks = {
            at: (at in fresh_positions, not words_at(column, at) & long_words(*column.row_names([at])))
            for at in same[: 2 * _FEW_COPIES]
        }
        original, *others = sorted(ranks, key=ranks.__getitem__)
        if len(same) <= _FEW_COPIES and fresh_positions.issuperset(others):
            found |= dict.fromkeys(others, original)
    return found if len(found) <= _FEW_COPIES else {}


def _named_for_other(column: Column, at: int, own: set[str], theirs: set[str]) -> int:
    """If a value is named after the other row and not its own: how many rows, being most, are named after theirs."""
    value = words_at(column, at)
    if not value & theirs or value & own:
        return 0
    kept, tried = named_after_rows(column, without=at)
    # With no third row to go by, it has to be the other's very name.
    return kept if kept * 3 >= tried * 2 and (kept > 1 or value == theirs) else 0


KIND = HintKind("copied-value", worth=0.8, in_column=_find)
