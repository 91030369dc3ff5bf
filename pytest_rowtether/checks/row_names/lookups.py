"""Judges the certain uses: *Get Data Table Row* nodes, and lookups in C++."""

from collections.abc import Sequence

from pytest_rowtether.checks.row_names import wording
from pytest_rowtether.checks.row_names.faults import fault_at
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.references.index import uses_of
from pytest_rowtether.references.known_tables import KnownTables
from pytest_rowtether.references.mentions.lookups import node_lookups, struct_lookups
from pytest_rowtether.references.mentions.mention import Mention, NotDecoded
from pytest_rowtether.results.fault import Fault
from pytest_rowtether.rules.outcome import Outcome, Outcomes, file_gap
from pytest_rowtether.rules.remedies import fix_for_missing
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables.arrays import fold_word
from pytest_rowtether.tables.table import Table


def check_nodes(scope: Scope, outcomes: Outcomes) -> None:
    project, by_table = scope.project, dict[str, list[Mention]]()
    for mention in node_lookups(scope):
        if mention.in_table:
            by_table.setdefault(project.resolve(mention.in_table), []).append(mention)
        else:
            outcomes.of().gaps.append(file_gap(project, mention.file, NotDecoded(f"{mention.field} cannot be decoded")))
    for package, mentions in sorted(by_table.items()):
        is_reviewed = package in project.loaded or package in scope.selected
        if uses_of(scope).is_absent(package):
            for mention in mentions:
                outcomes.of(package).report(fault_at(scope, mention, wording.NO_SUCH_TABLE, package, package=package))
        elif is_reviewed:
            _check_nodes_of(scope, package, mentions, outcomes.of(package))
        elif project.file_of(package) is None:
            outcomes.of().notes.append(wording.OUTSIDE.format(package=package))


def _check_nodes_of(scope: Scope, package: str, mentions: list[Mention], outcome: Outcome) -> None:
    try:
        table = scope.project.table(package)
    except Unavailable as error:
        outcome.unavailable(scope.project, error)
        return
    present = KnownTables([table]).homes({fold_word(mention.value) for mention in mentions})
    for mention in mentions:
        if fold_word(mention.value) in present:
            outcome.passed()
        else:
            outcome.report(_no_such_row(scope, mention, [table]))


def check_code(scope: Scope, outcomes: Outcomes) -> None:
    reported: set[Mention] = set()
    for mention, tables, is_found in struct_lookups(scope):
        outcome = outcomes.of(tables[0].package)
        if is_found:
            outcome.passed()
        elif is_found is None:
            outcome.report(fault_at(scope, mention, wording.UNKNOWN_ROW, tables[0].package))
        elif mention not in reported:  # One line may ask twice.
            reported.add(mention)
            outcome.report(_no_such_row(scope, mention, tables))


def _no_such_row(scope: Scope, mention: Mention, tables: Sequence[Table]) -> Fault:
    fix, names = fix_for_missing(scope, mention.value, tables), [table.name for table in tables]
    return fault_at(scope, mention, wording.NO_SUCH_ROW, tables[0].package, fix, tables=names)
