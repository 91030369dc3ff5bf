"""A value that disagrees with the name of its row, where the other rows' agree with theirs."""

from collections.abc import Iterator

import pyarrow.compute as pc

from pytest_rowtether.habits.columns import Column, Content, column_of
from pytest_rowtether.habits.habit import is_row_name
from pytest_rowtether.habits.naming import telling_words
from pytest_rowtether.hints.edited import EditedColumn, EditedTable
from pytest_rowtether.hints.kind import HintKind
from pytest_rowtether.hints.slip import Slip, slip_at
from pytest_rowtether.references import words
from pytest_rowtether.tables import arrays
from pytest_rowtether.unreal.values import Kind

_NOT_ROW_NAME = "{rows} has {field} {value:quoted}. In the other {support:count row} it is the row's name."
_OTHER_CHOICE = (
    "{rows} has {field} {value:quoted}, though its name suggests {named:quoted}. {support:count row} agree with their names."
)

_ENOUGH = 3
_ENOUGH_IDS = 2
_SAMPLE = 2000


def _find(edited: EditedTable) -> Iterator[Slip]:
    """A new name can be what disagrees, so a renamed row counts as written throughout."""
    table = edited.table
    fresh = {each.column.path: each.is_fresh for each in edited.columns}
    for field, type in table.fields.items():
        written = pc.or_(fresh[field], edited.has_new_name) if field in fresh and not table.cells(field).many and len(fresh[field]) == len(table) else edited.has_new_name
        if written.true_count and type.kind in (Kind.NAME, Kind.STRING, Kind.TEXT, Kind.INT, Kind.UNTYPED, Kind.ENUM):
            column = column_of(table, field)
            yield from (_other_choice if type.kind is Kind.ENUM else _not_row_name)(column, written)


def _not_row_name(column: Column, written: arrays.Array) -> Iterator[Slip]:
    habit = is_row_name(column)
    is_id = words.says_id(column.member) or words.words_of(column.member)[-1:] in (("number",), ("num",))
    if habit.broken != 1 or habit.kept < (_ENOUGH_IDS if is_id else _ENOUGH):
        return
    [at] = arrays.positions_of(pc.invert(habit.holds))
    [name], value = column.row_names([at]), column.shown(at)
    # A title may well have spaces, or more words, where its row's name has none.
    is_title = not is_id and bool(telling_words(name) & telling_words(value))
    if value and written[at].as_py() and not is_title:
        yield slip_at(column, [at], _NOT_ROW_NAME, support=habit.kept, habit=habit)


def _other_choice(column: Column, written: arrays.Array) -> Iterator[Slip]:
    """`FireFox` is of the type Air, while `WaterSlith` is of Water and `EarthFlok` of Earth."""
    choices = {label: telling_words(label) for label in column.cells.type.choices.values()}
    if len(choices) < 2:
        return
    common = set.intersection(*choices.values())
    positions = pc.unique(arrays.integers([*arrays.where(written)[:_SAMPLE].to_pylist(), *range(min(len(column), _SAMPLE))])).to_pylist()
    kept, broken = [], []
    for at, name, key in zip(positions, column.row_names(positions), arrays.values_at(column.keys, positions), strict=True):
        own = telling_words(name)
        named = [label for label, its in choices.items() if its - common and its - common <= own]
        if named and key is not None:
            if key in map(arrays.fold_word, named):
                kept.append(key)
            else:
                broken.append((at, named[0]))
    if len(broken) == 1 and len(set(kept)) >= _ENOUGH and written[broken[0][0]].as_py():
        yield slip_at(column, [broken[0][0]], _OTHER_CHOICE, support=len(kept), named=broken[0][1])


KIND = HintKind("name-mismatch", worth=0.9, in_table=_find)
