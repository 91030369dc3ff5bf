"""Compares a candidate with its baseline."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from pytest_rowtether.change.change import Change
from pytest_rowtether.comparison import concerns, removals
from pytest_rowtether.comparison.coverage import Losses
from pytest_rowtether.comparison.findings import Matcher, compared
from pytest_rowtether.comparison.gaps import compare_gaps
from pytest_rowtether.comparison.profiles import differs_beyond_fields, profile_changes
from pytest_rowtether.comparison.saved_rows import about_uses_of_lost_rows
from pytest_rowtether.comparison.sides import (
    Candidate,
    RecordedProject,
    deleted_profiles,
    fetch_what_changed,
    has_first_profile,
    own_deleted_profile,
    review_candidate,
    review_guard,
    review_of,
    with_same_selection,
)
from pytest_rowtether.comparison.tables import table_changes
from pytest_rowtether.comparison.twins import Key
from pytest_rowtether.errors import UsageError
from pytest_rowtether.hints.choosing import hints_on
from pytest_rowtether.project.sources import Source
from pytest_rowtether.references.index import uses_of
from pytest_rowtether.results.comparison import Classification, ComparedFinding, ComparedGap, Comparison, Minded
from pytest_rowtether.results.review import ExitCode, Finding, Review, Status
from pytest_rowtether.run.engine import Progress, no_progress
from pytest_rowtether.run.gaps import UNMATCHED_GAP
from pytest_rowtether.unreal.paths import package_of, short_name
from pytest_rowtether.workspace import Run, Workspace

__all__ = ["Candidate", "compare", "compare_runs", "preview"]


def compare(
    base: Workspace | Review,
    head: Workspace,
    *,
    accept_profile_change: bool = False,
    progress: Progress = no_progress,
) -> tuple[Comparison, Review]:
    """Also returns the candidate's own review. `base` can be a saved report."""
    if isinstance(base, Review):
        run = head.review(progress, earlier=RecordedProject(base, head))
        deleted = [base.profile_file] if base.profile_file and not head.site.profile_file else []
        return compare_runs(base, Candidate(run), None, accept_profile_change, deleted), run.review
    deleted = deleted_profiles(base, head) if head.watches_other_profiles and not head.profile_is_given else []
    if lost := own_deleted_profile(base, head):
        head, deleted = with_same_selection(head, base), [lost, *deleted]
    fetch_what_changed(base, head, progress)
    before = base.review(progress)
    candidate = review_candidate(head, before, progress)
    guard = review_guard(base, head, before, candidate.moves, progress)
    comparison = compare_runs(before, candidate, guard, accept_profile_change, deleted)
    comparison.notes += base.notes
    if has_first_profile(base, head):
        comparison.notes.append("The baseline has no profile, so the candidate's was used for both sides.")
    return comparison, candidate.review


def preview(
    workspace: Workspace, candidates: Mapping[str, Source], progress: Progress = no_progress
) -> tuple[Comparison, Run]:
    """What importing some text, by package, would do. A table that the profile leaves out is reviewed as well."""
    scope = workspace.scope(progress)
    for package in candidates:
        if parents := scope.project.parents_of(package):
            raise UsageError(f"{short_name(package)} is a composite; import into a parent: {concerns.names(parents)}")
    if others := [package for package in candidates if package not in scope.selected]:
        widened = workspace.profile.model_copy(update={"table_paths": [*scope.selected, *others]})
        workspace = workspace.with_profile(widened)
    before = workspace.review(progress)
    after = workspace.review(progress, candidates, before.project)
    after.review.source = "import of " + ", ".join(dict.fromkeys(Path(each.file).name for each in candidates.values()))
    return compare_runs(before, Candidate(after)), after


def compare_runs(
    base: Run | Review,
    candidate: Candidate,
    guard: Candidate | None = None,
    accept_profile_change: bool = False,
    profiles_deleted: Sequence[str] = (),
) -> Comparison:
    """`guard` is the candidate under the checks that were in force in the baseline."""
    before, after = review_of(base), candidate.review
    unreadable = {package for run in candidate.runs for package in run.project.unavailable}
    matcher = Matcher(base, candidate)
    guarded = Matcher(guard.baseline or base, guard) if guard else None
    had_rules = before.profile_file is not None
    findings = matcher.classify()
    new = [finding for finding in findings if finding.classification is Classification.NEW]
    comparison = Comparison(
        exit_code=ExitCode.CLEAN,
        new_errors=sum(finding.is_error for finding in new),
        concerns=[],
        comparable_coverage=False,
        coverage_worse=False,
        profile_changed=before.profile_fingerprint != after.profile_fingerprint,
        inputs_changed=_inputs_changed(before, candidate, guard),
        profile_change_accepted=accept_profile_change,
        before=before,
        after=after,
        findings=findings,
        baseline_profile_findings=_hidden(guarded, matcher, new, had_rules=had_rules) if guarded else [],
        tables=[],
        cells_compared=isinstance(base, Run),
        profile_changes=[],
        notes=list(after.notes),
        is_preview=bool(candidate.shipped.project.previews),
    )
    if isinstance(base, Run):
        _add_changes(comparison, base, candidate, guard)
    else:
        checks = candidate.shipped.evaluation.enabled_checks().values()
        comparison.notes += [check.without_change for check in checks if check.without_change]
    if unselected := comparison.new_unselected_tables:
        comparison.notes.append(f"New, and not reviewed: {concerns.names(unselected)}. Add it to tablePaths.")
    if before.tool_version != after.tool_version:
        comparison.notes.append("The baseline was saved by another release. Save a new one.")
    removal = removals.removal(comparison, matcher)
    comparison.gaps = compare_gaps(matcher, rows_removed=bool(removal))
    if guarded and comparison.profile_changed and not accept_profile_change:
        comparison.gaps += _hidden_gaps(guarded, comparison.gaps, had_rules=had_rules, rows_removed=bool(removal))
    losses = list(_coverage_losses(comparison, matcher, candidate, guard, unreadable))
    complete = before.status is after.status is Status.COMPLETED
    comparison.coverage_worse = bool(losses)
    comparison.comparable_coverage = complete and not losses and matcher.has_same_scope()
    comparison.concerns = [*losses, *_other_concerns(comparison, matcher)]
    comparison.concerns += concerns.about_removed_rows(removal, comparison.gaps)
    if profiles_deleted and not accept_profile_change:
        comparison.concerns += [
            f"{concerns.about_deleted_profile(file)} {concerns.ACCEPT}" for file in profiles_deleted
        ]
    comparison.decide()
    return comparison


def _inputs_changed(before: Review, candidate: Candidate, guard: Candidate | None) -> bool:
    """Fingerprints are of the files that a profile reads, so they are compared under one profile where possible."""
    after = candidate.shipped.review
    pairs = [(before, after)] if guard is None or before.profile_fingerprint == after.profile_fingerprint else []
    if guard:
        pairs.append((review_of(guard.baseline or before), guard.shipped.review))
    return any(old.input_fingerprint != new.input_fingerprint for old, new in pairs)


def _hidden(matcher: Matcher, own: Matcher, new: list[ComparedFinding], *, had_rules: bool) -> list[ComparedFinding]:
    """The findings that are new under the baseline's profile, and that the candidate's profile hides."""
    guard = matcher.candidate
    losses, project = Losses(matcher), guard.shipped.project

    def is_loosened(rule_id: str) -> bool:
        """The old rule cannot judge a renamed field, so the new rule must not differ in more than the name."""
        old, new = ([rule for rule in run.profile.game_rules if rule.id == rule_id] for run in (guard.shipped, own.run))
        return bool(old and new) and differs_beyond_fields(old[0], new[0])

    def matters(finding: Finding) -> bool:
        # A field or table that goes together with its rule hides nothing.
        deleted = finding.table_path and project.is_removed(project.resolve(finding.table_path))
        gone = deleted or (finding.kind in ("misfit", "unmatched") and not is_loosened(finding.rule_id))
        return finding.is_error or (had_rules and not gone and losses.is_loss(finding))

    shown = {own.key(finding) for finding in new if not finding.is_warning and finding.waiver is None}
    found: dict[Key, ComparedFinding] = {}
    for run in guard.runs:
        for finding in run.review.findings:
            if (key := matcher.key(finding)) not in shown and matcher.is_new(finding) and matters(finding):
                found.setdefault(key, compared(finding, Classification.NEW, previewed=run is not guard.shipped))
    return list(found.values())


def _hidden_gaps(
    matcher: Matcher, shown: Sequence[ComparedGap], *, had_rules: bool, rows_removed: bool
) -> Iterator[ComparedGap]:
    """The gaps that the baseline's profile would mind, and that the candidate's accepts."""
    known = {(gap.code, gap.subject) for gap in shown}
    for gap in compare_gaps(matcher, rows_removed=rows_removed):
        # Findings speak for tables, and a glob that goes together with its tables hides nothing.
        is_minded = gap.minded is Minded.HIDES_USES or (gap.minded and had_rules and not gap.is_table)
        if is_minded and gap.code != UNMATCHED_GAP and (gap.code, gap.subject) not in known:
            yield gap


def _add_changes(comparison: Comparison, base: Run, candidate: Candidate, guard: Candidate | None) -> None:
    latest = candidate.runs[-1]
    projects = [run.project for run in (base, *candidate.runs, *(guard.runs if guard else []))]
    paths = sorted({path for project in projects for path in (*project.loaded, *project.unavailable)})
    scopes = [side.runs[-1].evaluation.scope for side in (candidate, guard) if side]
    change = latest.evaluation.change or Change(base.project, scopes[0])
    comparison.tables = table_changes(change, scopes, paths)
    comparison.hints = hints_on(
        change, [each for each in comparison.findings if each.classification is Classification.NEW]
    )
    if any(table.removed_rows for table in comparison.tables):
        comparison.looked_in = uses_of(scopes[0]).places_searched()
    comparison.profile_changes = profile_changes(base.profile, candidate.shipped.profile)
    unseen = [package_of(table.table_path) for table in comparison.tables if table.change == "unreadable"]
    if only_before := [package for package in unseen if package in latest.project.loaded]:
        listed = concerns.names(only_before)
        comparison.notes.append(f"{listed} could not be read in the baseline, so even old faults there count as new.")


def _coverage_losses(
    comparison: Comparison, matcher: Matcher, candidate: Candidate, guard: Candidate | None, unreadable: set[str]
) -> Iterator[str]:
    losses = Losses(matcher)
    new = (finding for finding in comparison.findings if finding.classification is Classification.NEW)
    unseen = [package_of(table.table_path) for table in comparison.tables if table.change == "unreadable"]
    if unread := list(concerns.about_lost_gaps(comparison.gaps)):
        yield from unread
    elif any(map(losses.is_loss, new)) or any(map(losses.has_lost_rows, candidate.runs)):
        yield "Some values that are new, or that could be checked before, cannot be checked. Each is listed with why."
    elif changed := [package for package in unseen if package in unreadable]:
        yield f"{concerns.names(changed)} changed and cannot be read, so the change could not be checked."
    # If the profile changed, a table counts as dropped only if the baseline's profile no longer selects it either.
    if guard or not comparison.profile_changed:
        runs = [candidate.shipped, *([guard.shipped] if guard and comparison.profile_changed else [])]
        yield from concerns.about_dropped_tables(matcher, runs)
    yield from concerns.about_tables_leaving_rules(matcher)


def _other_concerns(comparison: Comparison, matcher: Matcher) -> Iterator[str]:
    yield from concerns.about_hidden_findings(comparison, matcher)
    if matcher.baseline_run is None:
        yield from concerns.about_undated_findings(comparison)
        yield from concerns.about_saved_report(comparison, matcher)
        yield from concerns.about_deleted_tables(comparison, matcher)
        yield from about_uses_of_lost_rows(comparison, matcher)
    if not comparison.is_preview:
        yield from concerns.about_unmerged_files(matcher.run.project.files)
    yield from concerns.about_composites(matcher.run)
    yield from concerns.about_unselected_tables(comparison)
    yield from concerns.about_emptiness(comparison)
