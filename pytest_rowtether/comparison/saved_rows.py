"""Looks for uses of the rows that a saved report lists and that are gone. No check can, since none sees that report."""

from collections.abc import Iterator

from pytest_rowtether.comparison.findings import Matcher
from pytest_rowtether.references.index import uses_of
from pytest_rowtether.references.known_tables import all_tables, has_named_rows
from pytest_rowtether.results.comparison import Classification, Comparison
from pytest_rowtether.results.review import TableResult
from pytest_rowtether.results.use import Certainty, Use
from pytest_rowtether.spelling import listing, quoted
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables.table import Table
from pytest_rowtether.unreal.paths import short_name


def about_uses_of_lost_rows(comparison: Comparison, matcher: Matcher) -> Iterator[str]:
    """A use that has an Error or a waiver already is left out."""
    if not any(each.check.minds_likely_uses and each.severity == "Error" for each in matcher.run.evaluation.checks):
        return
    failed = (each for each in comparison.findings if each.classification is not Classification.RESOLVED)
    told = {(each.file, each.row, each.value) for each in failed if each.is_error or each.waiver}
    for saved in matcher.baseline.tables:
        if uses := [use for use in _likely_uses(matcher, saved) if (use.file, use.row, use.target_row) not in told]:
            places = (f"{quoted(use.target_row)} in {use.file}" + f":{use.line}" * bool(use.line) for use in uses)
            yield (
                f"{short_name(saved.table_path)} has lost rows that still seem to be used: "
                f"{listing(list(dict.fromkeys(places)), 5)}. Restore them, or stop using them. "
                "If those values mean something else, save a new report."
            )


def _likely_uses(matcher: Matcher, saved: TableResult) -> list[Use]:
    """A name that some table still has may mean that one."""
    if not saved.row_names:
        return []
    scope, package, names = matcher.run.evaluation.scope, matcher.follow(saved.table_path), saved.row_names.split(",")
    table = scope.project.loaded.get(package)
    if not (has_named_rows(table) if table else scope.project.is_removed(package)):
        return []
    lost = set(names).difference(table.keys().to_pylist() if table else ())
    if not (lost and (lost := lost - all_tables(scope).homes(lost).keys())):
        return []
    former = Table(package, saved.file or "", arrays.strings(names), {}, lambda field: arrays.strings([]))
    found = uses_of(scope).outside_links(package, sorted(lost), former)
    return [use for use in found.others if use.certainty is Certainty.LIKELY]
