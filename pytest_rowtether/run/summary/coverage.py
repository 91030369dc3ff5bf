"""How much a review looked at."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

import pyarrow.compute as pc

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.discovery import loose_tables
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.project.loader import digest
from pytest_rowtether.references.known_tables import has_named_rows
from pytest_rowtether.results.review import Coverage, Gap, RuleResult, TableResult
from pytest_rowtether.run.engine import Evaluation
from pytest_rowtether.run.gaps import unscanned_assets
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.summaries import summary
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import object_path

_MOST_ROWS_LISTED = 10_000
_CHECKS_COUNTED = 4
"""Only the checks with the least coverage count. Otherwise each new check would lift it, perhaps past its minimum."""


def as_percent(share: float, *, is_whole: bool = True) -> float:
    """Rounding never makes 100 of less."""
    return 100.0 if share >= 1 and is_whole else min(round(share * 100, 2), 99.99)


def measure_coverage(evaluation: Evaluation, rules: Sequence[RuleResult], gaps: Sequence[Gap]) -> Coverage:
    project, profile = evaluation.scope.project, evaluation.scope.profile
    selected, read = len(evaluation.tables), evaluation.readable_tables()
    checks, enabled = evaluation.enabled_checks(), [rule for rule in rules if rule.enabled]
    scores = [rule.coverage for rule in enabled if rule.id not in checks]
    scores += sorted(rule.coverage for rule in enabled if rule.id in checks)[:_CHECKS_COUNTED]
    share = sum(scores) / len(scores) / 100 if scores else 1.0
    if share == 1 or not read:  # With every check on it switched off, an unread table still counts.
        share = len(read) / (selected or 1)
    if unseen := len(evaluation.selection.unidentified) + len(evaluation.selection.unmatched):
        share *= selected / (selected + unseen)
    coverage = Coverage(as_percent(share, is_whole=not gaps), selected, len(read), sum(map(len, read)))
    coverage.not_tables = evaluation.selection.not_tables
    has_no_profile = project.site.profile_file is None and profile.table_paths is None
    if Part.ASSETS in evaluation.scope.parts:
        survey = project.survey()
        coverage.assets_scanned, coverage.assets_not_scanned = survey.assets_scanned, len(unscanned_assets(evaluation))
        reviewed = {*evaluation.tables, *(leaf.package for table in read for leaf in table.leaves())}
        others = survey.tables if has_no_profile else [*survey.tables, *_unread_text_tables(project)]
        coverage.unselected_tables = [object_path(package) for package in others if package not in reviewed]
    if has_no_profile:
        coverage.text_candidates = loose_tables(project, project.text_files())
    return coverage


def _unread_text_tables(project: Project) -> list[str]:
    unread = [file for file in project.survey().other_files if file not in project.inputs]
    return [project.mounts.package_of(file) or file for file in loose_tables(project, unread)]


def table_results(evaluation: Evaluation, gaps: Sequence[Gap]) -> list[TableResult]:
    hidden = any(gap.hides_uses for gap in gaps)
    looked_at, results = _fields_looked_at(evaluation), []
    for package, table in evaluation.tables.items():
        if isinstance(table, Table):
            unchecked = [name for name in table.fields if name not in looked_at[table]]
            checked, source = bool(looked_at[table]), _source_file(evaluation, table)
            results.append(
                TableResult(
                    table.path,
                    table.file,
                    len(table),
                    None,
                    unchecked,
                    checked,
                    source,
                    len(table.fields) - len(unchecked),
                )
            )
            results[-1].rows_fingerprint = digest(_joined(table).encode()) if hidden else ""
            if table.parents is None and has_named_rows(table) and len(table) <= _MOST_ROWS_LISTED:
                results[-1].row_names = _joined(table).removesuffix(",")
        else:
            results.append(
                TableResult(object_path(package), evaluation.scope.project.file_of(package), None, str(table))
            )
    return results


@summary
def _joined(table: Table) -> str:
    return arrays.content(pc.binary_join_element_wise(table.keys().sort(), arrays.text(""), arrays.text(","))).decode()


def _source_file(evaluation: Evaluation, table: Table) -> str | None:
    project = evaluation.scope.project
    if any(check.about_sources for check in evaluation.enabled_checks().values()):
        with suppress(Unavailable):
            return source.file if (source := project.source_behind(table)) else None
    return None


def _fields_looked_at(evaluation: Evaluation) -> defaultdict[Table, set[str]]:
    """A composite shares them with its parents."""
    found: defaultdict[Table, set[str]] = defaultdict(set)
    for outcome in evaluation.all_outcomes():
        for table in [outcome.table, *outcome.table.leaves()] if outcome.table else []:
            found[table] |= outcome.fields_read
    for table in evaluation.readable_tables():
        if table.parents and table.leaves():
            found[table] |= set.intersection(*(found[leaf] for leaf in table.leaves()))
    return found
