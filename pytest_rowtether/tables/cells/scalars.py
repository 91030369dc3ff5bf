"""Reads cells as numbers, truths and words. What cannot be read is null."""

import re
from collections.abc import Callable
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.memo import remembered
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import FALSE, MAYBE, NO_TEXT, TRUE, Array, integer, strings, text
from pytest_rowtether.tables.cells import compound
from pytest_rowtether.tables.cells.column import Cells, all_by_owner
from pytest_rowtether.unreal import syntax
from pytest_rowtether.unreal.paths import field_key, object_path
from pytest_rowtether.unreal.values import COLLECTIONS, HANDLE_TABLES, NUMBERS, PATHS, UNTYPED, FieldType, Kind

MANTISSA = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)"
NUMBER = rf"{MANTISSA}(?:[eE][+-]?[0-9]+)?"
QUOTED = r'"(?:[^"\\]|\\.)*"'
TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
ENUM_PREFIX = r"^[A-Za-z_]\w*::"
EMPTY_NAMES = strings(["", "none"])
NO_FREE_TEXT = frozenset({Kind.ENUM, Kind.TAG, *PATHS})

_UNLISTED_CHOICE = re.compile(r"(?i)|[0-9]+|none|(\w+_)?max")
"""What a C++ enum may take besides the choices that its header lists."""
_RUN = 1 << 14
"""One cell that is no number sends its whole run through a regular expression."""
_DOUBLE = f"^(?:{NUMBER}|[+-]?(?i:inf|infinity))$"
"""All that Arrow casts, but for NaN."""
_NO_NUMBER = pa.scalar(None, pa.float64())
_TRUTH_WORDS, _TRUTH_VALUES = strings(list(TRUTHS)), pa.array(TRUTHS.values(), pa.bool_())
_TEXT_MACRO = rf"(?s)^(?:NSLOCTEXT|LOCTEXT|INVTEXT)\s*\(\s*(?:{QUOTED}\s*,\s*)*(?P<source>{QUOTED})\s*\)$"
_ASIDE = r'^\s*\(\w[^",=()]* [^",=()]+$'
_OBJECT_REFERENCE = r"""^(?:[\w/.]+'"?/[^']*'|/Game/[^\s.]+)$"""
_TABLE_TEXT = re.compile(rf"LOCTABLE\s*\(\s*({QUOTED})\s*,\s*({QUOTED})\s*\)")


@remembered
def numbers(cells: Cells) -> Array:
    """As doubles. A 32-bit field is rounded to its own precision first."""
    written = cells.text()
    runs = [_doubles(written[start : start + _RUN]) for start in range(0, len(written) or 1, _RUN)]
    values = pa.concat_arrays(runs) if len(runs) > 1 else runs[0]
    if cells.kind is Kind.FLOAT:
        values = to_single(values)
    usable = pc.invert(pc.is_nan(values)) if cells.exact else pc.is_finite(values)
    if cells.kind is Kind.INT:
        usable = pc.and_(usable, pc.equal(pc.floor(values), values))
    return pc.if_else(usable, values, _NO_NUMBER) if usable.false_count else values


def _doubles(written: Array) -> Array:
    try:
        return pc.cast(written, pa.float64())
    except pa.ArrowInvalid:
        return pc.cast(arrays.only_where(written, pc.match_substring_regex(written, _DOUBLE)), pa.float64())


def to_single(values: Array) -> Array:
    return pc.cast(pc.cast(values, pa.float32()), pa.float64())


@remembered
def truths(cells: Cells) -> Array:
    return pc.take(_TRUTH_VALUES, pc.index_in(pc.ascii_lower(cells.text()), value_set=_TRUTH_WORDS))


@remembered
def words(cells: Cells) -> Array:
    """Each value as one string: a text's wording, an enum's short name, a handle's row, an object's path."""
    kind = cells.kind
    if are_handles(cells):
        rows = words(compound.member(cells, "RowName"))
        if kind is not Kind.UNTYPED:
            return rows
        return arrays.patch(rows, pc.invert(holds_handle(cells)), lambda at: words(cells.subset(at)))
    found = cells.text()
    if kind in (Kind.TEXT, Kind.UNTYPED) and cells.may_hold("("):
        found = _rewrite(found, _like_macros(found), _text_source)
    if kind in (Kind.ENUM, Kind.UNTYPED) and cells.may_hold(":"):
        found = _rewrite(found, pc.match_substring(found, "::"), _without_enum_prefix)
    if cells.type.choices and not cells.exact:
        found = arrays.map_distinct(found, _chooser(cells.type))
    if kind in NO_FREE_TEXT and not (cells.exact or cells.type.choices) and cells.may_hold("#"):
        found = arrays.only_where(found, pc.invert(pc.starts_with(found, "#")))  # A spreadsheet's error.
    if kind in PATHS:
        found = arrays.map_distinct(found, object_path)
    elif kind is Kind.UNTYPED and cells.may_hold("/"):
        references = pc.match_substring_regex(found, _OBJECT_REFERENCE)
        found = _rewrite(found, references, lambda some: arrays.map_distinct(some, object_path))
    if kind in (Kind.UNTYPED, Kind.TAG, Kind.SOFT_OBJECT) and _opens(cells):
        found = _wrapped_words(cells, found)
    return found


def _chooser(type: FieldType) -> Callable[[str], str | None]:
    """Gives the choice of an enum that a word imports as, or None. A name comes before a number."""
    choices = type.choices
    shown = {name.lower(): label for name, label in choices.items()}
    shown |= {label.lower(): label for label in choices.values()}
    if any(name.startswith("NewEnumerator") for name in choices):  # A Blueprint enum counts from zero.
        shown = {str(number): label for number, label in enumerate(choices.values())} | shown
        return lambda word: shown.get(word.lower(), word if type.is_optional and not word else None)
    return lambda word: shown.get(word.lower(), word if _UNLISTED_CHOICE.fullmatch(word) else None)


@remembered
def _opens(cells: Cells) -> bool:
    return cells.may_hold("(") and bool(pc.starts_with(cells.text(), "(").true_count)


def _rewrite(found: Array, mask: Array, rewrite: Callable[[Array], Array]) -> Array:
    return arrays.patch(found, mask, lambda at: rewrite(pc.take(found, at)))


def _without_enum_prefix(cells: Array) -> Array:
    return pc.replace_substring_regex(cells, ENUM_PREFIX, "")


def _like_macros(cells: Array) -> Array:
    return pc.and_not(pc.ends_with(cells, ")"), pc.starts_with(cells, "("))


def _text_source(cells: Array) -> Array:
    sources = pc.struct_field(pc.extract_regex(cells, _TEXT_MACRO), 0)
    inner = pc.binary_slice(sources.view(pa.binary()), 1, -1).view(pa.string())
    inner = _rewrite(inner, pc.match_substring(inner, "\\"), lambda some: arrays.map_distinct(some, syntax.unescape))
    found = pc.coalesce(inner, cells)
    return _rewrite(found, pc.starts_with(found, "LOCTABLE"), lambda some: arrays.map_distinct(some, _evenly_spaced))


def _evenly_spaced(table_text: str) -> str:
    return _TABLE_TEXT.sub(r"LOCTABLE(\1, \2)", table_text)


def _wrapped_words(cells: Cells, found: Array) -> Array:
    """Tags and soft paths are structs that stand for one word."""
    present = {field_key(name) for name in compound.member_names(cells)}
    for name in ("TagName", "AssetPathName"):
        if name.lower() in present:
            found = pc.if_else(compound.has_member(cells, name), words(compound.member(cells, name)), found)
    if "assetpath" in present:
        package = words(compound.member(compound.member(cells, "AssetPath"), "PackageName"))
        found = pc.if_else(compound.has_member(cells, "AssetPath"), package, found)
    found = pc.if_else(pc.equal(cells.items().sizes, integer(0)), text(""), found)
    return pc.if_else(is_broken(cells), NO_TEXT, found)


@remembered
def is_broken(cells: Cells) -> Array:
    """Whether a cell starts as a compound value and is none. Prose such as `(sighs) Fine.` is not meant as one."""
    broken = pc.and_not(cells.items().unsplit, cells.items().fail_for(syntax.NOT_COMPOUND, syntax.TRAILING_TEXT))
    return arrays.patch(broken, broken, lambda at: pc.invert(pc.match_substring_regex(pc.take(cells.raw, at), _ASIDE)))


@remembered
def holds_handle(cells: Cells) -> Array:
    """In text with no types, a handle is a struct with a `RowName` and a table, or with only one of the two."""
    row = compound.has_member(cells, "RowName")
    table = reduce(pc.or_, (compound.has_member(cells, name) for name in HANDLE_TABLES.values()))
    alone = pc.equal(cells.items().sizes, integer(1))
    return pc.or_(pc.and_(row, table), pc.and_(pc.or_(row, table), alone))


def are_handles(cells: Cells) -> bool:
    if cells.kind is not Kind.UNTYPED:
        return cells.type.is_handle
    return _opens(cells) and bool(cells.items().named.true_count and holds_handle(cells).true_count)


def any_filled(cells: Cells) -> bool:
    """Whether some value is known to be neither blank nor `None`."""
    return bool(pc.not_equal(folded(cells), text("")).true_count)


@remembered
def folded(cells: Cells) -> Array:
    """Words as they are compared: in one case, with `None` the same as nothing."""
    found = arrays.fold(words(cells))
    if cells.kind in (Kind.STRING, Kind.TEXT):
        return found
    null = pc.equal(found, text("none"))
    return pc.if_else(null, text(""), found) if null.true_count else found


@remembered
def is_empty(cells: Cells) -> Array:
    kind = cells.kind
    if kind in COLLECTIONS:
        return pc.equal(compound.sizes(cells), integer(0))
    if kind in NUMBERS or kind is Kind.BOOL:
        readable = pc.is_valid((truths if kind is Kind.BOOL else numbers)(cells))
        return pc.or_kleene(pc.equal(cells.text(), text("")), pc.if_else(readable, FALSE, MAYBE))
    if cells.type.is_plain_struct:
        return _members_are_empty(cells)
    if kind is Kind.UNTYPED and _opens(cells):
        return _untyped_is_empty(compound.unwrapped(cells))
    if kind in (Kind.TEXT, Kind.UNTYPED) and cells.may_hold("("):
        # Text that ends in a quoted character has wording, so most of a column need not be decoded.
        worded = pc.and_not(pc.ends_with(cells.text(), '")'), pc.ends_with(cells.text(), '"")'))
        in_doubt = pc.fill_null(pc.invert(worded), TRUE)
        return arrays.patch(pa.repeat(FALSE, len(cells)), in_doubt, lambda at: _has_no_word(cells.subset(at)))
    return _has_no_word(cells)


def _has_no_word(cells: Cells) -> Array:
    empty = pc.equal(folded(cells), text(""))
    if cells.kind is Kind.UNTYPED and cells.may_hold("("):  # A text macro may well say "None".
        macro = _like_macros(cells.text())
        empty = pc.and_not(empty, pc.and_(macro, pc.not_equal(words(cells), text(""))))
    return empty


def _members_are_empty(cells: Cells) -> Array:
    items = cells.items()
    if not cells.type.members:
        return all_by_owner(is_empty(Cells(items.values(), UNTYPED, exact=cells.exact)), items.owners, len(cells))
    empty = pa.repeat(arrays.TRUE, len(cells))
    for name in cells.type.members:
        empty = pc.and_kleene(empty, is_empty(compound.member(cells, name)))
    return empty


def _untyped_is_empty(cells: Cells) -> Array:
    structs = pc.and_not(cells.items().has_named(), holds_handle(cells))
    return arrays.patch(_has_no_word(cells), structs, lambda at: _members_are_empty(cells.subset(at)))
