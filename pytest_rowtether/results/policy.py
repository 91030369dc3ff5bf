"""The one policy from findings and gaps to a verdict. Every front end takes its exit code from here."""

from collections.abc import Sequence
from enum import IntEnum
from typing import TYPE_CHECKING

from pytest_rowtether.spelling import count_of

if TYPE_CHECKING:
    from pytest_rowtether.results.review import Finding, ReviewSummary


class ExitCode(IntEnum):
    CLEAN = 0
    ERRORS = 1
    USAGE = 2
    NOT_CLEAN = 3


_WORST_FIRST = (ExitCode.USAGE, ExitCode.ERRORS, ExitCode.NOT_CLEAN, ExitCode.CLEAN)


def decide(errors: int, objections: Sequence[str]) -> ExitCode:
    """`objections` are the reasons not to trust a run that has no Errors."""
    return ExitCode.ERRORS if errors else ExitCode.NOT_CLEAN if objections else ExitCode.CLEAN


def badness(code: ExitCode) -> int:
    """A sort key that puts the worst of several verdicts first."""
    return _WORST_FIRST.index(code)


def fails(finding: "Finding", *, on_warning: bool = False) -> bool:
    return finding.is_error or (on_warning and finding.is_warning)


def objections_to(review: "ReviewSummary", min_coverage: float | None = None) -> list[str]:
    """Why a review cannot be called clean even if it has no Errors. `min_coverage` lets an incomplete one pass."""
    found = []
    if min_coverage is not None:
        found += short_of(review, min_coverage)
    elif not review.is_complete:
        found.append(f"Not everything was checked: coverage is {review.coverage.percent:g}%.")
        if review.totals.gaps:
            found[-1] += f" {count_of(review.totals.gaps, 'thing')} that checks need could not be read."
    if not review.anything_checked:
        found.append("Nothing was checked: no rule passed or failed on any row. `rowtether init` drafts rules.")
    return found


def short_of(review: "ReviewSummary", min_coverage: float | None) -> list[str]:
    if min_coverage is None or review.coverage.percent >= min_coverage:
        return []
    return [f"Coverage is {review.coverage.percent:g}%, below the minimum of {min_coverage:g}%."]
