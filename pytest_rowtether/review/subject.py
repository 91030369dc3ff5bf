"""A field of a table as an operator sees it, and the review around it."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.profile.model import ColumnRule, Profile
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.review.judgement import Operator
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import MAYBE, Array, integer, remembered, text
from pytest_rowtether.tables.cells import compound, scalars
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.fieldpath import Misfit, select
from pytest_rowtether.tables.table import ROW_NAME, Table
from pytest_rowtether.unreal.paths import field_key
from pytest_rowtether.unreal.syntax import UNKNOWN
from pytest_rowtether.unreal.values import COLLECTIONS, FieldType, Kind

_INDEX = re.compile(r"\[[^\]]*\]")


class Scope:
    """One review's project, profile and selected tables."""

    def __init__(
        self, project: Project, profile: Profile, operators: Mapping[str, Operator], selected: Sequence[str]
    ) -> None:
        self.memo: dict[Any, Any] = {}
        self.project, self.profile, self.operators, self.selected = project, profile, operators, selected
        self._declared: dict[str, dict[str, list[ColumnRule]]] = {}
        for rules in profile.column_rules().values():
            by_field = self._declared.setdefault(project.resolve(rules[0].table_path).lower(), {})
            by_field[field_key(rules[0].property_path)] = rules

    def declared(self, package: str) -> dict[str, list[ColumnRule]]:
        """A table's column rules, by the key of their field."""
        return self._declared.get(package.lower(), {})

    def column_rules(self, package: str, path: str) -> list[ColumnRule]:
        """Those on the field or, for one element such as `Rewards[1]`, on its collection."""
        declared = self.declared(package)
        if not declared:
            return []
        spellings = (path, _INDEX.sub("", path), _INDEX.sub(".Value", path)) if "[" in path else (path,)
        return next((declared[key] for key in map(field_key, spellings) if key in declared), [])

    @remembered
    def subject(self, table: Table, path: str) -> "Subject":
        return Subject(self, table, path or ROW_NAME)


class Subject:
    def __init__(self, scope: Scope, table: Table, path: str) -> None:
        self.memo: dict[Any, Any] = {}
        self.scope, self.table, self.path = scope, table, path
        self.cells = select(table, path)
        self.column_rules = scope.column_rules(table.package, path)
        self._packing = self.column_rules[0] if self.column_rules else None

    def sibling(self, path: str) -> "Subject":
        return self.scope.subject(self.table, path)

    def misfit(self, operator: str, needs: str, hint: str = "") -> Misfit:
        what = (
            "a collection"
            if self.is_collection
            else "not one"
            if self.cells.kind is Kind.UNTYPED
            else f"of type {self.cells.type}"
        )
        what = f"of type {self.cells.type}" if self.cells.kind in COLLECTIONS else what
        return Misfit(f"{operator} needs {needs}, and {self.table.name}.{self.path} is {what}.{hint and ' ' + hint}")

    @property
    def is_packed(self) -> bool:
        return bool(self._packing and self._packing.split)

    @property
    def is_collection(self) -> bool:
        return self.cells.many or self.is_packed or compound.is_collection(self.cells)

    @remembered
    def values(self) -> Cells:
        """The single values: the field itself, or all that its collection holds."""
        values = compound.each(self.cells)
        if self._packing and self._packing.split:
            values = _split(values, self._packing.split, tuple(self._packing.empty_values))
        if self._packing and self._packing.extract:
            values = _extract(values, self._packing.extract, tuple(self._packing.empty_values))
        return values

    def elements(self, operator: str) -> Cells:
        """The elements, for an operator that needs a collection."""
        if self.is_packed or (self.cells.many and not compound.is_collection(self.cells)):
            return self.values()
        if self.cells.kind not in (*COLLECTIONS, Kind.UNTYPED):
            raise self.misfit(operator, "a collection")
        return compound.elements(self.cells)

    def sizes(self, operator: str) -> tuple[Cells, Array]:
        """Each collection, and how many elements it has."""
        elements = self.elements(operator)
        if not self.is_packed and elements is not self.cells:
            return self.cells, compound.sizes(self.cells)
        rows = elements.rows()
        ends = pc.add(arrays.invert_positions(rows, len(self.table)), integer(1))
        ends = pa.concat_arrays([arrays.integers([0]), pc.fill_null_forward(ends).fill_null(integer(0))])
        readable = elements.all_in_row(elements.text().is_valid())
        return self.whole(), pc.if_else(readable, pc.subtract(ends[1:], ends[:-1]), pa.scalar(None, pa.int64()))

    def whole(self) -> Cells:
        """The nearest value on the path of which each row has one."""
        cells = self.cells
        while cells.many and cells.parent:
            cells = cells.parent
        return cells

    def empty_words(self) -> Array:
        return _empty_words(self._packing.empty_values if self._packing else [])

    def is_empty_name(self, cells: Cells) -> Array:
        return is_among(scalars.folded(cells), self.empty_words())


def is_among(keys: Array, words: Array) -> Array:
    """Unknown where the key is."""
    found = pc.is_in(keys, value_set=words)
    return pc.if_else(keys.is_null(), MAYBE, found) if keys.null_count else found


def _empty_words(own: Sequence[str]) -> Array:
    return (
        arrays.strings(["", "none", *(arrays.fold_word(word.strip()) for word in own)]) if own else scalars.EMPTY_NAMES
    )


@remembered
def _split(cells: Cells, separator: str, empty_values: tuple[str, ...]) -> Cells:
    words = pc.if_else(
        pc.is_in(scalars.folded(cells), value_set=_empty_words(empty_values)), text(""), scalars.words(cells)
    )
    parts = pc.split_pattern(words.fill_null(text("?")), separator)
    owners = pc.list_parent_indices(parts)
    raw = pc.if_else(words.is_null().take(owners), cells.raw.take(owners), pc.ascii_trim_whitespace(parts.flatten()))
    kept = arrays.where(pc.not_equal(raw, text("")))
    places = pc.subtract(kept, parts.offsets.take(owners.take(kept)))
    return cells.child(
        raw.take(kept),
        FieldType(Kind.NAME),
        lambda at: [f"[{i}]" for i in places.take(at).to_pylist()],
        owners.take(kept),
        many=True,
    )


@remembered
def _extract(cells: Cells, pattern: str, empty_values: tuple[str, ...]) -> Cells:
    words = scalars.words(cells)
    try:
        names = pc.replace_substring_regex(words, f"^(?s:.*?)(?:{pattern})(?s:.*)$", r"\1")
    except pa.ArrowInvalid:  # It has no group, so the name is all that it matches.
        names = pc.replace_substring_regex(words, f"^(?s:.*?)({pattern})(?s:.*)$", r"\1")
    unmatched = pc.binary_join_element_wise(text(""), text(f"it does not match {pattern}"), words, text(UNKNOWN))
    names = pc.if_else(pc.match_substring_regex(words, pattern), names, unmatched)
    names = pc.if_else(pc.is_in(scalars.folded(cells), value_set=_empty_words(empty_values)), text(""), names)
    return cells.child(pc.coalesce(pc.ascii_trim_whitespace(names), cells.raw), FieldType(Kind.NAME), "")
