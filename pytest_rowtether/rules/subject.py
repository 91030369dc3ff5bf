"""A field of a table as an operator sees it, and the review around it."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.memo import remembered
from pytest_rowtether.profile.globs import tree_globs
from pytest_rowtether.profile.model import ColumnRule, Profile, Rule
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.rules import packing
from pytest_rowtether.rules.judgement import Operator
from pytest_rowtether.rules.questions import question
from pytest_rowtether.tables.arrays import Array
from pytest_rowtether.tables.cells import compound, scalars
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.elements import ELEMENT, Elements, outer_path
from pytest_rowtether.tables.fieldpath import Misfit, has_hop, is_of_elements, root_field, select
from pytest_rowtether.tables.joins import group_bounds
from pytest_rowtether.tables.table import ROW_NAME, Table
from pytest_rowtether.unreal.paths import SUBSCRIPT, field_key, package_of
from pytest_rowtether.unreal.values import COLLECTIONS, Kind

Result = TypeVar("Result")

_LAST_INDEX = re.compile(r"(.+)\[([0-9]{1,9})\]")


class Scope:
    """One review's project, profile and selected tables."""

    def __init__(
        self,
        project: Project,
        profile: Profile,
        operators: Mapping[str, Operator],
        selected: Sequence[str],
        parts: Collection[Part] = tuple(Part),
        *,
        follow: "Callable[[Scope, Table, str], Subject]",
    ) -> None:
        """`follow` is `hops.follow`. It is passed in since following a reference evaluates its rule's conditions."""
        self._follow = follow
        self.parts = parts
        """What may be looked into besides tables: the parts of the project that some enabled check needs."""
        self.memo: dict[Any, Any] = {}
        self.project, self.profile, self.operators, self.selected = project, profile, operators, selected
        self._subjects: dict[tuple[Table, str | None], dict[str, Subject]] = {}
        self._declared: dict[str, dict[str, list[ColumnRule]]] = {}
        for rules in sorted(profile.column_rules().values(), key=lambda rules: rules[0].has_glob):
            for package in self.tables_of(rules[0]):
                shared = self._declared.setdefault(package.lower(), {}).setdefault(
                    field_key(rules[0].property_path), []
                )
                if not shared or _can_share_a_field(shared[0], rules[0]):
                    shared += rules

    def is_external(self, package: str) -> bool:
        """Whether `externalPaths` says that a package lies outside the repository."""
        return bool(self._external.fullmatch(package))

    @cached_property
    def _external(self) -> re.Pattern[str]:
        return tree_globs(package_of(path.rstrip("/")) for path in self.profile.external_paths)

    def tables_of(self, rule: Rule) -> list[str]:
        """The package that a rule names or, for a glob, the selected ones that it matches."""
        if not rule.has_glob:
            return [self.project.resolve(rule.table_path)]
        return list(filter(rule.glob_matches, self.selected))

    def ask(self, name: str, function: Callable[..., Result], *arguments: Any) -> Result:
        """Calls a `question`. A view of the scope notes that it was asked."""
        return function(self, *arguments)

    @question
    def declared(self, package: str) -> dict[str, list[ColumnRule]]:
        """A table's column rules, by the key of their field."""
        return self._declared.get(package.lower(), {})

    def declared_paths(self, table: Table) -> list[str]:
        return [rules[0].property_path for rules in self.declared(table.package).values()]

    def column_rules(self, package: str, path: str) -> list[ColumnRule]:
        """The column rules on a field. One element, such as `Rewards[1]`, has those of its collection."""
        declared = self.declared(package)
        if not declared:
            return []
        spellings = (path, SUBSCRIPT.sub("", path), SUBSCRIPT.sub(".Value", path)) if "[" in path else (path,)
        return next((declared[key] for key in map(field_key, spellings) if key in declared), [])

    def subject(self, table: Table, path: str) -> "Subject":
        path = path or ROW_NAME
        known: dict[str, Subject]
        if isinstance(table, Elements):  # They are forgotten with the subject that they were made from.
            known = table.memo.setdefault(Subject, {})
        else:
            known = self._subjects.setdefault((table, root_field(table, path)), {})
        if path not in known:
            known[path] = self._new_subject(table, path)
        return known[path]

    def _new_subject(self, table: Table, path: str) -> "Subject":
        is_element = isinstance(table, Elements)
        if (is_element and outer_path(path)) or (has_hop(path) and not table.find_field(path)):
            return self._follow(self, table, path)
        if isinstance(table, Elements):
            return _OfElement(self, table, path)
        return Subject(self, table, path, None, self.column_rules(table.package, path))

    def release(self, table: Table, field: str) -> None:
        """Forget what was worked out from a column, which takes much memory. It is redone if it is needed."""
        self._subjects.pop((table, field), None)
        table.cells(field).release()


def _can_share_a_field(first: ColumnRule, second: ColumnRule) -> bool:
    readings = [(rule.split, rule.extract, rule.empty_values) for rule in (first, second)]
    return bool(first.conditions and second.conditions) and readings[0] == readings[1]


class Subject:
    """A field of a table, read as its column rules say."""

    idle_rows: Array | None = None
    """The rows in which the path goes through an empty reference, if there are any."""

    def __init__(
        self, scope: Scope, table: Table, path: str, cells: Cells | None, column_rules: list[ColumnRule]
    ) -> None:
        """With no `cells`, they are those at the path."""
        self.memo: dict[Any, Any] = {}
        self.scope, self.table, self.path, self.column_rules = scope, table, path, column_rules
        first = self.column_rules[0] if self.column_rules else None
        self.empty_values = tuple(first.empty_values) if first else ()
        self._separator, self._pattern = (first.split, first.extract) if first else ("", "")
        packed_above = self._separator and first and first.property_path != path
        if cells is not None:
            self.cells = cells
        elif packed_above and (indexed := _LAST_INDEX.fullmatch(path)):  # One part of a packed cell, as in `Inputs[1]`.
            whole = select(table, indexed[1])
            self.cells = packing.part_at(whole, self._split(whole), int(indexed[2]))
            self._separator = ""
        else:
            self.cells = select(table, path)

    @property
    def path_in_row(self) -> str:
        return self.table.path_in_row(self.path) if isinstance(self.table, Elements) else self.path

    def truths_where_stored(self, read: "Callable[[Subject], Array]") -> Array:
        """A truth for each of `values`. `read` is asked where the values are stored, which may be behind a hop."""
        return read(self)

    def sibling(self, path: str) -> "Subject":
        return self.scope.subject(self.table, path)

    def misfit(self, operator: str, needs: str, hint: str = "") -> Misfit:
        if self.cells.kind not in COLLECTIONS and self.is_collection:
            what = "a collection"
        else:
            what = "not one" if self.cells.kind is Kind.UNTYPED else f"of type {self.cells.type}"
        return Misfit(f"{operator} needs {needs}, and {self.table.name}.{self.path} is {what}. {hint}".rstrip())

    @property
    def is_packed(self) -> bool:
        return bool(self._separator)

    @property
    def is_collection(self) -> bool:
        return self.cells.many or self.is_packed or compound.is_collection(self.cells) or bool(self._empty_lists())

    def _split(self, cells: Cells) -> Cells:
        return packing.split(cells, self._separator, self.empty_values) if self._separator else cells

    def parts(self) -> Cells:
        """The single values as they are written: the field itself, or all that its collection holds."""
        return self._split(compound.each(self.cells))

    @remembered
    def values(self) -> Cells:
        """The single values, as the field's column rule reads them."""
        if empty_lists := self._empty_lists():
            return compound.elements(empty_lists)
        parts = self.parts()
        return packing.extract(parts, self._pattern, self.empty_values) if self._pattern else parts

    def _empty_lists(self) -> Cells | None:
        """The column, if it is untyped, holds only `()`, and has a column rule. It is then read as empty lists."""
        if self.cells.kind is not Kind.UNTYPED or not any(rule.targets for rule in self.column_rules):
            return None
        column = self.cells
        while column.parent:
            column = column.parent
        shown = column.may_hold("(") or column is not self.cells
        return column if shown and column.kind is Kind.UNTYPED and not len(column.items().owners) else None

    def elements(self, operator: str) -> Cells:
        """The elements, for an operator that needs a collection."""
        if self.is_packed or (self.cells.many and not compound.is_collection(self.cells)):
            return self.values()
        if self.cells.kind not in (*COLLECTIONS, Kind.UNTYPED):
            raise self.misfit(operator, "a collection")
        return compound.elements(self.cells)

    def sizes(self, operator: str) -> tuple[Cells, Array]:
        """Each collection, and how many elements it has."""
        if self.elements(operator).parent is self.cells and not (self.is_packed or self._pattern):
            return self.cells, compound.sizes(self.cells)
        parts = self.parts()
        if parts.rows() is None:
            return self.cells, compound.sizes(self.cells)
        bounds = group_bounds(parts.rows(), len(self.table))
        readable = parts.all_in_row(pc.is_valid(parts.text()))
        return self.whole(), pc.if_else(readable, pc.subtract(bounds[1:], bounds[:-1]), pa.scalar(None, pa.int64()))

    def holds_elements(self, rest: str = "") -> bool:
        """Whether the field is a collection, whose elements a path that goes on with `rest` passes through."""
        if rest.startswith("."):
            return not self.is_packed and is_of_elements(self.cells, rest[1:])
        return self.is_packed or compound.is_collection(self.cells)

    @remembered
    def each(self) -> Elements:
        """The elements as a table."""
        cells = self.cells
        if self.is_packed:
            return Elements(self.table, self.path, cells, self.parts())
        is_untyped = cells.kind is Kind.UNTYPED and not scalars.are_handles(cells)
        if compound.is_collection(cells) or (is_untyped and not scalars.any_filled(cells)):
            return Elements(self.table, self.path, cells, compound.elements(cells))
        if cells.many:
            return Elements(self.table, self.path, cells, cells)
        if is_untyped and compound.member_names(cells):  # A JSON object.
            return Elements(self.table, self.path, cells, compound.entries(cells)[1])
        raise self.misfit("each", "a collection")

    def whole(self) -> Cells:
        """The last cells on the path that are one for each row: `Drops`, for `Drops.Item`."""
        cells = self.cells
        while cells.many and cells.parent:
            cells = cells.parent
        return cells

    def names_nothing(self, cells: Cells) -> Array:
        return packing.names_nothing(cells, self.empty_values)


class _OfElement(Subject):
    """A path that starts at an element. It has the values and the column rules of the same path from the row."""

    def __init__(self, scope: Scope, table: Elements, path: str) -> None:
        try:
            self._origin = scope.subject(table.owner, table.path_in_row(path))
        except Misfit as error:
            if root_field(table.owner, path):
                raise Misfit(f"{error} From an element, the row's field is {ROW_NAME}.{path}.") from None
            raise
        super().__init__(scope, table, path, None, self._origin.column_rules)
        if field_key(path) == ELEMENT:  # It is one part already.
            self._separator = ""

    def truths_where_stored(self, read: Callable[[Subject], Array]) -> Array:
        truths, count = self._origin.truths_where_stored(read), len(self.values())
        # They differ only in an untyped column with no readable element, which nothing shows to be a collection.
        return truths if len(truths) == count else pa.nulls(count, pa.bool_())
