"""The verdict, in the words that every report for people shares. None of it holds a user's text."""

from collections import Counter

from pytest_rowtether.comparison.results import Classification, ComparedFinding, Comparison, Gate, Report
from pytest_rowtether.review.results import Finding, ReviewSummary, State, Status, Totals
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
    """Stands alone: the outcome, and whatever limits it."""
    return " ".join([f"{headline(report)}: {grounds(report)}.", *caveats(report)])


def headline(report: Report) -> str:
    if isinstance(report, Gate):
        return "Ready" if report.ready else "Not ready"
    if isinstance(report, Comparison):
        if report.new_errors:
            return count_of(report.new_errors, "new Error")
        if report.concerns:
            return "Needs attention"
        return "Nothing got worse" if report.after.anything_checked else "Not checked"
    if report.totals.errors:
        return count_of(report.totals.errors, "Error")
    return "Clean" if report.clean else "Not clean"


def grounds(report: Report) -> str:
    """What follows the headline, with no capital or full stop."""
    if isinstance(report, Comparison):
        return _comparison_grounds(report)
    totals = report.totals
    parts = [f"no Errors in {scope(report)}" if report.clean else f"reviewed {scope(report)}"]
    if isinstance(report, Gate):
        parts = _counted((len(report.blockers), "blocker")) + parts + _counted((totals.errors, "Error"))
    return "; ".join(parts + _counted((totals.warnings, "Warning"), (totals.waived, "waived failure")))


def _comparison_grounds(comparison: Comparison) -> str:
    parts = []
    if comparison.coverage_worse:
        parts.append("coverage got worse")
    if hidden := len(comparison.baseline_profile_findings):
        accepted = "accepted " if comparison.profile_change_accepted else ""
        parts.append(f"the {accepted}profile change hides {count_of(hidden, 'new finding')}")
    if comparison.concerns and (not parts or (comparison.profile_change_accepted and not comparison.coverage_worse)):
        parts.append("the change could not be fully checked")
    found = by_classification(comparison)
    new, unchanged = (Totals.of([*found[kind]]) for kind in (Classification.NEW, Classification.UNCHANGED))
    parts.append(_extent(comparison))
    parts += _counted((new.warnings, "new Warning"), (new.waived, "new waived failure"))
    if resolved := len(found[Classification.RESOLVED]):
        parts.append(f"{count_of(resolved, 'finding')} resolved")
    if unseen := len(found[Classification.NOT_OBSERVED]):
        parts.append(f"{count_of(unseen, 'finding')} not observed")
    if unchanged.errors:
        parts.append(f"{count_of(unchanged.errors, 'Error')} already in the baseline")
    return "; ".join(parts)


def _extent(comparison: Comparison) -> str:
    if not comparison.cells_compared:
        return f"{scope(comparison.after)}, against a saved report"
    if not comparison.tables:
        return f"no change seen in {count_of(comparison.after.coverage.tables_read, 'table')}"
    kinds = Counter(table.change for table in comparison.tables)
    previewed = kinds["previewed"]
    parts = [f"{count_of(kinds.total() - previewed, 'table')} changed"] if previewed < kinds.total() else []
    return ", ".join(parts + ([f"{count_of(previewed, 'table')} would change on import"] if previewed else []))


def _counted(*counts: tuple[int, str]) -> list[str]:
    return [count_of(count, noun) for count, noun in counts if count]


def caveats(report: Report) -> list[str]:
    """Sentences on what the verdict does not cover."""
    review, found = reviewed(report), []
    coverage = review.coverage
    if review.status is not Status.COMPLETED:
        unread = coverage.tables_selected - coverage.tables_read
        cause = f"{count_of(unread, 'table')} could not be read" if unread else "not everything could be evaluated"
        found.append(f"The review is {review.status}: {cause} (coverage {coverage.percent:g}%).")
    elif isinstance(report, Comparison) and report.before.status is not Status.COMPLETED:
        found.append(f"The baseline's review is {report.before.status}.")
    if not review.anything_checked:
        imported = any(rule.counts.pass_ or rule.counts.fail for rule in review.rules)
        extent = " but how the text imports" if imported else ": no rule passed or failed on a row"
        if not coverage.tables_selected and not coverage.text_candidates and not coverage.unselected_tables:
            extent = ": no table was found"
        own = "Add rules to the profile, or switch on those that `rowtether init` drafted."
        advice = own if review.profile_file else "`rowtether init` drafts rules to start from."
        found.append(f"Nothing was checked{extent}. {advice}")
    if isinstance(report, Comparison) and (added := report.new_unselected_tables):
        found.append(f"The profile does not select {count_of(len(added), 'new table')}.")
    if coverage.assets_not_scanned:
        were = "was" if coverage.assets_not_scanned == 1 else "were"
        found.append(f"{count_of(coverage.assets_not_scanned, 'asset')} {were} not scanned for row handles.")
    return found


def objections(report: Report) -> list[str]:
    """A gate's blockers or a comparison's concerns. Unlike the rest, these can quote names."""
    if isinstance(report, Gate):
        return report.blockers
    return report.concerns if isinstance(report, Comparison) else []


def scope(review: ReviewSummary) -> str:
    coverage = review.coverage
    tables = count_of(coverage.tables_selected, "table")
    if coverage.tables_read < coverage.tables_selected:
        tables = f"{coverage.tables_read:,} of {tables}"
    applied = sum(bool(rule.counts.pass_ or rule.counts.fail) for rule in review.rules)
    rules = count_of(len(review.rules), "rule")
    if applied < len(review.rules):
        rules = f"{applied:,} of {rules} applied"
    return f"{tables} ({count_of(coverage.rows, 'row')}, {rules})"


def standing(finding: Finding) -> str:
    """What a finding means for the verdict."""
    if finding.state is State.NOT_EVALUABLE:
        return STATE_NAMES[finding.state]
    return finding.severity if finding.waiver is None else "Waived"


def by_classification(comparison: Comparison) -> dict[Classification, list[ComparedFinding]]:
    found: dict[Classification, list[ComparedFinding]] = {kind: [] for kind in Classification}
    for finding in comparison.findings:
        found[finding.classification].append(finding)
    return found
