"""Says of each finding whether it is new, unchanged, resolved or not observed."""

from collections.abc import Callable, Sequence
from functools import cached_property

import pyarrow as pa

from pytest_rowtether.comparison.results import Classification, ComparedFinding
from pytest_rowtether.comparison.sides import Candidate, review_of
from pytest_rowtether.files.lfs import NotFetched
from pytest_rowtether.files.tree import join, relative
from pytest_rowtether.profile.model import COVERAGE_ID
from pytest_rowtether.review.outcome import PLACE_DIGITS, Outcome
from pytest_rowtether.review.results import Finding, Review, RuleResult, State, finding_values
from pytest_rowtether.tables import arrays
from pytest_rowtether.tables import compute as pc
from pytest_rowtether.workspace import Run

Place = tuple[str, str]
"""A rule and a table."""
Key = tuple[str, str, str]

_ABOUT_SOURCES = ("import", "source-drift")
_POINTERS = "lfs-pointers"
_ONLY_PREVIEWED = "the fix is only in the source, and the asset that ships has not been reimported"


def compared(
    finding: Finding, classification: Classification, *, previewed: bool = False, why: str | None = None
) -> ComparedFinding:
    return ComparedFinding(*finding_values(finding), classification, previewed, why)  # type: ignore[call-arg]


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
        self.baseline, self._moves = review_of(baseline), candidate.moves
        self.run = run = candidate.shipped
        self.baseline_run = baseline if isinstance(baseline, Run) else None
        self.places, self.old_places = Places(run.project.resolve), Places(self.follow)
        self.before = {self._key(finding, self.old_places): finding for finding in self.baseline.findings}
        self._rules_before = {self.old_places.rule(rule.id): rule for rule in self.baseline.rules}
        self._rules_after = {self.places.rule(rule.id): rule for rule in run.review.rules}
        self._outcomes = self.places.outcomes(run)
        self._undecided: dict[Place, set[str]] = {}

    def follow(self, path: str) -> str:
        """The candidate's package for a path of the baseline. A redirector may since have been made, or fixed up."""
        package = self.baseline_run.project.resolve(path) if self.baseline_run else path
        return self._moves.get(package.lower()) or self.run.project.resolve(package)

    def key(self, finding: Finding) -> Key:
        return self._key(finding, self.places)

    def _key(self, finding: Finding, places: Places) -> Key:
        identity = "" if finding.kind == _POINTERS and self.baseline_run else finding.id[PLACE_DIGITS:]
        return *places(finding.rule_id, finding.table_path), identity

    def is_new(self, finding: Finding) -> bool:
        """A Warning, or a waived failure, that has become an Error is new."""
        key = self.key(finding)
        old = self.before.get(key)
        if old is None:
            return True
        if finding.kind == _POINTERS and self.baseline_run:
            return not _pointers(self.run) <= _pointers(self.baseline_run)
        # Old drift becomes an Error when its file is touched at all, even just requoted.
        only_rehashed = finding.rule_id == "source-drift" and old.is_warning and self.is_same_rule(key[0])
        return finding.is_error and not old.is_error and not only_rehashed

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
        same_rules = all(map(self.is_same_rule, self._rules_before | self._rules_after))
        return same_rules and old_tables == set(self.run.evaluation.tables)

    def classify(self, previewed: Sequence[Finding] | None) -> list[ComparedFinding]:
        """`previewed` are the findings once the changed sources are imported, if there are any."""
        shipped = {self.key(finding): finding for finding in self.run.review.findings}
        imported = shipped if previewed is None else {self.key(finding): finding for finding in previewed}
        result = []
        for key, finding in (shipped | imported).items():
            if key in shipped and self.is_new(shipped[key]) and shipped[key].is_error:
                result.append(compared(shipped[key], Classification.NEW))
            elif self.is_new(finding):
                result.append(compared(finding, Classification.NEW, previewed=key not in shipped))
            elif key not in imported and finding.rule_id not in _ABOUT_SOURCES:
                result.append(compared(finding, Classification.NOT_OBSERVED, why=_ONLY_PREVIEWED))
            else:
                result.append(compared(shipped.get(key, finding), Classification.UNCHANGED))
        for key, finding in self.before.items():
            if key not in shipped and key not in imported:
                why = self._why_not_observed(key[:2], finding)
                result.append(
                    compared(finding, Classification.NOT_OBSERVED if why else Classification.RESOLVED, why=why)
                )
        order = list(Classification)
        return sorted(result, key=lambda finding: order.index(finding.classification))

    def _why_not_observed(self, place: Place, finding: Finding) -> str | None:
        """None if the same rule looked at the same place."""
        if finding.rule_id == COVERAGE_ID:
            review = self.run.review
            same_profile = review.profile_fingerprint == self.baseline.profile_fingerprint
            return None if same_profile and not review.totals.not_evaluable else "what could not be read has changed"
        rule = self._rules_after.get(place[0])
        if rule is None:
            return "the rule was removed"
        if not rule.enabled:
            return "the rule was disabled"
        if not self.is_same_rule(place[0]):
            return "the rule was changed"
        if finding.rule_id == "asset-handles":
            return self._why_use_not_observed(place, finding)
        if finding.table_path and self.run.project.is_removed(self.follow(finding.table_path)):
            return None if finding.state is State.FAIL else "its table was deleted"
        return self._why_row_not_observed(place, finding)

    def _why_use_not_observed(self, place: Place, finding: Finding) -> str | None:
        outcome = self._outcomes.get(place)
        if finding.file in self._unscanned_files:
            return "the asset could not be scanned"
        if outcome is None:
            return "its table is no longer selected" if place[1] in self._tables_in_use else None
        return "its table could not be read" if outcome.spoiled else None

    @cached_property
    def _unscanned_files(self) -> set[str]:
        """Spelled as the baseline's findings spell them: a folder can hold the project at another depth."""
        project = self.run.project
        folder = self.baseline_run.project.site.folder if self.baseline_run else project.site.folder
        return {join(folder, relative(item.file, project.site.folder)) for item in project.survey().unread}

    @cached_property
    def _tables_in_use(self) -> set[str]:
        project = self.run.project
        return {project.resolve(use.table).lower() for use in project.survey().uses}

    def _why_row_not_observed(self, place: Place, finding: Finding) -> str | None:
        outcome = self._outcomes.get(place)
        if outcome is None:
            return "the rule no longer looks at its table"
        if outcome.spoiled:
            return "the row could not be evaluated"
        if finding.rule_id in _ABOUT_SOURCES and outcome.counts.not_applicable:
            return "the table no longer has a source"
        if place not in self._undecided:
            self._undecided[place] = _undecided_rows(outcome)
        undecided = self._undecided[place]
        unseen = bool(undecided) if finding.row is None else arrays.fold_word(finding.row) in undecided
        return "the row could not be evaluated" if unseen else None


def _pointers(run: Run) -> set[tuple[str, str]]:
    """The package and object of each pointer that may be a table."""
    unread = run.evaluation.selection.unidentified
    return {(item.package.lower(), item.error.oid) for item in unread if isinstance(item.error, NotFetched)}


def _undecided_rows(outcome: Outcome) -> set[str]:
    """A row that fails one check may still be unknown in another."""
    if outcome.table is None or outcome.applies is None or outcome.holds is None:
        return set()
    rows = [arrays.where(pc.is_null(outcome.applies)), arrays.where(pc.is_null(outcome.holds))]
    for judgement in (leaf.judgement for check in outcome.checks for leaf in check.leaves() if leaf.judgement):
        rows.append(judgement.cells.rows_at(arrays.where(pc.is_null(judgement.holds))))
    return set(pc.take(outcome.table.keys(), pa.concat_arrays(rows)).to_pylist())
