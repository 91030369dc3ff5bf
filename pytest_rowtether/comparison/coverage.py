"""Whether a change leaves rows Not evaluable that could be evaluated before."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import cached_property

import pyarrow.compute as pc

from pytest_rowtether.comparison.findings import Matcher
from pytest_rowtether.comparison.sides import is_capped
from pytest_rowtether.comparison.twins import Key
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.files.tree import suffix
from pytest_rowtether.results.review import Finding, State
from pytest_rowtether.rules.outcome import Outcome
from pytest_rowtether.unreal.paths import SUBSCRIPT
from pytest_rowtether.workspace import Run


class Losses:
    """What the candidate could not evaluate, beside what the baseline could not."""

    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher

    def is_loss(self, finding: Finding) -> bool:
        """Whether a new finding is lost coverage. It is not if its row is new, and old rows have the same obstacle."""
        if finding.state is not State.NOT_EVALUABLE:
            return False
        not_its_own_fault = finding.kind == "destination" or suffix(finding.file or "") == ".uasset"
        cause = _cause(self._matcher.key(finding), finding)
        return not (not_its_own_fault and cause in self._old_causes and self._is_on_added_row(finding))

    @cached_property
    def _old_causes(self) -> set[Hashable]:
        before = self._matcher.before.items()
        return {_cause(key, old) for key, old in before if old.state is State.NOT_EVALUABLE}

    def _is_on_added_row(self, finding: Finding) -> bool:
        place = self._matcher.key(finding)[:2]
        if finding.row is None:
            return False
        if self._matcher.baseline_run is None:
            return place[1] in self._grown_tables
        old = self._old_outcomes.get(place)
        return old is not None and old.table is not None and old.table.find_row(finding.row) is None

    @cached_property
    def _old_outcomes(self) -> dict[tuple[str, str], Outcome]:
        run = self._matcher.baseline_run
        return self._matcher.old_places.outcomes(run) if run else {}

    @cached_property
    def _grown_tables(self) -> set[str]:
        return {package.lower() for package, change in row_count_changes(self._matcher).items() if change > 0}

    def has_lost_rows(self, run: Run) -> bool:
        """Whether more rows are unknown. Findings may not show it, since one can stand for many rows."""
        baseline = self._matcher.baseline_run
        if baseline is None:
            return self._counts_show_loss(run)
        same_cap = run.profile.max_records == baseline.profile.max_records and is_capped(baseline.review)
        for place, outcome in self._matcher.places.outcomes(run).items():
            old = self._old_outcomes.get(place)
            # If `maxRecords` has not changed, the rows past it are judged by a second review that has no cap.
            if old is None or not outcome.counts.not_evaluable or (same_cap and _is_cut_short(outcome)):
                continue
            if _was_evaluated(outcome, old):
                return True
        return False

    def _counts_show_loss(self, run: Run) -> bool:
        """The same for a saved report, which has only counts of rows."""
        capped = is_capped(run.review)
        for old, rule in self._matcher.rule_pairs():
            if old and rule:
                excused = 0 if capped else max(0, rule.counts.total - old.counts.total)
                if rule.counts.not_evaluable - old.counts.not_evaluable > excused:
                    return True
        return False


def _cause(key: Key, finding: Finding) -> Hashable:
    """What the rows have in common that one obstacle leaves unknown. A message is no part of it: wording changes."""
    return key[:2], finding.kind, SUBSCRIPT.sub("", finding.field or ""), finding.target


def _is_cut_short(outcome: Outcome) -> bool:
    return any(finding.kind == "max-records" for finding in outcome.findings)


def _was_evaluated(outcome: Outcome, old: Outcome) -> bool:
    """Whether a row that is Not evaluable was not so in the baseline."""
    if outcome.table is None or old.table is None:
        return False
    unknown = pc.filter(outcome.table.keys(), outcome.undecided())
    return bool(pc.is_in(pc.filter(old.table.keys(), pc.invert(old.undecided())), unknown).true_count)


def row_count_changes(matcher: Matcher) -> dict[str, int]:
    """For each table that the baseline read and the candidate has or deleted."""
    changes, project = {}, matcher.run.project
    for table in matcher.baseline.tables:
        package = matcher.follow(table.table_path)
        if table.rows is not None:
            with suppress(Unavailable):
                changes[package] = (0 if project.is_removed(package) else len(project.table(package))) - table.rows
    return changes


def dropped_tables(matcher: Matcher, runs: Sequence[Run]) -> list[str]:
    """Tables that the baseline reviewed and that are still there, which none of the runs selects."""
    selected = {package.lower() for run in runs for package in run.evaluation.tables}
    reviewed = (matcher.follow(table.table_path) for table in matcher.baseline.tables if table.rows is not None)
    others = (package for package in reviewed if package.lower() not in selected)
    return [package for package in others if not matcher.run.project.is_removed(package)]
