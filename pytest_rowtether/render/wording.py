"""The verdict, in the words that every report for people shares."""

from collections import Counter
from collections.abc import Iterator

from pytest_rowtether.render.inert import log_line
from pytest_rowtether.render.weakening import weakenings
from pytest_rowtether.results.comparison import Classification, ComparedFinding, Comparison, Gate, Hint, Report
from pytest_rowtether.results.review import ExitCode, Finding, Review, ReviewSummary, State, Totals
from pytest_rowtether.spelling import count_of

STATE_NAMES = {
    State.PASS: "Pass",
    State.FAIL: "Fail",
    State.NOT_APPLICABLE: "Not applicable",
    State.NOT_EVALUABLE: "Not evaluable",
}


def reviewed(report: Report) -> ReviewSummary:
    """The review that a verdict rests on."""
    return report.after if isinstance(report, Comparison) else report


def compared(report: Report) -> Comparison | None:
    """The comparison that a report is or, for a gate with a baseline, holds."""
    if isinstance(report, Gate):
        return report.comparison
    return report if isinstance(report, Comparison) else None


def verdict(report: Report) -> str:
    """One line that stands alone: the headline, its grounds and its caveats."""
    return " ".join([f"{headline(report)}: {grounds(report)}.", *caveats(report)])


def headline(report: Report) -> str:
    """Whether it may merge or ship. It holds no user's text."""
    has_errors = report.exit_code == ExitCode.ERRORS
    if isinstance(report, Gate):
        return "Ready to ship" if report.ready else "Not ready to ship"
    if isinstance(report, Comparison):
        act = "import" if report.is_preview else "merge"
        if report.exit_code:
            return f"Do not {act}" if has_errors else f"Do not {act} yet"
        if report.hints and report.after.anything_checked:
            return f"OK to {act}, but take a look"
        return f"OK to {act}" if report.after.anything_checked or is_uneventful(report) else "Not checked"
    if has_errors:
        return "Fix before shipping"
    return "Clean" if report.clean else "Not fully checked" if report.anything_checked else "Not checked"


def grounds(report: Report) -> str:
    """What follows the headline, with no capital or full stop. It holds no user's text."""
    if isinstance(report, Comparison):
        return "; ".join(_comparison_grounds(report))
    totals = report.totals
    errors = count_of(totals.errors, "Error") if totals.errors else "no Errors" if report.clean else "no Error was seen"
    parts = [f"{errors} in {scope(report)}" if report.anything_checked else f"read {scope(report)}"]
    if totals.errors:
        parts = [f"{errors} in {_where_errors_are(report)}"]
    if isinstance(report, Gate):
        parts += _counted((sum(tests.failed for tests in report.evidence), "failed test"))
        if report.comparison and report.comparison.concerns:
            parts.append("the changes since the baseline could not be fully checked")
        if any(not (tests.passed or tests.failed) for tests in report.evidence):
            parts.append("a file of test results has no passed test")
    return "; ".join(parts + _counted((totals.warnings, "Warning"), (totals.waived, "waived failure")))


def _where_errors_are(review: Review) -> str:
    """Such as "1 file and 2 of 7 tables (...)"."""
    own = {file: table.table_path for table in review.tables for file in (table.file, table.source)}
    places = {
        each.table_path if each.row else own.get(each.file, each.file) for each in review.findings if each.is_error
    }
    tables = len(places & set(own.values()))
    files = count_of(len(places) - tables, "file")
    if not tables:
        return f"{files}, beside {scope(review)}"
    is_partly_read = review.coverage.tables_read < review.coverage.tables_selected
    share = (
        ""
        if tables == review.coverage.tables_read
        else f"{count_of(tables, 'table')}; read "
        if is_partly_read
        else f"{tables:,} of "
    )
    return (f"{files} and " if len(places) > tables else "") + share + scope(review)


def _comparison_grounds(comparison: Comparison) -> Iterator[str]:
    hidden = len(comparison.baseline_profile_findings)
    if comparison.new_errors:
        yield count_of(comparison.new_errors, "new Error")
    if hidden:
        accepted = "accepted " if comparison.profile_change_accepted else ""
        yield f"the {accepted}profile change hides {count_of(hidden, 'new finding')}"
    if comparison.coverage_worse:
        yield "less can be checked than before"
    elif comparison.concerns and (not hidden or comparison.profile_change_accepted):
        is_unread = any(gap.minded for gap in comparison.gaps)
        yield "the change could not be fully checked" if is_unread else _in_the_way(comparison)
    found = by_classification(comparison)
    new = Totals.of(found[Classification.NEW])
    if not (comparison.exit_code or hidden):
        is_worse = (
            comparison.hints
            or new.warnings
            or new.waived
            or weakenings(comparison)
            or not comparison.after.anything_checked
        )
        yield "no new Errors" if is_worse else "nothing got worse"
    yield from _counted(
        (new.warnings, "new Warning"), (new.waived, "new waived failure"), (len(comparison.hints), "hint")
    )
    yield _extent(comparison)
    if fixed := len(found[Classification.RESOLVED]):
        yield f"{count_of(fixed, 'finding')} fixed"
    if unseen := sum(not finding.still_ships for finding in found[Classification.NOT_OBSERVED]):
        yield f"{count_of(unseen, 'finding')} no longer checked"
    if shipping := sum(finding.is_error and finding.still_ships for finding in found[Classification.NOT_OBSERVED]):
        yield f"{count_of(shipping, 'Error')} still shipping until the source is reimported"
    if old := sum(finding.is_error for finding in found[Classification.UNCHANGED]):
        yield f"{count_of(old, 'Error')} {was(old)} already there"


def _in_the_way(comparison: Comparison) -> str:
    return f"{count_of(len(comparison.concerns), 'other problem' if comparison.new_errors else 'problem')} to settle"


def _extent(comparison: Comparison) -> str:
    if not comparison.cells_compared:
        return f"{scope(comparison.after)}, against a saved report"
    if not comparison.tables and comparison.new_errors:
        return "the tables themselves are as before"
    if not comparison.tables:
        return f"no change seen in {count_of(comparison.after.coverage.tables_read, 'table')}"
    kinds = Counter(table.change for table in comparison.tables)
    previewed = kinds["previewed"]
    parts = [f"{count_of(kinds.total() - previewed, 'table')} changed"] if previewed < kinds.total() else []
    return ", ".join(parts + ([f"{count_of(previewed, 'table')} would change on import"] if previewed else []))


def _counted(*counts: tuple[int, str]) -> list[str]:
    return [count_of(count, noun) for count, noun in counts if count]


def was(count: int) -> str:
    return "was" if count == 1 else "were"


def caveats(report: Report) -> list[str]:
    """Sentences on what the verdict does not cover. They can name rules and tables."""
    review, comparison = reviewed(report), compared(report)
    found = [*map(log_line, weakenings(comparison))] if comparison else []
    if not review.is_complete:
        found.append(f"Not everything was checked: {_obstacles(review)}.")
    elif isinstance(report, Comparison) and not report.before.is_complete:
        found.append("The baseline could not be fully checked.")
    if not review.anything_checked:
        found.append(_why_nothing_was_checked(review))
    if isinstance(report, Comparison) and (added := report.new_unselected_tables):
        found.append(f"The profile does not select {count_of(len(added), 'new table')}.")
    return found


def _obstacles(review: ReviewSummary) -> str:
    coverage = review.coverage
    tables, assets = coverage.tables_selected - coverage.tables_read, coverage.assets_not_scanned
    others = max(review.totals.gaps - tables - assets, 0)
    unread = _counted((tables, "table"), (assets, "asset"), (others, "other input" if tables or assets else "input"))
    if unread:
        return f"{' and '.join(unread)} could not be read"
    return "some values could not be evaluated" if review.totals.not_evaluable else "some rules did not run"


def _why_nothing_was_checked(review: ReviewSummary) -> str:
    coverage = review.coverage
    if coverage.tables_selected and not coverage.tables_read:
        return "Nothing was checked."
    imported = any(rule.counts.pass_ or rule.counts.fail for rule in review.rules)
    extent = " but that the tables load" if imported else ": no rule passed or failed on a row"
    if not coverage.tables_selected and not coverage.text_candidates and not coverage.unselected_tables:
        extent = ": no table was found"
    own = "Add rules to the profile, or switch on those that `rowtether init` drafted."
    advice = own if review.profile_file else "`rowtether init` drafts rules to start from."
    return f"Nothing was checked{extent}. {advice}"


def hints(report: Report) -> list[Hint]:
    return comparison.hints if (comparison := compared(report)) else []


def objections(report: Report) -> list[str]:
    """A gate's blockers or a comparison's concerns. They can quote names."""
    if isinstance(report, Gate):
        return report.blockers
    return report.concerns if isinstance(report, Comparison) else []


def errors_lead(report: Report) -> bool:
    """Whether a report should open with its findings, and not with what else stands in the way."""
    return bool(report.new_errors if isinstance(report, Comparison) else report.totals.errors)


def is_uneventful(report: Report) -> bool:
    """Whether this is a change that touches nothing of ours, so that its verdict says it all."""
    return (
        isinstance(report, Comparison)
        and report.cells_compared
        and not (report.exit_code or report.tables or report.profile_changed or report.baseline_profile_findings)
        and not report.hints
        and set(report.notes) <= set(report.before.notes)
        and all(finding.classification is Classification.UNCHANGED for finding in report.findings)
    )


def subject(report: Report) -> str:
    """What was looked at, with no full stop. For a gate: the game, the commit and the time."""
    review = reviewed(report)
    parts = [review.project, review.source]
    if isinstance(report, Comparison):
        parts[1] += f" against {report.before.source}"
    elif isinstance(report, Gate):
        if report.commit and report.commit[:7] not in review.source:
            parts[1] += f" at commit {report.commit[:10]}"
        parts.append(report.time.replace("T", " ").replace("Z", " UTC"))
        parts.append(f"against {report.comparison.before.source}" if report.comparison else "")
    return ", ".join(filter(None, parts))


def scope(review: ReviewSummary) -> str:
    coverage = review.coverage
    tables = count_of(coverage.tables_selected, "table")
    if coverage.tables_read < coverage.tables_selected:
        tables = f"{coverage.tables_read:,} of {tables}"
    applied = sum(bool(rule.counts.pass_ or rule.counts.fail) for rule in review.rules)
    rules = count_of(applied, "rule" if review.profile_file else "built-in check")
    return f"{tables} ({count_of(coverage.rows, 'row')}, {rules} applied)"


def standing(finding: Finding) -> str:
    """What a finding means for the verdict: Error, Warning, Waived or Not evaluable."""
    if finding.state is State.NOT_EVALUABLE:
        return STATE_NAMES[State.NOT_EVALUABLE]
    return finding.severity if finding.waiver is None else "Waived"


def by_classification(comparison: Comparison) -> dict[Classification, list[ComparedFinding]]:
    found: dict[Classification, list[ComparedFinding]] = {kind: [] for kind in Classification}
    for finding in comparison.findings:
        found[finding.classification].append(finding)
    return found
