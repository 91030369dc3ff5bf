"""Sorts the uses of a row into those that surely mean it, and those that may."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import pyarrow.compute as pc

from pytest_rowtether.memo import remembered
from pytest_rowtether.mending.renaming.names import Names
from pytest_rowtether.project.readable import table_if_readable
from pytest_rowtether.references import known_tables, words
from pytest_rowtether.references.cells import as_uses
from pytest_rowtether.references.guessing import guessed_references
from pytest_rowtether.references.index import Found, uses_of
from pytest_rowtether.references.mentions import evidence
from pytest_rowtether.references.mentions.evidence import Weighed
from pytest_rowtether.references.mentions.in_code import IN_TEST, values_at
from pytest_rowtether.references.mentions.in_tables import Column, all_columns
from pytest_rowtether.references.mentions.mention import Mention
from pytest_rowtether.references.mentions.search import search
from pytest_rowtether.references.packed_cells import Packing
from pytest_rowtether.results.use import Certainty, Use
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.fieldpath import reference_key
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import field_key, package_of
from pytest_rowtether.unreal.values import Kind


class Place(NamedTuple):
    """A use, with how its cell holds the name."""

    use: Use
    packing: Packing = Packing()
    kind: Kind = Kind.UNTYPED
    empty_values: tuple[str, ...] = ()

    @property
    def is_sure(self) -> bool:
        return self.use.certainty is not Certainty.POSSIBLE


class Places:
    """A use that fits a same-named row of another table as well counts as only possible."""

    def __init__(self, scope: Scope, table: Table, names: Names) -> None:
        self._scope, self._table, self._names = scope, table, names
        self.memo: dict[Any, Any] = {}
        self.found: Found = uses_of(scope).find(table.package, [names.old])
        key = arrays.fold_word(names.old)
        homes = known_tables.all_tables(scope).homes([key]).get(key, [])
        self.namesakes = [each for each in homes if each.package != table.package]
        """The other tables that have a row of the old name."""
        self.ids = list(self._own_ids())
        """The cells in which the row repeats its name."""
        by_value = [*self._by_value(), *self._untyped_keys()]
        self.uses = list({_where(each.use): each for each in (*by_value, *self._in_links())}.values())
        if ids := {_where(each.use) for each in self.ids}:
            self.uses = [each for each in self.uses if _where(each.use) not in ids]

    def _own_ids(self) -> Iterator[Place]:
        position = self._table.find_row(self._names.old)
        for column in all_columns(self._scope, self._table) if position is not None else ():
            if column.repeats_row_names:
                cells = column.cells
                own = [at for at in self._positions_of_name(column) if cells.rows_of([at]) == [position]]
                for mention in column.mentions(own):
                    yield Place(self._use(mention, self._is_id(column)), kind=cells.kind)

    def _positions_of_name(self, column: Column) -> list[int]:
        return arrays.positions_of(pc.equal(column.keys, arrays.text(arrays.fold_word(self._names.old))))

    def _is_id(self, column: Column) -> bool:
        """As opposed to a title, or to the item that a recipe is named after."""
        spot, table = column.spot, self._table
        if words.has_other_meaning(spot.label):
            return False
        if any(evidence.topicality(spot, other) > evidence.topicality(spot, table) for other in self.namesakes):
            return False
        exact = pc.equal(column.cells.text(), column.cells.spread(table.names)).true_count
        return words.says_id(spot.label) or bool(exact * 2 > len(table))

    def _use(self, mention: Mention, is_sure: bool) -> Use:
        return mention.as_use(self._table.path, Certainty.LIKELY if is_sure else Certainty.POSSIBLE, broken=False)

    def _in_links(self) -> Iterator[Place]:
        """Row handles, and the references that column rules declare."""
        ids = {field_key(each.use.field or "") for each in self.ids if each.is_sure}
        others = {each.package for each in self.namesakes}
        for route, positions in self.found.in_cells:
            links, destination = route
            assert destination is not None
            if destination.field and field_key(destination.field) not in {*ids, "$row"}:
                continue  # It names the row by a column that stays as it is.
            rule = next(iter(self._scope.column_rules(links.table.package, links.path)), None)
            packing = Packing(rule.split, rule.extract) if rule else Packing()
            rivals = [each for each in links.destinations if each.package in others]
            for position, use in zip(positions.to_pylist(), as_uses(route, positions), strict=True):
                if destination.pattern or any(each.found[position].as_py() for each in rivals):
                    use = replace(use, certainty=Certainty.POSSIBLE)
                yield Place(use, packing, links.names.kind, tuple(rule.empty_values if rule else ()))

    def _by_value(self) -> Iterator[Place]:
        contested = self._contested() if self.namesakes else set()
        in_tests = set() if self.namesakes else self._in_tests()
        for use in self.found.others:
            use = replace(use, certainty=Certainty.LIKELY) if _where(use) in in_tests else use
            use = replace(use, certainty=Certainty.POSSIBLE) if _where(use) in contested else use
            column = (
                self._columns_with_name(use.table_path).get(reference_key(use.field or "")) if use.table_path else None
            )
            yield Place(use, column.packing or Packing(), column.cells.kind) if column else Place(use)

    def _in_tests(self) -> set[object]:
        """A test may make up names, so its uses are only possible. But one that names other rows too means this one."""
        old, code = self._names.old, self._scope.project.inventory.code
        mentions = (each.mention for each in search(self._scope, self._table, [old]).weighed)
        found = [each for each in mentions if each.spot == IN_TEST and each.value == old and each.file in code.files]
        if not found or words.is_placeholder(old):
            return set()
        others = {key for key in self._table.keys().to_pylist() if not words.is_placeholder(key)}
        others.discard(arrays.fold_word(old))
        return {_where(each) for each in found if others & values_at(code, each.file, IN_TEST)}

    @remembered
    def _columns_with_name(self, table_path: str) -> dict[str, Column]:
        table = table_if_readable(self._scope.project, package_of(table_path))
        columns = reversed(all_columns(self._scope, table)) if table else ()
        return {reference_key(column.path): column for column in columns if self._positions_of_name(column)}

    def _contested(self) -> set[object]:
        weighed = search(self._scope, self._table, [self._names.old]).weighed
        found = {_where(each.mention) for each in weighed if self._has_rival(each)}
        if any(each.mention.span for each in weighed):  # One constant can be looked up in two tables.
            for other in self.namesakes:
                theirs = search(self._scope, other, [self._names.old]).weighed
                sure = (each.mention for each in theirs if each.verdict.certainty is Certainty.CERTAIN)
                found |= {_where(mention) for mention in sure if mention.span}
        return found

    def _has_rival(self, weighed: Weighed) -> bool:
        if weighed.mention.in_table:
            return False
        if weighed.verdict.certainty is Certainty.CERTAIN:  # by its row struct
            return any(known_tables.share_a_struct(self._table, rival) for rival in weighed.rivals)
        return any(fit >= weighed.fit for fit in weighed.rivals.values())

    def _untyped_keys(self) -> Iterator[Place]:
        """With no types, a map in JSON looks like a struct, so its keys are no values to the index of uses."""
        tables = known_tables.all_tables(self._scope).tables
        untyped = [each for each in tables if each.file.lower().endswith(".json") and not each.row_struct]
        for match in guessed_references(self._scope, *untyped) if untyped else ():
            reading, targets = match.reading, [leaf for each in match.chosen for leaf in each.table.leaves()]
            if reading.path.endswith(".Key") and match.is_by_name and self._table in targets:
                column, is_sure = (
                    Column(reading.table, reading.path, reading.values),
                    not {*targets} & {*self.namesakes},
                )
                yield from (
                    Place(self._use(each, is_sure)) for each in column.mentions(self._positions_of_name(column))
                )


def _where(place: Use | Mention) -> object:
    """The same for two ways of finding one use. Two uses in one setting have the same too."""
    return place.file, place.line, place.span or (place.row, place.field)
