"""`row-names`: a row that is named by plain value and is not there."""

import json
import posixpath
from functools import reduce

import pyarrow.compute as pc

from pytest_rowtether.checks.check import Check
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.tree import relative
from pytest_rowtether.project.catalog import Removed
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.references.index import uses_of
from pytest_rowtether.references.known_tables import KnownTables
from pytest_rowtether.references.mentions import evidence
from pytest_rowtether.references.mentions.lookups import node_lookups, struct_lookups
from pytest_rowtether.references.mentions.mention import Mention, NotDecoded
from pytest_rowtether.references.mentions.references import Reference, inferred_references
from pytest_rowtether.references.mentions.removals import broken_uses
from pytest_rowtether.results.review import Counts, Severity, State
from pytest_rowtether.results.use import Origin
from pytest_rowtether.rules.outcome import Outcomes, file_gap
from pytest_rowtether.rules.remedies import remedy_for_missing
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.spelling import listing, quoted
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.arrays import fold_word
from pytest_rowtether.tables.fieldpath import root_field
from pytest_rowtether.unreal.paths import object_path, package_of, short_name

_DELETED = "This change deletes that table. Restore it, or stop using the row."
_ABSENT = "There is no table {package}. Restore it, or pick another in the node."
_REASONS = {
    evidence.BY_NEIGHBOURS: "other values at the same place are rows of that table",
    evidence.BY_LABEL: "it stands in {label}",
    evidence.BY_NAME: "the name is unlikely to stand there by chance",
}


class _Report:
    """Enters each broken mention once, under the table that holds it or else the table that it names."""

    def __init__(self, scope: Scope, outcomes: Outcomes) -> None:
        self.scope, self.outcomes = scope, outcomes
        self._reported: set[tuple[str, int | None, str | None, str, str]] = set()
        self._failed_rows: dict[str, set[str]] = {}

    def passed(self, package: str, count: int = 1) -> None:
        self.outcomes.of(package).counts.pass_ += count

    def failed_rows(self, package: str) -> set[str]:
        return self._failed_rows.setdefault(package, set())

    def fail(self, mention: Mention, target: str, rest: str, severity: Severity | None = None) -> None:
        """`rest` continues a sentence that begins with where the mention stands."""
        key = mention.file, mention.line, mention.row, mention.field, mention.value
        if key in self._reported:
            return
        self._reported.add(key)
        package = package_of(mention.table or target)
        outcome = self.outcomes.of(package)
        if mention.row is None or mention.row not in self.failed_rows(package):
            outcome.counts.fail += 1
        if mention.row is not None:
            self.failed_rows(package).add(mention.row)
        outcome.add(
            State.FAIL,
            "missing-row",
            f"{_subject(mention)} {rest}",
            (mention.file, mention.line),
            mention.row,
            mention.field,
            mention.value,
            about=self._about(mention),
            target=object_path(target),
            severity=severity,
        )

    def cannot_tell(self, mention: Mention, target: str) -> None:
        outcome = self.outcomes.of(target)
        outcome.counts.not_evaluable += 1
        message = f"{_subject(mention)} asks for {quoted(mention.value)}, which no table that could be read has."
        place, about = (mention.file, mention.line), self._about(mention)
        outcome.add(State.NOT_EVALUABLE, "unknown-row", message, place, value=mention.value, about=about)

    def _about(self, mention: Mention) -> str:
        """It has no line, so that a finding stays the same when lines move."""
        home = "" if mention.table else relative(mention.file, self.scope.project.site.folder)
        return f"{home} {mention.value}"


def _subject(mention: Mention) -> str:
    file = posixpath.basename(mention.file)
    if mention.origin is Origin.CELL:
        return mention.field
    return f"{file}:{mention.line}" if mention.line else f"{mention.field} in {file}"


def _check(scope: Scope, outcomes: Outcomes) -> None:
    report = _Report(scope, outcomes)
    _check_nodes(report)
    _check_code(report)
    _check_removals(report)
    by_table: dict[str, list[Reference]] = {}
    for reference in inferred_references(scope):
        by_table.setdefault(reference.column.table.package, []).append(reference)
    for package, references in by_table.items():
        _check_columns(report, package, references)


def _check_nodes(report: _Report) -> None:
    scope, project = report.scope, report.scope.project
    by_table: dict[str, list[Mention]] = {}
    for mention in node_lookups(scope):
        if mention.in_table:
            by_table.setdefault(project.resolve(mention.in_table), []).append(mention)
        else:
            error = NotDecoded(f"{mention.field} cannot be decoded")
            report.outcomes.of().gaps.append(file_gap(project, mention.file, error))
    for package, mentions in sorted(by_table.items()):
        if package in project.loaded or package in scope.selected:
            _check_nodes_of(report, package, mentions)
        elif uses_of(scope).is_absent(package):
            _fail_for_no_table(report, package, mentions)
        elif project.file_of(package) is None:
            note = f"Get Data Table Row nodes on {package}, which is outside the repository, were not checked."
            report.outcomes.of().notes.append(note)


def _fail_for_no_table(report: _Report, package: str, mentions: list[Mention]) -> None:
    remedy = _DELETED if report.scope.project.is_removed(package) else _ABSENT.format(package=package)
    for mention in mentions:
        report.fail(mention, package, f"asks {short_name(package)} for the row {quoted(mention.value)}. {remedy}")


def _check_nodes_of(report: _Report, package: str, mentions: list[Mention]) -> None:
    name = short_name(package)
    try:
        table = report.scope.project.table(package)
    except Removed:
        _fail_for_no_table(report, package, mentions)
    except Unavailable as error:
        report.outcomes.of(package).unavailable(report.scope.project, error).counts = Counts(
            not_evaluable=len(mentions)
        )
    else:
        present = KnownTables([table]).homes({fold_word(mention.value) for mention in mentions})
        for mention in mentions:
            if fold_word(mention.value) in present:
                report.passed(package)
            else:
                remedy = remedy_for_missing(report.scope, mention.value, [table])
                report.fail(mention, package, f"asks for {quoted(mention.value)}, which is no row of {name}. {remedy}")


def _check_code(report: _Report) -> None:
    for mention, tables, is_found in struct_lookups(report.scope):
        if is_found:
            report.passed(tables[0].package)
        elif is_found is None:
            report.cannot_tell(mention, tables[0].package)
        else:
            names = listing([table.name for table in tables], 3)
            remedy = remedy_for_missing(report.scope, mention.value, tables)
            rest = f"asks for {quoted(mention.value)}, which is no row of {names}. {remedy}"
            report.fail(mention, tables[0].package, rest)


def _check_removals(report: _Report) -> None:
    uses, gaps = broken_uses(report.scope)
    if gaps:
        report.outcomes.of().gaps += gaps
    for (old, new, _), (mention, verdict, *_) in uses:
        remedy = remedy_for_missing(report.scope, mention.value, [new]) if new else _DELETED
        rest = f"names {quoted(mention.value)}, which was a row of {old.name}. {remedy}"
        if verdict.reason:
            label = ".".join(filter(None, (mention.spot.context, mention.spot.label)))
            rest += f" The value is taken to mean the row because {_REASONS[verdict.reason].format(label=label)}."
        report.fail(mention, (new or old).package, rest)


def _check_columns(report: _Report, package: str, references: list[Reference]) -> None:
    outcome = report.outcomes.of(package)
    table = outcome.table = references[0].column.table
    outcome.fields_read = {field for each in references if (field := root_field(table, each.column.path))}
    for column, target, _, strays in references:
        rule = {"tablePath": package, "propertyPath": column.path, "targetTablePath": target.package}
        for mention in column.mentions(arrays.positions_of(strays)):
            rest = (
                f"is {quoted(mention.value)}, which is no row of {target.name}, unlike the column's other values. "
                f"{remedy_for_missing(report.scope, mention.value, [target])} "
                f"To make this an Error, add to the profile's rules: {json.dumps(rule, ensure_ascii=False)}"
            )
            report.fail(mention, target.package, rest, "Warning")
    filled = reduce(pc.or_, (each.column.cells.any_in_row(each.filled) for each in references))
    report.passed(package, max(filled.true_count - len(report.failed_rows(package)), 0))


CHECK = Check(
    "row-names",
    "Rows named by plain value exist",
    whole_project=_check,
    needs=[Part.ASSETS, Part.CODE, Part.CONFIG],
    idle="no column, Blueprint node or FindRow call was seen to name rows",
    rank=60,
)
