"""Steps into structs, lists and maps."""

from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.memo import remembered
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import Array, integer, text
from pytest_rowtether.tables.cells.column import Cells, Step
from pytest_rowtether.tables.cells.plain_handles import plain_members
from pytest_rowtether.unreal import syntax
from pytest_rowtether.unreal.paths import field_key
from pytest_rowtether.unreal.values import COLLECTIONS, EMPTY_CPP_DEFAULT, NUMBERS, UNTYPED, FieldType, Kind, Unknown

_NOT_A_STRUCT = syntax.write_cell(Unknown("its members have no names, as those of a struct must"))
_SWALLOWED = syntax.write_cell(Unknown("a comma is missing between two members"))
_NOT_A_PAIR = syntax.write_cell(Unknown("a map's entries must be written as (key,value)"))


def default_text(type: FieldType) -> str:
    """What a field holds when a text file gives it no value."""
    if type.default is not None:
        return syntax.write_cell(type.default)
    return syntax.write_cell(EMPTY_CPP_DEFAULT) if type.kind in NUMBERS or type.kind in (Kind.BOOL, Kind.ENUM) else ""


HIDDEN_DEFAULT = syntax.read_unknown(default_text(FieldType(Kind.INT)))
"""The value of what the text leaves out, where only C++ knows the default."""


@remembered
def _items_named(cells: Cells, key: str) -> Array:
    codes, names = cells.items().names()
    wanted = arrays.truths([field_key(name) == key for name in names])
    return arrays.where(pc.take(wanted, codes)) if wanted.true_count else arrays.integers([])


def member_names(cells: Cells) -> list[str]:
    if cells.type.members or not cells.may_hold("("):
        return list(cells.type.members)
    return [name for name in cells.items().names()[1] if name]


@remembered
def has_member(cells: Cells, name: str) -> Array:
    return arrays.marked(pc.take(cells.items().owners, _items_named(cells, field_key(name))), len(cells))


def _pick(cells: Cells, picks: Array, absent: str) -> Array:
    """One value for each cell: that of its item among `picks`."""
    items = cells.items()
    chosen = arrays.invert_positions(pc.take(items.owners, picks), len(cells))
    if not chosen.null_count and len(picks) == len(cells):
        return items.values(picks)
    choices = pa.concat_arrays([items.values(picks), arrays.strings([absent])])
    chosen, unsplit = pc.fill_null(chosen, integer(len(picks))), items.unsplit
    if unsplit.true_count:
        chosen = pc.replace_with_mask(chosen, unsplit, pa.arange(len(choices), len(choices) + unsplit.true_count))
        choices = pa.concat_arrays([choices, items.unknowns(arrays.where(unsplit))])
    return pc.take(choices, chosen)


@remembered
def member(cells: Cells, name: str) -> Cells:
    key = field_key(name)
    members = cells.type.known_members()
    name, type = next((pair for pair in members.items() if field_key(pair[0]) == key), (name, UNTYPED))
    if isinstance(cells.type.default, dict) and name in cells.type.default:
        type = replace(type, default=cells.type.default[name])
    if (raw := plain_members(cells).get(name)) is not None:
        return cells.child(raw, type, f".{name}")
    raw = _pick(cells, _items_named(cells, key), default_text(type))
    if cells.items().has_unnamed().true_count:
        raw = pc.if_else(pc.and_not(cells.items().has_unnamed(), has_member(cells, name)), text(_NOT_A_STRUCT), raw)
    if (runs_on := cells.items().runs_on()).true_count:
        raw = pc.if_else(pc.and_not(runs_on, has_member(cells, name)), text(_SWALLOWED), raw)
    return cells.child(raw, type, f".{name}")


@remembered
def unwrapped(cells: Cells) -> Cells:
    """A gameplay tag container is written as a struct around its list."""
    if cells.kind not in (Kind.ARRAY, Kind.UNTYPED) or not cells.items().named.true_count:
        return cells
    if {field_key(name) for name in member_names(cells)} - {"parenttags"} != {"gameplaytags"}:
        return cells
    wrapped = has_member(cells, "GameplayTags")
    return cells.child(pc.if_else(wrapped, member(cells, "GameplayTags").raw, cells.raw), cells.type, "")


def _index_step(cells: Cells) -> Step:
    return lambda at: [f"[{index}]" for index in cells.items().indices(at)]


@remembered
def elements(cells: Cells) -> Cells:
    """Every element of a list, or every value of a map."""
    if cells.kind is Kind.MAP:
        return entries(cells)[1]
    cells = unwrapped(cells)
    items = cells.items()
    return cells.child(items.values(), cells.type.element or UNTYPED, _index_step(cells), items.owners, many=True)


def element_at(cells: Cells, index: int) -> Cells:
    cells = unwrapped(cells)
    return cells.child(_pick(cells, cells.items().at_index(index), ""), cells.type.element or UNTYPED, f"[{index}]")


@remembered
def entries(cells: Cells) -> tuple[Cells, Cells]:
    """The keys and values of a map, written as `((Key,Value))` or, from a JSON object, as `(Key=Value)`."""
    items = cells.items()
    pairs = Cells(items.values(), exact=cells.exact)
    keys, values = pairs.raw, pairs.raw
    if items.named.false_count:
        odd = pc.and_not(pc.not_equal(pairs.items().sizes, integer(2)), pairs.items().unsplit)
        keys, values = (pc.if_else(odd, text(_NOT_A_PAIR), element_at(pairs, index).raw) for index in (0, 1))
    if items.named.true_count:
        codes, names = items.names()
        keys = pc.if_else(items.named, pc.take(arrays.strings(names), codes), keys)
        values = pc.if_else(items.named, pairs.raw, values)

    def key_step(at: list[int]) -> list[str]:
        return [f"[{'?' if key.startswith(syntax.UNKNOWN) else key}]" for key in arrays.values_at(keys, at)]

    return (
        cells.child(keys, cells.type.key or UNTYPED, ".Key", items.owners, many=True),
        cells.child(values, cells.type.element or UNTYPED, key_step, items.owners, many=True),
    )


@remembered
def sizes(cells: Cells) -> Array:
    """How many elements each cell has; null if it cannot be split."""
    items = unwrapped(cells).items()
    return arrays.only_where(items.sizes, pc.invert(items.unsplit))


@remembered
def is_collection(cells: Cells) -> bool:
    """Text has no types, so there a column is a collection if its cells are mostly lists."""
    if cells.kind is not Kind.UNTYPED:
        return cells.kind in COLLECTIONS
    if not cells.may_hold("("):
        return False
    if unwrapped(cells) is not cells:
        return True
    items = cells.items()
    lists, structs = items.has_unnamed().true_count, items.has_named().true_count
    return bool(lists and lists >= structs + items.fail_for(syntax.NOT_COMPOUND).true_count)


@remembered
def each(cells: Cells) -> Cells:
    """The single values of a field: itself, or what its collections hold."""
    while is_collection(cells):
        cells = elements(cells)
    return cells
