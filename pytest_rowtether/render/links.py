"""Where to read about a built-in check."""

from functools import cache

from pytest_rowtether.checks import built_in_checks
from pytest_rowtether.results.review import ReviewSummary


@cache
def _built_in_ids() -> frozenset[str]:
    return frozenset(check.id for check in built_in_checks())


def check_pages(review: ReviewSummary, base_url: str = "") -> dict[str, str]:
    """The page of each built-in check, by its rule id. `base_url` is that of RowTether's own repository at some ref."""
    prefix = base_url and f"{base_url.rstrip('/')}/"
    checks = {rule.id: rule.id.removeprefix("builtin:") for rule in review.rules if rule.table_path is None}
    return {rule_id: f"{prefix}docs/checks/{id}.md" for rule_id, id in checks.items() if id in _built_in_ids()}
