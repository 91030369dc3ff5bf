"""Why a change is not green although it has no new Errors. Each concern is a sentence or two, with its remedy."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from pytest_rowtether.comparison.coverage import dropped_tables
from pytest_rowtether.comparison.findings import Matcher
from pytest_rowtether.comparison.sides import is_capped
from pytest_rowtether.files.git import GitError
from pytest_rowtether.files.index import Index
from pytest_rowtether.files.revision import Revision
from pytest_rowtether.files.tree import Files
from pytest_rowtether.profile.globs import is_glob
from pytest_rowtether.profile.patterns import TablePatterns
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.dependencies import holders_of
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.results.comparison import Classification, ComparedGap, Comparison, Minded
from pytest_rowtether.results.review import State
from pytest_rowtether.spelling import count_of, listing
from pytest_rowtether.unreal.paths import object_path, short_name
from pytest_rowtether.workspace import Run

ACCEPT = "If that is meant, accept the profile change."


def names(paths: Iterable[str]) -> str:
    return listing([short_name(path) for path in paths])


def about_hidden_findings(comparison: Comparison, matcher: Matcher) -> Iterator[str]:
    if not comparison.baseline_profile_findings:
        return
    hidden = count_of(len(comparison.baseline_profile_findings), "new finding")
    if is_capped(matcher.baseline) and not comparison.profile_changed:
        yield f"maxRecords hides {hidden} in the rows past it. Raise it, or leave it out."
    elif not comparison.profile_change_accepted:
        yield f"The change to the profile hides {hidden} that the old rules would report. {ACCEPT}"


def about_unmerged_files(files: Files) -> Iterator[str]:
    """Git leaves our version of a conflicted asset in the working tree, where it looks like a settled one."""
    if files.git and not isinstance(files, Revision):
        with suppress(GitError):  # Git is absent, or refuses the repository.
            if unmerged := list(dict.fromkeys(record.path for record in Index(files.git).unmerged())):
                yield (
                    f"A merge has left conflicts in {listing(unmerged, 3)}. Resolve and stage them; "
                    "for table assets, `rowtether merge --output FOLDER` helps."
                )


def about_deleted_profile(file: str) -> str:
    return f"{file} was deleted, so its rules no longer guard anything."


def about_lost_gaps(gaps: Sequence[ComparedGap]) -> Iterator[str]:
    if lost := _subjects(gaps, Minded.NEW, Minded.CHANGED):
        yield f"This change could not be checked, since it adds or alters what cannot be read: {lost}."
    if unfetched := _subjects(gaps, Minded.IN_BASELINE):
        yield f"The version of {unfetched} from before this change is missing, so what changed there is unknown."


def about_removed_rows(start: str | None, gaps: Sequence[ComparedGap]) -> Iterator[str]:
    """Removing a row is known to be safe only if all that could name it has been read."""
    if unread := _subjects(gaps, Minded.HIDES_USES):
        yield f"{start}. That may break {unread}, which could not be read."


def _subjects(gaps: Sequence[ComparedGap], *reasons: Minded) -> str:
    return listing(
        [short_name(gap.subject) if gap.is_table else gap.subject for gap in gaps if gap.minded in reasons], 3
    )


def about_dropped_tables(matcher: Matcher, runs: Sequence[Run]) -> Iterator[str]:
    """Tables that the profile no longer reaches. A table that cannot be read is a gap instead."""
    unread = {item.package.lower() for run in runs for item in run.evaluation.selection.unread}
    if dropped := [package for package in dropped_tables(matcher, runs) if package.lower() not in unread]:
        yield (
            f"{names(dropped)} moved or changed, and is no longer among the tables that are reviewed. "
            "Name it in the profile's tablePaths."
        )


def about_tables_leaving_rules(matcher: Matcher) -> Iterator[str]:
    """Tables that a rule's glob matched, and that have moved out of its reach."""
    paths = (table.table_path for table in matcher.baseline.tables)
    moves = {old: new for old in paths if (new := matcher.follow(old)) != old}
    for old, rule in matcher.rule_pairs() if moves else ():
        if old and rule and rule.enabled and is_glob(rule.table_path or "") and old.table_path == rule.table_path:
            matches = TablePatterns([rule.table_path or ""]).selects
            if left := [new for path, new in moves.items() if matches(path) and not matches(new)]:
                yield f"{names(left)} moved, and the rule {rule.id} no longer covers it. Widen the rule's tablePath."


def about_undated_findings(comparison: Comparison) -> Iterator[str]:
    undated = (each for each in comparison.findings if each.classification is Classification.UNDATED)
    if serious := [each for each in undated if not (each.is_warning or each.waiver)]:
        checks = listing(sorted({finding.rule_id for finding in serious}))
        yield (
            f"{count_of(len(serious), 'finding')} of {checks} may be new or old, since the baseline was saved before "
            "that was checked as it is now. Save a new baseline, or compare with a revision."
        )


def about_saved_report(comparison: Comparison, matcher: Matcher) -> Iterator[str]:
    """A saved report holds no profile, so nothing can show whether a change to the profile hides a fault."""
    if not comparison.inputs_changed:
        return
    if is_capped(matcher.run.review):
        yield "The data has changed, and rows past maxRecords were not reviewed. Raise it, or leave it out."
    if not comparison.profile_changed or comparison.profile_change_accepted:
        return
    changed = {rule.id for rule in matcher.changed_rules()}
    failures = (f for f in comparison.findings if f.classification is Classification.NEW and f.state is State.FAIL)
    softened = {f.rule_id for f in failures if f.waiver or (f.is_warning and f.rule_id in changed)}
    # What a new column rule takes away from a check, it checks itself.
    checks = matcher.run.evaluation.enabled_checks()
    weakened = sorted(softened | (changed - {rule_id for rule_id, check in checks.items() if check.yields_to_rules}))
    weakened += map(short_name, dropped_tables(matcher, [matcher.run]))
    if weakened:
        yield (
            f"Both the data and the checks on it ({listing(weakened)}) have changed, and a saved report cannot show "
            "what the old checks would find. Compare with a revision, or accept the profile change."
        )


def _fate(project: Project, package: str) -> str:
    return f"moves to {new}" if (new := project.lineage.new_place_of(package)) else "deletes"


def about_composites(run: Run) -> Iterator[str]:
    project = run.project
    for package in sorted(project.loaded):
        if deleted := [parent for parent in project.parents_of(package) if project.is_removed(parent)]:
            yield (
                f"{short_name(package)} still has {names(deleted)} among its parents, which this change "
                f"{_fate(project, deleted[0])}. "
                "Restore the parent, or take it off the composite's list."
            )


def about_deleted_tables(comparison: Comparison, matcher: Matcher) -> Iterator[str]:
    """For a saved baseline, which no check sees: the assets that hold a deleted table and have no Error for it."""
    project = matcher.run.project
    paths = [table.table_path for table in matcher.baseline.tables] + [
        table.moved_from or table.table_path for table in comparison.tables
    ]
    deleted = set(filter(project.is_removed, map(project.resolve, paths)))
    if not (deleted and Part.ASSETS in matcher.run.evaluation.scope.parts):
        return
    users: dict[str, list[str]] = {}
    new = (finding for finding in comparison.findings if finding.classification is Classification.NEW)
    told = {(finding.file, finding.target) for finding in new if finding.is_error}
    for (file, _), package in holders_of(project, deleted):
        if (file, object_path(package)) not in told:
            users.setdefault(package, []).append(file)
    for package, files in sorted(users.items()):
        yield (
            f"{short_name(package)}, which this change {_fate(project, package)}, "
            f"is still used by {listing(sorted(files))}. "
            "Restore the table, or clear the reference in the editor and save."
        )


def about_unselected_tables(comparison: Comparison) -> Iterator[str]:
    """No rule looks at a table that the profile leaves out, but its header lists the rows that it points at."""
    uses = [use for table in comparison.tables for key in table.removed_keys for use in key.consumers]
    uses += [use for table in comparison.tables for use in table.left_behind or ()]
    owners = {use.table_path for use in uses if use.table_path} & set(comparison.after.coverage.unselected_tables)
    if owners:
        yield (
            f"Rows were moved or removed that tables outside the profile still point at: {names(sorted(owners))}. "
            "Add those to tablePaths to see where."
        )


def about_emptiness(comparison: Comparison) -> Iterator[str]:
    if comparison.after.coverage.tables_read:
        return
    if comparison.before.coverage.tables_read:
        yield "There were tables before this change, and now there are none that could be reviewed."
    elif comparison.after.coverage.text_candidates:
        yield "No table could be read, so nothing was compared. `rowtether init` writes a profile that names them."
    else:
        yield "No table could be read, so nothing was compared."
