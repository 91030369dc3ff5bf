"""Counts a table's references, by field and destination."""

from collections.abc import Iterator
from dataclasses import replace

import pyarrow.compute as pc

from pytest_rowtether.memo import remembered
from pytest_rowtether.results.review import Relation
from pytest_rowtether.rules.handles import undeclared_handles
from pytest_rowtether.rules.links import Links, links_of
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables.arrays import FALSE
from pytest_rowtether.tables.fieldpath import Misfit
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import object_path


def relations_of(scope: Scope, table: Table) -> list[Relation]:
    found = [relation for links in undeclared_handles(scope, table) for relation in _counted(links)]
    found += [relation for path in scope.declared_paths(table) for relation in declared_relations(scope, table, path)]
    merged: dict[tuple[str, str], Relation] = {}
    for relation in found:
        if same := merged.get(key := (relation.field, relation.target)):
            relation = replace(
                same, references=same.references + relation.references, broken=same.broken + relation.broken
            )
        merged[key] = relation
    return list(merged.values())


@remembered
def declared_relations(scope: Scope, table: Table, path: str) -> list[Relation]:
    try:
        return list(_counted(links_of(scope.subject(table, path))))
    except Misfit:
        return []


def _counted(links: Links) -> Iterator[Relation]:
    table, declared = links.table, links.is_declared
    if table.parents is not None and not declared:  # Its parents show its handles.
        return
    for destination in links.destinations:
        references = pc.and_not(destination.meant, links.empty)
        if len(links.destinations) > 1:
            found_elsewhere = pc.fill_null(pc.and_not_kleene(links.found(), destination.found), FALSE)
            references = pc.and_not(references, found_elsewhere)
        broken = pc.and_not(references, links.found())
        target, available = object_path(destination.package), destination.table is not None
        yield Relation(table.path, links.path, target, declared, available, references.true_count, broken.true_count)
