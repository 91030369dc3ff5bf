"""Says of each finding whether it is new, unchanged, resolved or not observed."""

from collections.abc import Sequence
from dataclasses import fields
from operator import attrgetter

import pyarrow as pa

from pytest_rowtether.comparison.results import Classification, ComparedFinding
from pytest_rowtether.profile.model import COVERAGE_ID
from pytest_rowtether.review.outcome import PLACE_DIGITS, Outcome
from pytest_rowtether.review.results import Finding, Review, RuleResult, State
from pytest_rowtether.tables import arrays
from pytest_rowtether.workspace import Run

Key = tuple[str, str, str]
_values = attrgetter(*(field.name for field in fields(Finding)))
_ABOUT_SOURCES = ("import", "source-drift")


def compared(
    finding: Finding, classification: Classification, *, previewed: bool = False, why: str | None = None
) -> ComparedFinding:
    return ComparedFinding(*_values(finding), classification, previewed, why)  # type: ignore[call-arg]


class Matcher:
    """Matches a baseline's findings to a candidate's, through the candidate's redirectors."""

    def __init__(self, baseline: Review, run: Run) -> None:
        self.baseline, self.run = baseline, run
        self._places: dict[tuple[str, str | None], tuple[str, str]] = {}
        self.before = {self.key(finding): finding for finding in baseline.findings}
        self._rules_before, self._rules_after = (
            {self._place(rule.id, None)[0]: rule for rule in side.rules} for side in (baseline, run.review)
        )
        outcomes = (outcome for some in run.evaluation.outcomes.values() for outcome in some)
        self._outcomes = {self._place(outcome.rule_id, outcome.package): outcome for outcome in outcomes}
        self._undecided: dict[tuple[str, str], set[str]] = {}

    def _place(self, rule_id: str, table: str | None) -> tuple[str, str]:
        if (rule_id, table) not in self._places:
            resolve, rule = self.run.project.resolve, rule_id
            if rule_id.startswith("ref:"):
                _, package, field = rule_id.split(":", 2)
                rule = f"ref:{resolve(package)}:{field.replace(' ', '')}"
            self._places[rule_id, table] = rule.lower(), resolve(table).lower() if table else ""
        return self._places[rule_id, table]

    def key(self, finding: Finding) -> Key:
        return *self._place(finding.rule_id, finding.table_path), finding.id[PLACE_DIGITS:]

    def is_new(self, finding: Finding) -> bool:
        """A Warning, or a waived failure, that has become an Error is new."""
        old = self.before.get(self.key(finding))
        return old is None or (finding.is_error and not old.is_error)

    def rule_pairs(self) -> list[tuple[RuleResult | None, RuleResult | None]]:
        return [
            (self._rules_before.get(key), self._rules_after.get(key)) for key in self._rules_before | self._rules_after
        ]

    def classify(self, previewed: Sequence[Finding] | None) -> list[ComparedFinding]:
        """`previewed` are the findings once the changed sources are imported, if there are any."""
        shipped = {self.key(finding): finding for finding in self.run.review.findings}
        imported = shipped if previewed is None else {self.key(finding): finding for finding in previewed}
        result = []
        for key, finding in (shipped | imported).items():
            if self.is_new(finding):
                result.append(compared(finding, Classification.NEW, previewed=key not in shipped))
            elif key not in imported and finding.rule_id not in _ABOUT_SOURCES:
                why = "the fix is only in the source, and the asset that ships has not been reimported"
                result.append(compared(finding, Classification.NOT_OBSERVED, why=why))
            else:
                result.append(compared(shipped.get(key, finding), Classification.UNCHANGED))
        for key, finding in self.before.items():
            if key not in shipped and key not in imported:
                unseen = self._why_not_observed(key, finding)
                result.append(
                    compared(finding, Classification.NOT_OBSERVED if unseen else Classification.RESOLVED, why=unseen)
                )
        order = list(Classification)
        return sorted(result, key=lambda finding: order.index(finding.classification))

    def _why_not_observed(self, key: Key, finding: Finding) -> str | None:
        project, review = self.run.project, self.run.review
        if finding.rule_id == COVERAGE_ID:
            same_scope = review.profile_fingerprint == self.baseline.profile_fingerprint
            return None if same_scope and not review.totals.not_evaluable else "what could not be read has changed"
        old, rule = self._rules_before.get(key[0]), self._rules_after.get(key[0])
        if rule is None or not rule.enabled:
            return "the rule was removed" if rule is None else "the rule was disabled"
        if old is None or old.fingerprint != rule.fingerprint:
            return "the rule was changed"
        outcome = self._outcomes.get(key[:2])
        if finding.rule_id == "asset-handles":
            if any(finding.file == unread.file for unread in project.survey().unread):
                return "the asset could not be scanned"
            if outcome is None and any(project.resolve(use.table).lower() == key[1] for use in project.survey().uses):
                return "its table is no longer selected"
            return "its table could not be read" if outcome and outcome.spoiled else None
        if finding.table_path and project.is_removed(project.resolve(finding.table_path)):
            return None if finding.state is State.FAIL else "its table was deleted"
        if outcome is None:
            return "the rule no longer looks at its table"
        if finding.rule_id in _ABOUT_SOURCES and not outcome.spoiled and outcome.counts.not_applicable:
            return "the table no longer has a source"
        if key[:2] not in self._undecided:
            self._undecided[key[:2]] = _undecided_rows(outcome)
        undecided = self._undecided[key[:2]]
        if outcome.spoiled or (undecided if finding.row is None else finding.row.lower() in undecided):
            return "the row could not be evaluated"
        return None


def _undecided_rows(outcome: Outcome) -> set[str]:
    """A row that fails one check may still be unknown in another."""
    if outcome.table is None or outcome.applies is None or outcome.holds is None:
        return set()
    rows = [arrays.where(outcome.applies.is_null()), arrays.where(outcome.holds.is_null())]
    for judgement in (leaf.judgement for check in outcome.checks for leaf in check.leaves() if leaf.judgement):
        rows.append(judgement.cells.rows_at(arrays.where(judgement.holds.is_null())))
    return {name.lower() for name in outcome.table.names.take(pa.concat_arrays(rows)).to_pylist()}
