"""Remedies in the terms of a workflow. The reports' own remedies speak of the command line."""

from collections.abc import Iterator
from pathlib import Path

from action.acceptance import Acceptance
from action.settings import Settings
from action.targets import Target
from pytest_rowtether.comparison.concerns import ACCEPT
from pytest_rowtether.render import wording
from pytest_rowtether.render.gaps import blocking_gaps
from pytest_rowtether.results.comparison import Report
from pytest_rowtether.spelling import listing


def acceptance_advice(report: Report, target: Target, acceptance: Acceptance) -> Iterator[str]:
    """How to accept a change to what is checked, if that is what the comparison waits for."""
    change = wording.compared(report)
    if change is None or change.profile_change_accepted:
        return
    may_hide_gaps = change.profile_changed and any(gap.minded for gap in change.gaps)
    if target.project_is_gone:
        yield f"{target.title} was deleted. {acceptance.how_to_give}"
    elif change.baseline_profile_findings or may_hide_gaps or any(ACCEPT in concern for concern in change.concerns):
        yield acceptance.how_to_give


def gap_advice(report: Report, settings: Settings, root: Path) -> Iterator[str]:
    """What to change in the workflow so that more can be read."""
    if not settings.fetch_lfs and any(gap.code == "lfs-pointer" for gap in blocking_gaps(report)):
        yield "To scan Blueprints and maps that are in Git LFS, set the input fetch-lfs: true."
    submodules = {gap.file for gap in report.gaps if gap.code == "submodule" and gap.file}
    unfetched = {path for path in submodules if (root / path / ".git").exists()}
    if absent := sorted(submodules - unfetched):
        yield f"To review {listing(absent)}, give actions/checkout the input submodules: recursive."
    if unfetched:
        yield (
            f"A commit of {listing(sorted(unfetched))} could not be fetched. Check that it was pushed, "
            "and set the input github-token to a token that can read the submodule."
        )
