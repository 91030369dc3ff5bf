"""Counts a table's references, by field and destination."""

from pytest_rowtether.review.handles import all_links
from pytest_rowtether.review.results import Relation
from pytest_rowtether.review.subject import Scope
from pytest_rowtether.tables import compute as pc
from pytest_rowtether.tables.arrays import FALSE
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import object_path


def relations_of(scope: Scope, table: Table) -> list[Relation]:
    found: dict[tuple[str, str], Relation] = {}
    for links in all_links(scope, table)[0]:
        declared = bool(scope.column_rules(table.package, links.path))
        if table.parents is not None and not declared:  # Its parents show its handles.
            continue
        for destination in links.destinations:
            references = pc.and_not(destination.meant, links.empty)
            if len(links.destinations) > 1:
                found_elsewhere = pc.fill_null(pc.and_not_kleene(links.found(), destination.found), FALSE)
                references = pc.and_not(references, found_elsewhere)
            key = links.path, object_path(destination.package)
            relation = found.setdefault(key, Relation(table.path, *key, declared, destination.table is not None, 0, 0))
            relation.references += references.true_count
            relation.broken += pc.and_not(references, links.found()).true_count
    return list(found.values())
