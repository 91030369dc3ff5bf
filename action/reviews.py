"""Reviews each target through the Python API, which alone decides its verdict."""

import glob
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from action.acceptance import Acceptance
from action.advice import acceptance_advice, gap_advice
from action.clone import Clone
from action.plan import Plan
from action.settings import Settings
from action.targets import Target, find_targets
from pytest_rowtether.comparison.baselines import baseline_in
from pytest_rowtether.comparison.gate import read_evidence
from pytest_rowtether.comparison.sides import has_first_profile
from pytest_rowtether.errors import RowTetherError, Unavailable, UsageError
from pytest_rowtether.files.folder import Folder
from pytest_rowtether.files.revision import Revision
from pytest_rowtether.python_api import GameProject
from pytest_rowtether.render import wording
from pytest_rowtether.results.comparison import Comparison, Report, TestEvidence
from pytest_rowtether.results.policy import ExitCode, badness
from pytest_rowtether.results.review import ReviewSummary
from pytest_rowtether.spelling import listing
from pytest_rowtether.workspace import Workspace


@dataclass(frozen=True)
class TargetResult:
    title: str
    report: Report | RowTetherError
    """The error if nothing could be checked."""
    advice: list[str] = field(default_factory=list)
    """Remedies, in the terms of a workflow."""
    tells_of_deletion: bool = False

    @property
    def exit_code(self) -> ExitCode:
        if isinstance(self.report, RowTetherError):
            return ExitCode.NOT_CLEAN if isinstance(self.report, Unavailable) else ExitCode.USAGE
        return self.report.exit_code

    @property
    def comparison(self) -> Comparison | None:
        return None if isinstance(self.report, RowTetherError) else wording.compared(self.report)

    @property
    def review(self) -> ReviewSummary | None:
        return None if isinstance(self.report, RowTetherError) else wording.reviewed(self.report)

    @property
    def has_news(self) -> bool:
        return (
            self.tells_of_deletion or isinstance(self.report, RowTetherError) or not wording.is_uneventful(self.report)
        )


def worst(results: Sequence[TargetResult]) -> ExitCode:
    return min((result.exit_code for result in results), key=badness)


class Reviewer:
    def __init__(self, settings: Settings, plan: Plan, clone: Clone, acceptance: Acceptance) -> None:
        self._settings, self._plan, self._path, self._acceptance = settings, plan, clone.path, acceptance
        self._root = clone.git.root
        checkout = Folder(self._root, clone.git)
        self._head = Revision(clone.git, plan.head, checkout)
        self._head.merges_ruled_out = plan.merges_ruled_out
        self._base = Revision(clone.git, plan.base, checkout) if plan.base else None
        self._evidence = _read_evidence(settings, plan)

    def results(self) -> list[TargetResult]:
        """A result for each target, the worst first. One broken profile does not stop the others."""
        targets = find_targets(self._path, self._head, self._base)
        # No review of a project that is gone can be green, so accepting its deletion has to leave it out.
        gone = [target for target in targets if target.project_is_gone and self._acceptance.given]
        found = [(target, self._result(target)) for target in targets if target not in gone or gone == targets]
        kept = [result for target, result in found if not _is_bystander(target, result)] or [found[0][1]]
        kept.sort(key=lambda result: (badness(result.exit_code), not result.has_news))
        if gone:
            told = f"Deleted, and accepted as such: {listing([target.title for target in gone])}."
            kept[0] = replace(kept[0], advice=[*kept[0].advice, told], tells_of_deletion=True)
        return kept

    def _result(self, target: Target) -> TargetResult:
        try:
            report = self._report(target)
        except RowTetherError as error:
            return TargetResult(target.title, error)
        advice = [*acceptance_advice(report, target, self._acceptance), *gap_advice(report, self._settings, self._root)]
        return TargetResult(target.title, report, advice)

    def _report(self, target: Target) -> Report:
        # Each profile is a target of its own, so no comparison needs to watch the others.
        head = replace(Workspace.at(target.head, fetch_lfs=self._settings.fetch_lfs), watches_other_profiles=False)
        project, base, accepted = GameProject(head), None, False
        if self._base:
            # The baseline is looked for where it was, which is not always where the candidate is.
            base = baseline_in(replace(head, site=replace(target.base or target.head, files=self._head)), self._base)
            changed = base.profile != head.profile or target.deleted_profile or has_first_profile(base, head)
            accepted = bool(changed) and self._acceptance.given
        if self._plan.mode == "gate":
            return project.gate(base, evidence=self._evidence, accept_profile_change=accepted)
        return project.compare(base, accept_profile_change=accepted) if base else project.check()


def _is_bystander(target: Target, result: TargetResult) -> bool:
    """Whether a project has neither a profile nor tables, as with a plugin that is all code."""
    if target.head.profile_file or target.deleted_profile or result.review is None:
        return False
    sides = [result.review, result.comparison.before] if result.comparison else [result.review]
    return not any(side.tables or not side.is_complete or side.totals.errors for side in sides)


def _read_evidence(settings: Settings, plan: Plan) -> list[TestEvidence]:
    """Reads the test results that earlier steps wrote. No other file is read from the working tree."""
    found = []
    for pattern in filter(None, map(str.strip, settings.evidence.splitlines() if plan.mode == "gate" else ())):
        names = sorted(glob.glob(pattern, root_dir=settings.workspace, recursive=True))
        if not names:
            raise UsageError(f'The evidence "{pattern}" matches no file.')
        found += [read_evidence(settings.workspace / name, Path(name).as_posix()) for name in names]
    return found
