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


def field_counts(review: ReviewSummary) -> tuple[int, int]:
    """How many fields some rule or check looks at, and how many there are."""
    checked = sum(table.checked_fields for table in review.tables)
    return checked, checked + sum(len(table.unchecked_fields) for table in review.tables)


def meaning(review: ReviewSummary) -> str:
    """What was checked, in plain words."""
    checked, fields = field_counts(review)
    said = "Every field is looked at by some rule." if fields else "No field was read."
    if checked < fields:
        said = f"Rules look at {checked:,} of {count_of(fields, 'field')}, and nothing checks the others."
    if review.coverage.percent < 100:
        said += f" Coverage is {review.coverage.percent:g}%: the rules could not read or judge the rest."
    return said


def not_checked_in_brief(review: ReviewSummary) -> str:
    """One line that holds no user's text. It is empty if nothing was left out."""
    checked, fields = field_counts(review)
    left_out = (
        (fields - checked, "field", f"of {fields:,} that no rule looks at"),
        (len(review.coverage.unselected_tables) + len(review.coverage.text_candidates), "table", "outside the profile"),
        (sum(not rule.enabled for rule in review.rules), "rule", "switched off"),
    )
    parts = [f"{count_of(count, noun)} {rest}" for count, noun, rest in left_out if count]
    return f"Not checked: {'; '.join(parts)}." if parts else ""
