"""What was and was not looked at, ready for any layout."""

from collections.abc import Iterator

from pytest_rowtether.comparison.gate import left_out
from pytest_rowtether.results.comparison import TestEvidence
from pytest_rowtether.results.review import Counts, ReviewSummary, RuleResult, State
from pytest_rowtether.spelling import count_of
from pytest_rowtether.unreal.paths import short_name

_URGENCY = (State.FAIL, State.NOT_EVALUABLE, State.NOT_APPLICABLE, State.PASS)


def by_urgency(rules: list[RuleResult]) -> list[RuleResult]:
    return sorted(rules, key=lambda rule: _URGENCY.index(rule.state))


def row_counts(counts: Counts) -> list[str]:
    """In the order of `State`."""
    return [f"{count:,}" for count in (counts.pass_, counts.fail, counts.not_applicable, counts.not_evaluable)]


def measures(review: ReviewSummary) -> dict[str, str]:
    coverage = review.coverage
    return {
        "Coverage": f"{coverage.percent:g}%",
        "Tables read": f"{coverage.tables_read:,} of {coverage.tables_selected:,}",
        "Rows": f"{coverage.rows:,}",
        "Rules enabled": f"{sum(rule.enabled for rule in review.rules):,}",
        "Assets scanned": f"{coverage.assets_scanned:,} of {coverage.assets_scanned + coverage.assets_not_scanned:,}",
        "Errors": f"{review.totals.errors:,}",
        "Warnings": f"{review.totals.warnings:,}",
    }


def blind_spots(review: ReviewSummary) -> Iterator[tuple[str, list[str]]]:
    """The tables, files and rules that were left out, under a title for each kind."""
    return ((title, names) for title, names in left_out(review).items() if names)


def unchecked_fields(review: ReviewSummary) -> list[tuple[str, list[str]]]:
    """For each table that is partly checked, the fields that no rule looks at."""
    return [
        (short_name(table.table_path), table.unchecked_fields)
        for table in review.tables
        if table.checked and table.unchecked_fields
    ]


def identity(review: ReviewSummary) -> dict[str, str]:
    """What exactly was reviewed."""
    return {
        "Source": review.source,
        "Profile": review.profile_file or "none",
        "Profile fingerprint": review.profile_fingerprint,
        "Input fingerprint": review.input_fingerprint,
    }


def evidence_counts(evidence: TestEvidence) -> str:
    return f"{evidence.passed:,} passed, {evidence.failed:,} failed, {evidence.skipped:,} skipped"


def meaning(review: ReviewSummary) -> str:
    """What the percentage measures, and what lies outside it."""
    said = f"Coverage is {review.coverage.percent:g}%: the share of what the rules look at that they could evaluate."
    if review.totals.gaps:
        said += " Each file that could not be read lowers it."
    if fields := sum(len(table.unchecked_fields) for table in review.tables):
        said += f" It leaves out {count_of(fields, 'field')} that no rule looks at."
    return said
