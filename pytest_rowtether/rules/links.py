"""Resolves a field's references: which table each points into, and whether its row is there."""

from functools import partial, reduce
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.memo import remembered
from pytest_rowtether.profile.model import ColumnRule
from pytest_rowtether.project.catalog import Removed
from pytest_rowtether.results.fault import Fix
from pytest_rowtether.rules import wording
from pytest_rowtether.rules.branches import values_under
from pytest_rowtether.rules.destinations import Destination, find_destination
from pytest_rowtether.rules.judgement import Judgement, Reason, unreadable
from pytest_rowtether.rules.packing import names_nothing
from pytest_rowtether.rules.reached import Reached
from pytest_rowtether.rules.remedies import fix_for_missing
from pytest_rowtether.rules.subject import Scope, Subject
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import FALSE, MAYBE, Array
from pytest_rowtether.tables.cells import compound, scalars
from pytest_rowtether.tables.cells.column import Cells
from pytest_rowtether.tables.fieldpath import Misfit
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import field_key, object_path, package_of
from pytest_rowtether.unreal.values import PATHS, WORDS, Kind

_NAME_KINDS = {*WORDS, Kind.ENUM, Kind.TAG, Kind.INT}


class Links:
    """The references in one field, and what each resolves to."""

    def __init__(self, scope: Scope, table: Table, path: str, cells: Cells, names: Cells, empty: Array) -> None:
        self.memo: dict[Any, Any] = {}
        self.scope, self.table, self.path, self.cells, self.names = scope, table, path, cells, names
        self.keys = scalars.folded(names)
        self.empty = empty
        self.destinations: list[Destination] = []
        self.tables: Cells | None = None
        """For row handles, the table that each names."""
        self.unsure = pa.repeat(FALSE, len(cells))
        """Where it cannot be told which table is meant."""

    @property
    def is_declared(self) -> bool:
        """Whether a column rule covers the field."""
        return bool(self.scope.column_rules(self.table.package, self.path))

    def add(self, path: str, meant: Array, rule: ColumnRule | None = None) -> None:
        """Add a destination: that of a column rule or, with none, one that handles name."""
        named = pc.and_not_kleene(meant, self.empty)
        self.destinations.append(find_destination(self.scope, path, self.keys, meant, named, rule))

    def any_of(self, truths: list[Array]) -> Array:
        """Three-valued "or" over destinations, which is unknown for a reference that could lead anywhere."""
        if not (self.keys.null_count or self.unsure.true_count):
            return reduce(pc.or_kleene, truths or [pa.repeat(FALSE, len(self.keys))])
        anywhere = pc.or_kleene(pc.is_null(self.keys), pc.and_not_kleene(self.unsure, self.empty))
        return reduce(pc.or_kleene, truths, pc.if_else(anywhere, MAYBE, FALSE))

    @remembered
    def found(self) -> Array:
        """Whether each reference names a row that is there. An empty one does not."""
        return self.any_of([destination.found for destination in self.destinations])

    def judgement(self, holds: Array) -> Judgement:
        return Judgement(self.cells_with_names(), holds, self.why_broken, self.doubt)

    @remembered
    def cells_with_names(self) -> Cells:
        """The references as findings show them: a handle has its own label, and its row's name as its value."""
        return self.cells if self.names is self.cells else self.cells.child(self.names.raw, self.names.type, "")

    def meant_by(self, position: int) -> list[Destination]:
        if len(self.destinations) == 1 and self.tables is None:
            return self.destinations
        return [destination for destination in self.destinations if destination.meant[position].as_py()]

    def why_broken(self, position: int, name: str) -> Reason:
        meant = self.meant_by(position)
        places = " or ".join([destination.label for destination in meant])
        if self.empty[position].as_py():
            return Reason(
                wording.EMPTY_REFERENCE, "empty", fix=Fix("It must name a {places}.", {"places": places or "row"})
            )
        about, target = arrays.fold_word(name), object_path(meant[0].package) if meant else None
        if not meant:
            says, fix = wording.NO_TABLE, fix_for_missing(self.scope, name, [], is_handle=True)
        elif isinstance(meant[0].error, Removed):
            says, fix = wording.DELETED_TABLE, Fix("Restore it, or point elsewhere.")
        elif meant[0].error:
            says, fix = wording.ABSENT_TABLE, Fix("Commit or restore it, or point elsewhere.")
        else:
            tables = [destination.table for destination in meant if destination.table and not destination.is_keyed]
            is_handle = self.tables is not None
            says, fix = (
                wording.MISSING_ROW,
                fix_for_missing(self.scope, name, tables, is_handle=is_handle, is_ruled=not is_handle),
            )
        details = {"places": places, "package": meant[0].package} if meant else {}
        return Reason(
            says, "missing-row" if meant else "no-table", about, target, fix=fix, missing=name, details=details
        )

    def doubt(self, position: int) -> Reason | None:
        if not self.keys[position].is_valid:
            return None
        if self.unsure[position].as_py():
            if self.tables:
                return unreadable(self.tables, position)
            phrase = "has no known destination: no column rule's conditions are met by this row."
            return Reason(phrase, "no-destination")
        for destination in self.meant_by(position):
            if destination.error:
                phrase = f"points into {destination.package}, which is unavailable: {destination.error}."
                target = object_path(destination.package)
                return Reason(phrase, "destination", target=target, spoils_rule=self.tables is None)
        return Reason("matches no value of its destination that can be read, and some cannot be.", "destination")


def handle_links(scope: Scope, table: Table, path: str, cells: Cells, empty_values: tuple[str, ...] = ()) -> Links:
    names = compound.member(cells, "RowName")
    links = Links(scope, table, path, cells, names, names_nothing(names, empty_values))
    links.tables = compound.member(cells, _table_member(cells))
    encoded = pc.dictionary_encode(links.tables.text())
    links.unsure = pc.is_null(encoded.indices)
    packages = [package_of(reference) for reference in encoded.dictionary.to_pylist()]
    resolved = ["" if package == "None" else scope.project.resolve(package) for package in packages]
    codes = {package: code for code, package in enumerate(dict.fromkeys(filter(None, resolved)))}
    chosen = pc.fill_null(pc.take(arrays.integers(map(codes.get, resolved)), encoded.indices), arrays.integer(-1))
    for package, code in codes.items():
        meant = pc.equal(chosen, arrays.integer(code))
        if pc.and_not(meant, links.empty).true_count:  # A table that no row is asked of need not be there.
            links.add(package, meant)
    return links


def _table_member(handles: Cells) -> str:
    if handles.kind is Kind.UNTYPED and "curvetable" in map(field_key, compound.member_names(handles)):
        return "CurveTable"
    return handles.type.table_member


def can_name_rows(values: Cells) -> bool:
    return values.kind in _NAME_KINDS and compound.member_names(values) in ([], ["TagName"])


def links_of(subject: Subject, *, as_collection: bool = False) -> Links:
    """A field's references. `as_collection` reads untyped cells as lists even if most do not look like any."""
    forced = as_collection and not subject.is_collection
    return _links(subject, compound.elements(subject.cells) if forced else subject.values())


@remembered
def _links(subject: Subject, values: Cells) -> Links:
    scope, table = subject.scope, subject.table
    declared = [rule for rule in subject.column_rules if rule.targets]
    if scalars.are_handles(values):
        return handle_links(scope, table, subject.path, values, subject.empty_values)
    if not declared:
        is_row_name = field_key(subject.path_in_row).endswith(".rowname") and not isinstance(subject, Reached)
        if is_row_name and values.parent and scalars.are_handles(values.parent):
            return handle_links(scope, table, subject.path, values.parent, subject.empty_values)
        if values.kind is Kind.UNTYPED and not scalars.any_filled(values):
            return handle_links(scope, table, subject.path, values)  # Nothing shows that they are not handles.
    if not (can_name_rows(values) or (values.kind in PATHS and _lead_to_assets(scope, declared))):
        hint = " Name the member that holds it." if compound.member_names(values) else ""
        raise Misfit(f"{table.name}.{subject.path} is no reference: it holds no row name or row handle.{hint}")
    if not declared:
        raise Misfit(f"{table.name}.{subject.path} is no row handle, so it needs a column rule with a targetTablePath.")
    return _name_links(subject, values, declared)


def _lead_to_assets(scope: Scope, rules: list[ColumnRule]) -> bool:
    """Whether a destination is one of `assetTables`, whose rows can be named by object paths."""
    tables = {package_of(path).lower() for path in scope.profile.asset_tables}
    return any(package_of(target).lower() in tables for rule in rules for target in rule.targets)


def _name_links(subject: Subject, values: Cells, rules: list[ColumnRule]) -> Links:
    links = Links(subject.scope, subject.table, subject.path, values, values, subject.names_nothing(values))
    chosen = []
    for rule in rules:
        meant = subject.truths_where_stored(partial(values_under, rule))
        chosen.append(values.spread(meant) if values.many and not subject.values().many else meant)
        for target in rule.targets:
            links.add(target, chosen[-1], rule)
    links.unsure = pc.invert(pc.fill_null(reduce(pc.or_kleene, chosen), FALSE))
    return links


def declared_links(subject: Subject, rule: ColumnRule) -> Links:
    """The references of a column rule's own field. Raises `Misfit` if a part of the rule would be ignored."""
    field = f"{subject.table.name}.{subject.path}"
    if not any(own is rule for own in subject.column_rules):
        other = subject.column_rules[0].id
        raise Misfit(
            f"{field} is under the column rule {other} already. "
            "Rules can share a field only if each has conditions, and they agree in split, extract and emptyValues."
        )
    links = links_of(subject)
    if links.tables is not None and any(
        each.target_table_paths or each.target_field or each.target_extract for each in subject.column_rules
    ):
        raise Misfit(
            f"{field} is a row handle, which names its own table and row, so its rule cannot have "
            "targetTablePaths, targetField or targetExtract. To limit its tables, use the operator allowed."
        )
    return links
