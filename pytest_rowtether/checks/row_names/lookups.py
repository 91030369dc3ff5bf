"""Judges the certain uses: *Get Data Table Row* nodes, row handles in config, and lookups in C++."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from pytest_rowtether.checks.row_names import wording
from pytest_rowtether.checks.row_names.faults import fault_at
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.facts.spots import Spot
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.references.index import uses_of
from pytest_rowtether.references.known_tables import KnownTables
from pytest_rowtether.references.mentions.lookups import config_lookups, lookups_in_code, node_lookups, selected_table
from pytest_rowtether.references.mentions.mention import Mention, NotDecoded
from pytest_rowtether.results.fault import Code, Fault
from pytest_rowtether.results.use import Origin
from pytest_rowtether.rules.outcome import Outcome, Outcomes, file_gap
from pytest_rowtether.rules.remedies import fix_for_missing
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.tables.arrays import fold_word
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.cpp.code import is_in_cpp

_READS_ROWS = rb"Find\w*(?:Row|Curve)|GetRow(?:Map|Names)|GetAllRows|ForeachRow"


def check_nodes(scope: Scope, outcomes: Outcomes) -> None:
    project, by_table = scope.project, dict[str, list[Mention]]()
    for mention in (*node_lookups(scope), *config_lookups(scope)):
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
    if Part.CODE not in scope.parts or not scope.project.inventory.code.files_matching(_READS_ROWS):
        return
    reported = set()
    for mention, tables, is_found, need in sorted(lookups_in_code(scope), key=lambda each: each.need.value):
        outcome = outcomes.of(tables[0].package)
        if is_found:
            outcome.passed()
        elif (place := (mention.file, mention.line, mention.value)) not in reported:  # A constant may be used twice.
            reported.add(place)
            if is_found is None:
                outcome.report(fault_at(scope, mention, wording.UNKNOWN_ROW, tables[0].package))
            else:
                outcome.report(_no_such_row(scope, mention, tables, wording.BY_NEED[need.name]))
    _check_structs(scope, outcomes)


def _check_structs(scope: Scope, outcomes: Outcomes) -> None:
    """`FindRow` gives nothing unless the table's struct is the one asked for, or derives from it."""
    from pytest_rowtether.project.code.variables import with_bases
    from pytest_rowtether.references.code_lookups import typed_lookups

    code = scope.project.inventory.code
    for file, line, asked, package in typed_lookups(code):
        table = selected_table(scope, package)
        with suppress(Unavailable):  # `row-struct` reports a header that cannot be read.
            own = code.types.struct(table.row_struct) if table and is_in_cpp(table.row_struct) else None
            is_other = own and asked != own.name and code.types.struct(asked)
            if table and own and is_other and asked not in with_bases(code, own.name):
                mention = Mention(asked, Spot(""), Origin.CODE, file, "FindRow", line)
                fault = fault_at(scope, mention, wording.WRONG_STRUCT, table.package, table=table.name, struct=own.name)
                outcomes.of(table.package).report(replace(fault, missing=None))


def _no_such_row(scope: Scope, mention: Mention, tables: Sequence[Table], code: Code = wording.NO_SUCH_ROW) -> Fault:
    fix, names = fix_for_missing(scope, mention.value, tables), [table.name for table in tables]
    return fault_at(scope, mention, code, tables[0].package, fix, tables=names)
