"""Reads a field as its column rule says: the project's own words for none, and packed cells such as `wood:2|ore:1`."""

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.memo import remembered
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import MAYBE, Array, integer, text
from pytest_rowtether.tables.cells import scalars
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.unreal.syntax import UNKNOWN
from pytest_rowtether.unreal.values import FieldType, Kind

_NAME = FieldType(Kind.NAME)


@remembered
def names_nothing(cells: Cells, empty_values: tuple[str, ...] = ()) -> Array:
    """Whether each value is an empty reference. Unknown where the value is."""
    keys, own = scalars.folded(cells), (arrays.fold_word(word.strip()) for word in empty_values)
    if not empty_values and cells.kind not in (Kind.STRING, Kind.TEXT):
        return pc.equal(keys, text(""))
    return pc.if_else(pc.is_null(keys), MAYBE, pc.is_in(keys, value_set=arrays.strings(["", "none", *own])))


@remembered
def split(cells: Cells, separator: str, empty_values: tuple[str, ...]) -> Cells:
    words = pc.if_else(names_nothing(cells, empty_values), text(""), scalars.words(cells))
    parts = pc.split_pattern(pc.fill_null(words, text("?")), separator)
    owners = pc.list_parent_indices(parts)
    unknown = pc.take(pc.is_null(words), owners)
    raw = pc.if_else(unknown, pc.take(cells.raw, owners), pc.ascii_trim_whitespace(pc.list_flatten(parts)))
    kept = arrays.where(pc.not_equal(raw, text("")))
    owners = pc.take(owners, kept)

    def step(at: list[int]) -> list[str]:
        return [f"[{place}]" for place in _places(owners, arrays.integers(at)).to_pylist()]

    return cells.child(pc.take(raw, kept), _NAME, step, owners, many=True)


def _places(owners: Array, positions: Array) -> Array:
    firsts = pc.search_sorted(owners, pc.take(owners, positions))
    return pc.subtract(positions, pc.cast(firsts, pa.int64()))


def part_at(cells: Cells, parts: Cells, index: int) -> Cells:
    """One of the parts that `split` made of each cell; empty if there is none."""
    owners: Array = parts.picks
    wanted = pc.equal(_places(owners, pa.arange(0, len(parts))), integer(index))
    raw = pc.take(pc.filter(parts.raw, wanted), arrays.invert_positions(pc.filter(owners, wanted), len(cells)))
    unknown = pc.is_null(scalars.words(cells))
    return cells.child(pc.if_else(unknown, cells.raw, pc.fill_null(raw, text(""))), _NAME, f"[{index}]")


@remembered
def names_within(cells: Cells, pattern: str) -> Array:
    """What the pattern's first group matches in each value. Null where it does not match, or the value is unknown."""
    words = scalars.words(cells)
    try:
        names = pc.replace_substring_regex(words, f"^(?s:.*?)(?:{pattern})(?s:.*)$", r"\1")
    except pa.ArrowInvalid:  # It has no group, so the name is all that it matches.
        names = pc.replace_substring_regex(words, f"^(?s:.*?)({pattern})(?s:.*)$", r"\1")
    return arrays.only_where(pc.ascii_trim_whitespace(names), pc.match_substring_regex(words, pattern))


@remembered
def extract(cells: Cells, pattern: str, empty_values: tuple[str, ...]) -> Cells:
    cause = text(f"it does not match {pattern}")
    unmatched = pc.binary_join_element_wise(text(""), cause, scalars.words(cells), text(UNKNOWN))
    names = pc.coalesce(names_within(cells, pattern), unmatched)
    names = pc.if_else(names_nothing(cells, empty_values), text(""), names)
    return cells.child(pc.coalesce(names, cells.raw), _NAME, "")
