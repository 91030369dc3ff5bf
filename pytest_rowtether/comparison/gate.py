"""The release verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from datetime import UTC, datetime
from pathlib import Path

from pytest_rowtether.results import policy
from pytest_rowtether.results.comparison import Comparison, Gate, TestEvidence
from pytest_rowtether.results.review import Review, ReviewSummary, State
from pytest_rowtether.results.use import NEVER_SEEN
from pytest_rowtether.spelling import count_of, listing
from pytest_rowtether.unreal.paths import short_name


def decide(
    review: Review,
    comparison: Comparison | None = None,
    evidence: Sequence[TestEvidence] = (),
    commit: str | None = None,
) -> Gate:
    blockers = list(_blockers(review, comparison, evidence))
    return Gate(
        **{field.name: getattr(review, field.name) for field in fields(Review)},
        ready=not blockers,
        commit=commit,
        time=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        blockers=blockers,
        not_checked=list(_not_checked(review, comparison, evidence)),
        evidence=list(evidence),
        comparison=comparison,
    )


def _blockers(review: Review, comparison: Comparison | None, evidence: Sequence[TestEvidence]) -> Iterator[str]:
    if review.totals.errors:
        yield f"The tables have {count_of(review.totals.errors, 'Error')}."
    yield from policy.objections_to(review)
    if comparison:
        if comparison.new_errors:
            yield f"New since the baseline: {comparison.new_errors:,} of those Errors."
        yield from comparison.concerns
    for tests in evidence:
        if tests.failed:
            yield f"{count_of(tests.failed, 'test')} failed in {tests.file}."
        elif not tests.passed:
            yield f"No test passed in {tests.file}, so it shows nothing. Check that the tests ran."


def left_out(review: ReviewSummary) -> dict[str, list[str]]:
    """The names of the tables, files and rules that the profile's choices leave out, under a title for each kind."""
    idle = (rule for rule in review.rules if rule.enabled and rule.table_path and rule.state is State.NOT_APPLICABLE)
    coverage = review.coverage
    return {
        "Tables that the profile does not select": [short_name(path) for path in coverage.unselected_tables],
        "Text files that look like tables and were not reviewed (see `rowtether init`)": coverage.text_candidates,
        "Files that tablePaths matches and that are no tables": coverage.not_tables,
        "Tables whose values no rule looks at": [
            short_name(table.table_path) for table in review.tables if not (table.checked or table.unavailable)
        ],
        "Rules that are disabled": [rule.id for rule in review.rules if not rule.enabled],
        "Rules that applied to no row": [rule.id for rule in idle],
    }


def unchecked(review: ReviewSummary) -> dict[str, list[str]]:
    """All that was not looked at: what was left out, and what could not be read or evaluated."""
    enabled = (rule for rule in review.rules if rule.enabled)
    checked = (table for table in review.tables if table.checked)
    return {
        "Tables that could not be read": [short_name(table.table_path) for table in review.tables if table.unavailable],
        **left_out(review),
        "Fields that no rule looks at": [
            f"{short_name(table.table_path)}.{name}" for table in checked for name in table.unchecked_fields
        ],
        "Rules that could not evaluate everything": [
            rule.id for rule in enabled if rule.coverage < 100 or rule.state is State.NOT_EVALUABLE
        ],
    }


def _not_checked(review: Review, comparison: Comparison | None, evidence: Sequence[TestEvidence]) -> Iterator[str]:
    yield from (f"{title}: {listing(names)}." for title, names in unchecked(review).items() if names)
    if not (review.coverage.assets_scanned or review.coverage.assets_not_scanned):
        yield "Blueprints, maps, and tables that the profile does not select: no asset was looked into."
    if review.totals.waived:
        yield f"Waived, and so not held against the release: {count_of(review.totals.waived, 'failure')}."
    yield from (f"Skipped in {tests.file}: {count_of(tests.skipped, 'test')}." for tests in evidence if tests.skipped)
    if not evidence:
        yield "The project's own tests: no results were given."
    if comparison is None:
        yield "Changes since an earlier release: no baseline was given."
    elif not comparison.cells_compared:
        yield "Rows and cells that changed: the baseline is a saved report, which holds only findings."
    yield f"{NEVER_SEEN} This verdict is about table data alone, not about the game."


def read_evidence(path: Path, label: str | None = None) -> TestEvidence:
    from pytest_rowtether.comparison.evidence import read_results

    return read_results(path, label or path.as_posix())
