"""Compares a candidate with its baseline."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pytest_rowtether.comparison.findings import Matcher, compared
from pytest_rowtether.comparison.profiles import profile_changes
from pytest_rowtether.comparison.results import Classification, ComparedFinding, Comparison
from pytest_rowtether.comparison.tables import table_changes
from pytest_rowtether.project.sources import Source
from pytest_rowtether.review.engine import Progress, no_progress
from pytest_rowtether.review.results import ExitCode, Review, State, Status
from pytest_rowtether.spelling import count_of
from pytest_rowtether.unreal.paths import short_name
from pytest_rowtether.workspace import Run, Workspace


@dataclass(frozen=True)
class Candidate:
    """A side as it ships and, if it has sources that changed without their assets, as it would be once imported."""

    shipped: Run
    previewed: Run | None = None

    @property
    def runs(self) -> list[Run]:
        return [self.shipped, self.previewed] if self.previewed else [self.shipped]


def compare(
    base: Workspace | Review, head: Workspace, *, accept_profile_change: bool = False, progress: Progress = no_progress
) -> tuple[Comparison, Run]:
    """Also returns the candidate's own review. `base` can be a saved report."""
    if isinstance(base, Review):
        run = head.review(progress)
        return compare_runs(base, Candidate(run)), run
    before = base.review(progress)
    candidate = _review_candidate(head, before, progress)
    guard = (
        None if base.profile == head.profile else _review_candidate(head.with_profile(base.profile), before, progress)
    )
    comparison = compare_runs(before, candidate, guard, accept_profile_change)
    comparison.notes += base.notes
    return comparison, candidate.shipped


def preview(
    workspace: Workspace, candidates: Mapping[str, Source], progress: Progress = no_progress
) -> tuple[Comparison, Run]:
    """What importing some text, by package, would do."""
    before = workspace.review(progress)
    after = workspace.review(progress, candidates)
    after.review.source = "import of " + ", ".join(Path(source.file).name for source in candidates.values())
    return compare_runs(before, Candidate(after)), after


def _review_candidate(head: Workspace, before: Run, progress: Progress) -> Candidate:
    shipped = head.review(progress, earlier=before.project)
    changed = {package: shipped.project.source_changed_alone(package) for package in list(shipped.project.loaded)}
    previews = {package: source for package, source in changed.items() if source}
    return Candidate(shipped, head.review(progress, previews, before.project) if previews else None)


def compare_runs(
    base: Run | Review, candidate: Candidate, guard: Candidate | None = None, accept_profile_change: bool = False
) -> Comparison:
    """`guard` is the candidate under the baseline's profile."""
    before, after, latest = base.review if isinstance(base, Run) else base, candidate.shipped.review, candidate.runs[-1]
    matcher = Matcher(before, candidate.shipped)
    findings = matcher.classify(candidate.previewed.review.findings if candidate.previewed else None)
    new = [finding for finding in findings if finding.classification is Classification.NEW]
    hidden = _hidden(matcher, new, guard) if guard else []
    pairs = matcher.rule_pairs()
    worse = any(finding.state is State.NOT_EVALUABLE for finding in new) or any(
        old and rule and rule.counts.not_evaluable > old.counts.not_evaluable for old, rule in pairs
    )
    same_rules = all(
        old and rule and (old.fingerprint, old.enabled) == (rule.fingerprint, rule.enabled) for old, rule in pairs
    )
    same_tables = [table.table_path for table in before.tables] == [table.table_path for table in after.tables]
    comparison = Comparison(
        exit_code=ExitCode.CLEAN,
        new_errors=sum(finding.is_error for finding in new),
        concerns=[],
        comparable_coverage=same_rules
        and same_tables
        and not worse
        and before.status is after.status is Status.COMPLETED,
        coverage_worse=worse,
        profile_changed=before.profile_fingerprint != after.profile_fingerprint,
        inputs_changed=before.input_fingerprint != (guard.shipped.review if guard else after).input_fingerprint
        or bool(candidate.previewed),
        profile_change_accepted=accept_profile_change,
        before=before,
        after=after,
        findings=findings,
        baseline_profile_findings=hidden,
        tables=[],
        cells_compared=isinstance(base, Run),
        profile_changes=[],
        notes=list(after.notes),
    )
    if isinstance(base, Run):
        runs = [base, *candidate.runs, *(guard.runs if guard else [])]
        paths = [path for run in runs for path in (*run.evaluation.tables, *list(run.project.loaded))]
        comparison.tables = table_changes(
            base.project, latest.project, dict.fromkeys(paths), [*latest.review.findings, *hidden]
        )
        comparison.profile_changes = profile_changes(base.profile, candidate.shipped.profile)
    comparison.concerns = _concerns(comparison, (guard or candidate).shipped.review)
    comparison.exit_code = (
        ExitCode.ERRORS if comparison.new_errors else ExitCode.NOT_CLEAN if comparison.concerns else ExitCode.CLEAN
    )
    return comparison


def _hidden(matcher: Matcher, new: list[ComparedFinding], guard: Candidate) -> list[ComparedFinding]:
    """A change cannot switch off its own check. A field or table that goes together with its rule hides nothing."""
    shown = {matcher.key(finding) for finding in new if finding.is_error or finding.state is State.NOT_EVALUABLE}
    project, found = guard.shipped.project, {}
    for run in guard.runs:
        for finding in run.review.findings:
            gone = finding.kind in ("misfit", "unmatched") or (
                finding.table_path and project.is_removed(project.resolve(finding.table_path))
            )
            matters = finding.is_error or (finding.state is State.NOT_EVALUABLE and not gone)
            if matters and matcher.is_new(finding) and (key := matcher.key(finding)) not in shown:
                found.setdefault(key, compared(finding, Classification.NEW, previewed=run is not guard.shipped))
    return list(found.values())


def _concerns(comparison: Comparison, under_baseline_profile: Review) -> list[str]:
    after, concerns = comparison.after, []
    if comparison.coverage_worse:
        concerns.append(
            "Coverage got worse: something that is new, or that could be evaluated before, is Not evaluable."
        )
    if comparison.baseline_profile_findings and not comparison.profile_change_accepted:
        hidden = count_of(len(comparison.baseline_profile_findings), "new finding")
        concerns.append(
            f"The change to the profile hides {hidden} that the baseline's profile shows. If that is meant, accept the profile change."
        )
    if any(table.removed_rows or table.change == "removed" for table in comparison.tables):
        unscanned = after.coverage.assets_not_scanned
        if not comparison.profile_change_accepted:
            unscanned = max(unscanned, under_baseline_profile.coverage.assets_not_scanned)
        if unscanned:
            remedy = "Fetch them (--fetch-lfs, or `git lfs pull`), or switch asset-handles Off."
            concerns.append(
                f"Rows were removed, and {count_of(unscanned, 'asset')} that may point at them could not be scanned. {remedy}"
            )
        removed = {table.table_path for table in comparison.tables if table.change == "removed"}
        if unread := [
            short_name(table.table_path)
            for table in after.tables
            if table.unavailable and table.table_path not in removed
        ]:
            concerns.append(
                f"Rows were removed, and {', '.join(unread[:3])}, which may point at them, could not be read."
            )
    if not after.coverage.tables_read and not comparison.tables and not comparison.baseline_profile_findings:
        concerns.append(
            "No table could be read, so nothing was compared. `rowtether init` writes a profile that names the tables."
        )
    return concerns
