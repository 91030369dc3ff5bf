"""Says of each finding whether it is new, unchanged, resolved or not observed."""

import re
from collections.abc import Callable
from functools import cached_property
from itertools import chain
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pytest_rowtether.comparison.sides import Candidate, review_of
from pytest_rowtether.comparison.twins import Key, moved_twins, pair_elements, renamed_twins
from pytest_rowtether.files.site import ancestors
from pytest_rowtether.files.tree import join
from pytest_rowtether.memo import remembered
from pytest_rowtether.profile.model import COVERAGE_ID
from pytest_rowtether.results.comparison import Classification, ComparedFinding
from pytest_rowtether.results.review import Finding, Review, RuleResult, State, finding_values
from pytest_rowtether.rules.outcome import PLACE_DIGITS, Outcome
from pytest_rowtether.tables import arrays
from pytest_rowtether.workspace import Run

Place = tuple[str, str]
"""A rule and a table."""

_ONLY_PREVIEWED = "the fix is only in the source, and the asset that ships has not been reimported"


def compared(
    finding: Finding, classification: Classification, *, previewed: bool = False, why: str | None = None
) -> ComparedFinding:
    return ComparedFinding(*finding_values(finding), classification, previewed, why, why == _ONLY_PREVIEWED)  # type: ignore[call-arg]


class Places:
    """Spells a rule and its table the same on both sides, although the table may have moved."""

    def __init__(self, resolve: Callable[[str], str]) -> None:
        self._resolve = resolve
        self._known: dict[tuple[str, str | None], Place] = {}

    def __call__(self, rule_id: str, table: str | None) -> Place:
        if (rule_id, table) not in self._known:
            self._known[rule_id, table] = self.rule(rule_id), self._resolve(table).lower() if table else ""
        return self._known[rule_id, table]

    def rule(self, rule_id: str) -> str:
        match rule_id.split(":", 2):
            case ["ref", package, field]:
                return f"ref:{self._resolve(package)}:{field.replace(' ', '')}".lower()
        return rule_id.lower()

    def outcomes(self, run: Run) -> dict[Place, Outcome]:
        every = (outcome for some in run.evaluation.outcomes.values() for outcome in some)
        return {self(outcome.rule_id, outcome.package): outcome for outcome in every}


class Matcher:
    """Matches a baseline's findings to a candidate's, through the redirectors of both and any other moves."""

    def __init__(self, baseline: Run | Review, candidate: Candidate) -> None:
        self.baseline, self.candidate, self._moves = review_of(baseline), candidate, candidate.moves
        self.run, self.review = candidate.shipped, candidate.review
        self.baseline_run = baseline if isinstance(baseline, Run) else None
        self.places, self.old_places = Places(self.run.project.resolve), Places(self.follow)
        of_rules = (finding for finding in self.baseline.findings if finding.rule_id != COVERAGE_ID)
        self.before = {self._key(finding, self.old_places): finding for finding in of_rules}
        self._rules_before = {self.old_places.rule(rule.id): rule for rule in self.baseline.rules}
        self._rules_after = {self.places.rule(rule.id): rule for rule in self.review.rules}
        self._checks = self.run.evaluation.enabled_checks()
        self._outcomes = self.places.outcomes(self.run)
        self.memo: dict[Any, Any] = {}
        self._undecided: dict[Place, set[str]] = {}
        self._follow_twins()

    def follow(self, path: str) -> str:
        """The candidate's package for a path of the baseline. A redirector may since have been made, or fixed up."""
        package = self.baseline_run.project.resolve(path) if self.baseline_run else path
        return self._moves.get(package.lower()) or self.run.project.resolve(package)

    def key(self, finding: Finding) -> Key:
        return self._key(finding, self.places)

    def _key(self, finding: Finding, places: Places) -> Key:
        return *places(finding.rule_id, finding.table_path), finding.id[PLACE_DIGITS:]

    def _follow_twins(self) -> None:
        """A finding's id holds its field's name or its file's path, so an old finding takes the key of its twin."""
        after = {self.key(finding): finding for finding in self.review.findings}
        gone = {key: old for key, old in self.before.items() if key not in after}
        fresh = {key: finding for key, finding in after.items() if key not in self.before} if gone else {}
        old_project = self.baseline_run.project if self.baseline_run else None
        twins = chain(
            renamed_twins(gone, fresh, self.run.project, old_project), moved_twins(gone, fresh, self.run.project)
        )
        for old_key, new_key in dict(twins).items():
            self.before[new_key] = self.before.pop(old_key)
        if gone or len(after) != len(self.before):
            pair_elements(self.before, after)

    def never_ran(self, rule_id: str) -> bool:
        """Whether this is a check that a saved baseline has no results of."""
        old = self._rules_before.get(rule_id.lower())
        is_saved = self.baseline_run is None and bool(self._rules_before)
        return is_saved and rule_id in self._checks and not (old and old.enabled)

    @remembered
    def is_outdated(self, rule_id: str) -> bool:
        """Whether this is a check that is new, or may find more, since the baseline was saved."""
        check, saved_by, own = self._checks.get(rule_id), self.baseline.tool_version, self.review.tool_version
        if check is None or saved_by == own:
            return self.never_ran(rule_id)
        is_revised = not _release(check.revised_in) <= _release(saved_by) <= _release(own)
        return is_revised or self.never_ran(rule_id) or not self.is_same_rule(rule_id.lower())

    def is_new(self, finding: Finding) -> bool:
        return self._baseline_lacks(finding) and not self.is_outdated(finding.rule_id)

    def _baseline_lacks(self, finding: Finding) -> bool:
        """It does lack an Error that it has only as a Warning, or waived."""
        key = self.key(finding)
        old = self.before.get(key)
        if old is None:
            return True
        if finding.state is State.NOT_EVALUABLE and finding.value != old.value:
            # An edit that could not be checked is lost coverage, unless it points outside the repository.
            return not finding.target or bool(self.run.project.file_of(self.run.project.resolve(finding.target)))
        if not finding.is_error or old.is_error:
            return False
        check = self._checks.get(finding.rule_id)
        return not (check and not check.worsens and old.is_warning and self.is_same_rule(key[0]))

    def is_same_rule(self, rule_key: str) -> bool:
        old, rule = self._rules_before.get(rule_key), self._rules_after.get(rule_key)
        return bool(old and rule and (old.fingerprint, old.enabled) == (rule.fingerprint, rule.enabled))

    def rule_pairs(self) -> list[tuple[RuleResult | None, RuleResult | None]]:
        keys = self._rules_before | self._rules_after
        return [(self._rules_before.get(key), self._rules_after.get(key)) for key in keys]

    def changed_rules(self) -> list[RuleResult]:
        """The baseline's enabled rules that the candidate lacks, or has in another form."""
        return [rule for key, rule in self._rules_before.items() if rule.enabled and not self.is_same_rule(key)]

    def has_same_scope(self) -> bool:
        """Whether both sides apply the same rules to the same tables."""
        old_tables = {self.follow(table.table_path) for table in self.baseline.tables}
        of_change = {each.rule_id.lower() for each in self.run.evaluation.checks if each.check.needs_change}
        same_rules = all(map(self.is_same_rule, (self._rules_before | self._rules_after).keys() - of_change))
        return same_rules and old_tables == set(self.run.evaluation.tables)

    def classify(self) -> list[ComparedFinding]:
        shipped = imported = set(map(self.key, self.run.review.findings))
        if self.candidate.previewed:
            imported = set(map(self.key, self.candidate.previewed.review.findings))
        result = []
        for finding in self.review.findings:
            key, check = self.key(finding), self._checks.get(finding.rule_id)
            if self._baseline_lacks(finding):
                age = Classification.UNDATED if self.is_outdated(finding.rule_id) else Classification.NEW
                result.append(compared(finding, age, previewed=key not in shipped))
            elif key not in imported and not (check and check.about_sources):
                result.append(compared(finding, Classification.NOT_OBSERVED, why=_ONLY_PREVIEWED))
            else:
                result.append(compared(finding, Classification.UNCHANGED))
        for key, finding in self.before.items():
            if key not in shipped and key not in imported:
                why = self._why_not_observed(key[:2], finding)
                result.append(
                    compared(finding, Classification.NOT_OBSERVED if why else Classification.RESOLVED, why=why)
                )
        order = {classification: place for place, classification in enumerate(Classification)}
        return sorted(result, key=lambda finding: order[finding.classification])

    def _why_not_observed(self, place: Place, finding: Finding) -> str | None:
        """None if the same rule looked at the same place."""
        rule = self._rules_after.get(place[0])
        if rule is None:
            return "the rule was removed"
        if not rule.enabled:
            return "the rule was disabled"
        if not self.is_same_rule(place[0]):
            return "the rule was changed"
        if finding.file and not self._unread_files.isdisjoint(ancestors(finding.file)):
            return "its file could not be read"
        outcome = self._outcomes.get(place)
        if outcome is None:
            return self._why_table_not_observed(rule, finding)
        if outcome.spoiled:
            return "its table could not be read" if outcome.table is None else "the row could not be evaluated"
        check = self._checks.get(rule.id)
        if check and check.about_sources and outcome.counts.not_applicable:
            return "the table no longer has a source"
        if place not in self._undecided:
            self._undecided[place] = _undecided_rows(outcome)
        undecided = self._undecided[place]
        unseen = bool(undecided) if finding.row is None else arrays.fold_word(finding.row) in undecided
        return "the row could not be evaluated" if unseen else None

    def _why_table_not_observed(self, rule: RuleResult, finding: Finding) -> str | None:
        """For a table that the rule has no outcome for. A whole-project check makes none that it has no need of."""
        if finding.table_path is None:
            return None
        package, check = self.follow(finding.table_path), self._checks.get(rule.id)
        if self.run.project.is_removed(package):
            return None if finding.state is State.FAIL else "its table was deleted"
        if check is None or check.whole_project is None:
            return "the rule no longer looks at its table"
        was_selected = finding.table_path in self._old_tables
        return "its table is no longer selected" if was_selected and package not in self.run.evaluation.tables else None

    @cached_property
    def _old_tables(self) -> set[str]:
        return {table.table_path for table in self.baseline.tables}

    @cached_property
    def _unread_files(self) -> set[str]:
        """Spelled as the baseline's findings spell them: a folder can hold the project at another depth."""
        project = self.run.project
        folder = self.baseline_run.project.site.folder if self.baseline_run else project.site.folder
        return {join(folder, gap.subject) for gap in self.review.gaps if gap.hides_uses and not gap.is_table}


def _release(version: str) -> list[int]:
    """A version as it is ordered. Reports of the first release name none."""
    return [int(number) for number in re.findall("[0-9]{1,9}", version)[:3]]


def _undecided_rows(outcome: Outcome) -> set[str]:
    """The keys of the rows in which some value is unknown. A row that fails one check may be unknown in another."""
    unknown = (each.row for each in outcome.findings if each.state is State.NOT_EVALUABLE)
    keys, traced = set(map(arrays.fold_word, filter(None, unknown))), outcome.traced()
    if traced.table is None or traced.applies is None or traced.holds is None:
        return keys
    rows = [arrays.where(pc.is_null(traced.applies)), arrays.where(pc.is_null(traced.holds))]
    rows += [check.unknown_rows() for check in traced.checks]
    return keys | set(pc.take(traced.table.keys(), pa.concat_arrays(rows)).to_pylist())
