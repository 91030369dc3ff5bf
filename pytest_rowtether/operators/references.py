"""Operators on references."""

import pyarrow.compute as pc

from pytest_rowtether.profile.consistency import Takes
from pytest_rowtether.profile.model import Expression
from pytest_rowtether.rules.graph import Nodes
from pytest_rowtether.rules.judgement import Judgement, Operator, Reason
from pytest_rowtether.rules.links import links_of
from pytest_rowtether.rules.subject import Subject
from pytest_rowtether.spelling import quoted
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import FALSE, MAYBE
from pytest_rowtether.unreal.paths import short_name


def _exists(subject: Subject, expression: Expression) -> Judgement:
    if subject.is_collection:
        raise subject.misfit("exists", "a single reference", "Use allExist.")
    links = links_of(subject)
    return links.judgement(links.found())


def _all_exist(subject: Subject, expression: Expression) -> Judgement:
    subject.elements("allExist")
    links = links_of(subject, as_collection=True)
    return links.judgement(links.found())


def _allowed(subject: Subject, expression: Expression) -> Judgement:
    links, wanted = links_of(subject), subject.scope.project.resolve(str(expression.value))
    holds = pc.or_kleene(links.empty, pc.if_else(links.unsure, MAYBE, FALSE))
    has_choice = any(len(rule.targets) > 1 for rule in subject.column_rules) and links.tables is None
    for destination in links.destinations:
        if destination.package.lower() == wanted.lower():
            holds = pc.or_kleene(holds, destination.found if has_choice else destination.meant)

    def why(position: int, name: str) -> Reason:
        actual = " or ".join(short_name(other.package) for other in links.meant_by(position) if other.package != wanted)
        phrase = f"points into {actual or 'no table'}, and only {short_name(wanted)} is allowed."
        return Reason(phrase, about=name.lower())

    return Judgement(links.cells_with_names(), holds, why, links.doubt)


def _no_self(subject: Subject, expression: Expression) -> Judgement:
    links, nodes = links_of(subject), Nodes()
    own = links.cells.spread(nodes.of(subject.table))
    same = []
    for destination in links.destinations:
        if destination.table is not None:
            references, rows = destination.pairs()
            is_own = pc.equal(pc.take(nodes.of(destination.table), rows), pc.take(own, references))
            same.append(arrays.marked(pc.filter(references, is_own), len(own)))

    def why(_: int, name: str) -> str:
        return f"names {quoted(name)}, which is its own row."

    return Judgement(links.cells_with_names(), pc.invert(links.any_of(same)), why, links.doubt)


OPERATORS = [
    Operator("exists", "names a row of its destination", _exists),
    Operator("allExist", "has only elements that name a row of their destination", _all_exist),
    Operator("allowed", "points into the given table, or is empty", _allowed, Takes.TABLE),
    Operator("noSelf", "does not name its own row", _no_self),
]
